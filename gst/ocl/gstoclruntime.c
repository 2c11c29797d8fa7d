/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Open devices, their queues, and waiting for them. */

#include "gstocl-private.h"

/* A sleep adds 50 µs or more to a frame that crosses the link in 70, so a
 * short wait spins. Few threads may, lest many streams burn the host. */
static constexpr gint SPIN_MICROSECONDS = 2000;
static constexpr gint MAX_SPINNERS = 4;
static constexpr gint POLL_MICROSECONDS = 50;
/* Each look takes the driver's lock from threads that are queueing work. */
static constexpr gint SPIN_POLL_MICROSECONDS = 5;

/* Held while a runtime opens or closes, so a device is never open twice. */
static GMutex registry_lock;
static GSList *registry;

static void
runtime_free (GstOclRuntime *runtime)
{
  cl_command_queue queues[] = { runtime->upload, runtime->compute,
    runtime->download };

  g_clear_pointer (&runtime->kernels, gst_ocl_kernel_cache_free);
  for (gsize i = 0; i < G_N_ELEMENTS (queues); i++) {
    if (queues[i]) {
      clFinish (queues[i]);
      clReleaseCommandQueue (queues[i]);
    }
  }
  g_clear_pointer (&runtime->context, clReleaseContext);
  g_clear_pointer (&runtime->device, gst_ocl_device_free);
  g_mutex_clear (&runtime->compute_lock);
  g_free (runtime);
}

static cl_int
create_handles (GstOclRuntime *runtime, cl_context wrapped)
{
  const GstOclDevice *device = runtime->device;
  cl_command_queue *queues[] = { &runtime->upload, &runtime->compute,
    &runtime->download };
  cl_int status;

  if (!wrapped)
    runtime->context = gst_ocl_device_create_context (device, &status);
  else if ((status = clRetainContext (wrapped)) == CL_SUCCESS)
    runtime->context = wrapped;

  for (gsize i = 0; i < G_N_ELEMENTS (queues) && status == CL_SUCCESS; i++)
    *queues[i] =
        clCreateCommandQueue (runtime->context, device->id, 0, &status);
  return status;
}

static GstOclRuntime *
runtime_new (cl_device_id id, cl_context wrapped, GError **error)
{
  GstOclRuntime *runtime = g_new0 (GstOclRuntime, 1);
  GstOclHostState *host = gst_ocl_host_state_save ();
  cl_int status = CL_DEVICE_NOT_AVAILABLE;

  g_mutex_init (&runtime->compute_lock);
  runtime->is_wrapped = wrapped != NULL;
  runtime->device = gst_ocl_device_new (id);
  if (runtime->device)
    status = create_handles (runtime, wrapped);
  gst_ocl_host_state_restore (host);

  if (!gst_ocl_check (status, "open the device", error)) {
    runtime_free (runtime);
    return NULL;
  }
  if (!wrapped)
    gst_ocl_runtime_spread_workers (runtime);
  runtime->kernels = gst_ocl_kernel_cache_new (runtime);
  return runtime;
}

GstOclRuntime *
gst_ocl_runtime_open (cl_device_id id, cl_context wrapped, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&registry_lock);
  GstOclRuntime *runtime;

  for (GSList *link = registry; link; link = link->next) {
    runtime = link->data;
    if (runtime->device->id == id &&
        (wrapped ? runtime->context == wrapped : !runtime->is_wrapped)) {
      runtime->users++;
      return runtime;
    }
  }

  runtime = runtime_new (id, wrapped, error);
  if (runtime) {
    runtime->users = 1;
    registry = g_slist_prepend (registry, runtime);
  }
  return runtime;
}

void
gst_ocl_runtime_retire (GstOclRuntime *runtime)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&registry_lock);

  GST_DEBUG ("%s failed, and will be opened afresh", runtime->device->name);
  registry = g_slist_remove (registry, runtime);
}

void
gst_ocl_runtime_close (GstOclRuntime *runtime)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&registry_lock);

  if (--runtime->users == 0) {
    registry = g_slist_remove (registry, runtime);
    runtime_free (runtime);
  }
}

static cl_int
event_status (cl_event event)
{
  cl_int status;
  cl_int result = clGetEventInfo (
      event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);

  /* The caller may free what the command uses, so it must have ended. */
  return result == CL_SUCCESS ? status : clWaitForEvents (1, &event);
}

/* NVIDIA's clWaitForEvents spins for as long as it takes, and its callbacks
 * come milliseconds late. */
static cl_int
poll_event (cl_event event)
{
  static gint waiters;
  gboolean may_spin = g_atomic_int_add (&waiters, 1) < MAX_SPINNERS;
  gint64 spin_until = g_get_monotonic_time () + SPIN_MICROSECONDS;
  cl_int status;

  while ((status = event_status (event)) > CL_COMPLETE) {
    gint64 now = g_get_monotonic_time ();

    if (!may_spin || now >= spin_until)
      g_usleep (POLL_MICROSECONDS);
    while (g_get_monotonic_time () < now + SPIN_POLL_MICROSECONDS)
      g_thread_yield ();
  }
  g_atomic_int_add (&waiters, -1);
  return status;
}

gboolean
gst_ocl_runtime_wait (GstOclRuntime *runtime, cl_event event, GError **error)
{
  if (!event)
    return TRUE;
  return gst_ocl_check (runtime->device->is_cpu ? clWaitForEvents (1, &event)
                                                : poll_event (event),
      "finish a frame", error);
}

void
gst_ocl_runtime_settle (GstOclRuntime *runtime)
{
  cl_event last = NULL;

  gst_ocl_kernel_cache_settle (runtime->kernels);
  /* clFinish() may wait for an empty queue, which other streams keep full. */
  if (clEnqueueBarrierWithWaitList (runtime->compute, 0, NULL, &last) !=
          CL_SUCCESS ||
      clFlush (runtime->compute) != CL_SUCCESS)
    clFinish (runtime->compute);
  gst_ocl_runtime_wait (runtime, last, NULL);
  g_clear_pointer (&last, clReleaseEvent);
  clFinish (runtime->download);
}

static void
release_event (gpointer event)
{
  clReleaseEvent (event);
}

GPtrArray *
gst_ocl_event_list_new (void)
{
  return g_ptr_array_new_with_free_func (release_event);
}
