/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gives each of PoCL's worker threads a core. Woken for a kernel of a
 * millisecond, they otherwise often share one while another core idles. No
 * thread of the host's is touched. */

#define _GNU_SOURCE

#include "gstocl-private.h"

#include <sched.h>

static constexpr GTimeSpan PATIENCE = 100 * G_TIME_SPAN_MILLISECOND;

typedef struct {
  cpu_set_t cores;
  gint64 deadline;
  GMutex lock;
  GCond all_here;
  gint present;
} Meeting;

static gint
nth_core (const cpu_set_t *cores, gint n)
{
  gint core = 0;

  while (!CPU_ISSET (core, cores) || n-- > 0)
    core++;
  return core;
}

/* Each worker stays until all have come, so that none runs this twice. */
static void CL_CALLBACK
take_core (void *arguments)
{
  Meeting *meeting = *(Meeting **) arguments;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&meeting->lock);
  gint place = meeting->present++, expected = CPU_COUNT (&meeting->cores);
  cpu_set_t own;

  g_cond_broadcast (&meeting->all_here);
  while (meeting->present < expected &&
      g_cond_wait_until (&meeting->all_here, &meeting->lock, meeting->deadline))
    ;
  /* A worker that has been placed already stays where it is. */
  if (g_get_monotonic_time () < meeting->deadline &&
      sched_getaffinity (0, sizeof own, &own) == 0 &&
      CPU_EQUAL (&own, &meeting->cores)) {
    CPU_ZERO (&own);
    CPU_SET (nth_core (&meeting->cores, place), &own);
    sched_setaffinity (0, sizeof own, &own);
  }
}

static void
finish_queue (gpointer queue)
{
  clFinish (queue);
  clReleaseCommandQueue (queue);
}

void
gst_ocl_runtime_spread_workers (GstOclRuntime *runtime)
{
  const GstOclDevice *device = runtime->device;
  Meeting meeting = { .deadline = g_get_monotonic_time () + PATIENCE };
  Meeting *argument = &meeting;
  GSList *queues = NULL;

  if (!device->is_cpu ||
      !g_str_equal (device->platform_name, "Portable Computing Language") ||
      sched_getaffinity (0, sizeof meeting.cores, &meeting.cores) != 0 ||
      CPU_COUNT (&meeting.cores) != (gint) device->compute_units)
    return;

  g_mutex_init (&meeting.lock);
  g_cond_init (&meeting.all_here);
  for (guint i = 0; i < device->compute_units; i++) {
    cl_command_queue queue =
        clCreateCommandQueue (runtime->context, device->id, 0, NULL);

    if (!queue)
      break;
    queues = g_slist_prepend (queues, queue);
    clEnqueueNativeKernel (queue, take_core, &argument, sizeof (gpointer), 0,
        NULL, NULL, 0, NULL, NULL);
    clFlush (queue);
  }
  g_slist_free_full (queues, finish_queue);
  g_cond_clear (&meeting.all_here);
  g_mutex_clear (&meeting.lock);
}
