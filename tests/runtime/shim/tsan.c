/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells ThreadSanitizer of the locks, queues and reference counts in GLib and
 * GStreamer, which it cannot see in libraries that were built without it. */

#define _GNU_SOURCE

#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define NEXT(function) \
  __extension__ ({ \
    static gpointer next; \
    if (!g_atomic_pointer_get (&next)) \
      g_atomic_pointer_set (&next, dlsym (RTLD_NEXT, #function)); \
    (typeof (&(function))) g_atomic_pointer_get (&next); \
  })

/* Whoever drops the last reference has seen the work of all who held one. */
static gpointer
let_go (gpointer object)
{
  __tsan_release (object);
  __tsan_acquire (object);
  return object;
}

void
g_mutex_lock (GMutex *mutex)
{
  NEXT (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  NEXT (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  NEXT (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  gboolean is_signalled;

  __tsan_release (mutex);
  is_signalled = NEXT (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return is_signalled;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  __tsan_release ((gpointer) location);
  NEXT (g_once_init_leave) (location, result);
}

void
g_object_unref (gpointer object)
{
  NEXT (g_object_unref) (let_go (object));
}

void
gst_mini_object_unref (GstMiniObject *mini_object)
{
  NEXT (gst_mini_object_unref) (let_go (mini_object));
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  NEXT (g_atomic_rc_box_release_full) (let_go (mem_block), clear_func);
}

GstFlowReturn
gst_buffer_pool_acquire_buffer (
    GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  GstFlowReturn flow =
      NEXT (gst_buffer_pool_acquire_buffer) (pool, buffer, params);

  if (flow == GST_FLOW_OK)
    __tsan_acquire (*buffer);
  return flow;
}
