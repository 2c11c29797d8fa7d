/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The program cache: each variant is built once for a device. */

#include "gstocl-private.h"

#define MAX_BACKGROUND_BUILDS 8

typedef enum {
  KERNEL_QUEUED,
  KERNEL_BUILDING,
  KERNEL_DONE
} KernelState;

struct _GstOclKernel {
  GstOclKernelCache *cache;
  const GstOclKernelSource *source;
  gchar *options;

  /* The rest belongs to the builder until the state is KERNEL_DONE. */
  KernelState state;
  size_t group_size;
  cl_kernel handle;
  GError *error;
};

struct _GstOclKernelCache {
  GstOclRuntime *runtime;
  GThreadPool *builders;

  GMutex lock;
  GCond built;
  GHashTable *variants;
  /* Builds that run, or that wait for a builder. */
  guint unfinished;
};

cl_int
gst_ocl_kernel_enqueue (GstOclKernel *kernel, cl_command_queue queue,
    const cl_mem *buffers, gconstpointer params, const gsize groups[2],
    GPtrArray *after, cl_event *event)
{
  const GstOclKernelSource *source = kernel->source;
  size_t local[] = { kernel->group_size, 1 };
  size_t global[] = { groups[0] * local[0], groups[1] };
  cl_int status = clSetKernelArg (
      kernel->handle, source->n_buffers, source->params_size, params);

  for (guint i = 0; i < source->n_buffers && status == CL_SUCCESS; i++)
    status = clSetKernelArg (kernel->handle, i, sizeof (cl_mem), &buffers[i]);
  if (status != CL_SUCCESS)
    return status;
  return clEnqueueNDRangeKernel (queue, kernel->handle, 2, NULL, global, local,
      GST_OCL_WAIT_LIST (after), event);
}

/* Runtimes leave part of the build to the first launch, so make it here. */
static cl_int
launch_idle (GstOclKernel *kernel)
{
  GstOclRuntime *runtime = kernel->cache->runtime;
  g_autofree gpointer params = g_malloc0 (kernel->source->params_size);
  g_autofree cl_mem *buffers = g_new0 (cl_mem, kernel->source->n_buffers);
  g_autoptr (GPtrArray) after = gst_ocl_event_list_new ();
  cl_int status;
  cl_command_queue queue =
      clCreateCommandQueue (runtime->context, runtime->device->id, 0, &status);

  if (status != CL_SUCCESS)
    return status;
  status = gst_ocl_kernel_enqueue (
      kernel, queue, buffers, params, (gsize[]){ 1, 1 }, after, NULL);
  if (status == CL_SUCCESS)
    status = clFinish (queue);
  clReleaseCommandQueue (queue);
  return status;
}

static gchar *
read_build_log (cl_program program, cl_device_id device)
{
  size_t size = 0;
  gchar *log;

  clGetProgramBuildInfo (program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (
      program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  return log;
}

static cl_int
compile (GstOclKernel *kernel, gchar **log)
{
  GstOclRuntime *runtime = kernel->cache->runtime;
  cl_device_id device = runtime->device->id;
  const gchar **pieces = (const gchar **) kernel->source->pieces;
  size_t limit = 0;
  cl_int status;
  cl_program program = clCreateProgramWithSource (
      runtime->context, g_strv_length ((GStrv) pieces), pieces, NULL, &status);

  if (status != CL_SUCCESS)
    return status;
  status = clBuildProgram (program, 1, &device, kernel->options, NULL, NULL);
  if (status == CL_SUCCESS)
    kernel->handle = clCreateKernel (program, kernel->source->name, &status);
  else
    *log = read_build_log (program, device);
  clReleaseProgram (program);
  if (status != CL_SUCCESS)
    return status;

  status = clGetKernelWorkGroupInfo (kernel->handle, device,
      CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
  if (status != CL_SUCCESS)
    return status;
  kernel->group_size =
      MIN (kernel->group_size, MIN (limit, runtime->device->max_group_size));
  return launch_idle (kernel);
}

static void
build (GstOclKernel *kernel)
{
  GstOclHostState *host = gst_ocl_host_state_save ();
  GstClockTime start = gst_util_get_timestamp ();
  g_autofree gchar *log = NULL;
  cl_int status = compile (kernel, &log);

  gst_ocl_host_state_restore (host);
  GST_INFO ("built %s %s in %" GST_TIME_FORMAT, kernel->source->name,
      kernel->options, GST_TIME_ARGS (gst_util_get_timestamp () - start));
  if (!gst_ocl_check (status, "build a kernel", &kernel->error) && log) {
    g_autofree gchar *reason = kernel->error->message;

    kernel->error->message = g_strconcat (reason, "\n", log, NULL);
  }
}

/* Whoever comes first builds: a builder thread, or a caller that waits. Both
 * hold the cache's lock. */
static void
build_if_queued (GstOclKernel *kernel)
{
  GstOclKernelCache *cache = kernel->cache;

  if (kernel->state != KERNEL_QUEUED)
    return;
  kernel->state = KERNEL_BUILDING;
  cache->unfinished++;
  g_mutex_unlock (&cache->lock);
  build (kernel);
  g_mutex_lock (&cache->lock);
  kernel->state = KERNEL_DONE;
  cache->unfinished--;
  g_cond_broadcast (&cache->built);
}

static void
build_in_background (gpointer kernel, gpointer user_data)
{
  GstOclKernelCache *cache = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);

  build_if_queued (kernel);
  cache->unfinished--;
  g_cond_broadcast (&cache->built);
}

GstOclKernel *
gst_ocl_context_get_kernel (GstOclContext *context,
    const GstOclKernelSource *source, const gchar *options, guint group_size)
{
  GstOclKernelCache *cache = context->runtime->kernels;
  g_autofree gchar *key =
      g_strdup_printf ("%p %u %s", (gpointer) source, group_size, options);
  GstOclKernel *kernel;

  g_mutex_lock (&cache->lock);
  kernel = g_hash_table_lookup (cache->variants, key);
  if (!kernel) {
    kernel = g_new0 (GstOclKernel, 1);
    kernel->cache = cache;
    kernel->source = source;
    kernel->options = g_strdup (options);
    kernel->group_size = group_size;
    g_hash_table_insert (cache->variants, g_steal_pointer (&key), kernel);
    cache->unfinished++;
    g_thread_pool_push (cache->builders, kernel, NULL);
  }
  g_mutex_unlock (&cache->lock);

  GST_OBJECT_LOCK (context);
  if (g_hash_table_add (context->kernels_used, kernel))
    context->counts[GST_OCL_COUNT_BUILDS]++;
  GST_OBJECT_UNLOCK (context);
  return kernel;
}

gboolean
gst_ocl_kernel_is_ready (GstOclKernel *kernel)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&kernel->cache->lock);

  return kernel->state == KERNEL_DONE;
}

guint
gst_ocl_kernel_wait (GstOclKernel *kernel, GError **error)
{
  GstOclKernelCache *cache = kernel->cache;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);

  while (kernel->state != KERNEL_DONE) {
    if (kernel->state == KERNEL_BUILDING)
      g_cond_wait (&cache->built, &cache->lock);
    build_if_queued (kernel);
  }
  if (!kernel->error)
    return kernel->group_size;

  /* The cause may pass, so the next caller tries again. */
  g_propagate_error (error, g_steal_pointer (&kernel->error));
  g_clear_pointer (&kernel->handle, clReleaseKernel);
  kernel->state = KERNEL_QUEUED;
  return 0;
}

static void
kernel_free (gpointer data)
{
  GstOclKernel *kernel = data;

  g_clear_pointer (&kernel->handle, clReleaseKernel);
  g_clear_error (&kernel->error);
  g_free (kernel->options);
  g_free (kernel);
}

GstOclKernelCache *
gst_ocl_kernel_cache_new (GstOclRuntime *runtime)
{
  GstOclKernelCache *cache = g_new0 (GstOclKernelCache, 1);

  cache->runtime = runtime;
  g_mutex_init (&cache->lock);
  g_cond_init (&cache->built);
  cache->variants =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, kernel_free);
  cache->builders = g_thread_pool_new (
      build_in_background, cache, MAX_BACKGROUND_BUILDS, FALSE, NULL);
  return cache;
}

void
gst_ocl_kernel_cache_settle (GstOclKernelCache *cache)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);

  while (cache->unfinished > 0)
    g_cond_wait (&cache->built, &cache->lock);
}

void
gst_ocl_kernel_cache_free (GstOclKernelCache *cache)
{
  g_thread_pool_free (cache->builders, TRUE, TRUE);
  g_hash_table_unref (cache->variants);
  g_cond_clear (&cache->built);
  g_mutex_clear (&cache->lock);
  g_free (cache);
}
