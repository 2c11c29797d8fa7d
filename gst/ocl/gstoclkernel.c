/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The program cache: each variant is built once for a device. */

#include "gstoclkernel-private.h"

/* Whoever comes first builds: a builder thread, or a caller that waits. Both
 * hold the cache's lock. */
static void
build_unless_begun (GstOclKernel *kernel)
{
  GstOclKernelCache *cache = kernel->cache;

  if (kernel->state > KERNEL_QUEUED)
    return;
  kernel->state = KERNEL_BUILDING;
  cache->unfinished++;
  g_mutex_unlock (&cache->lock);
  gst_ocl_kernel_build (kernel);
  g_mutex_lock (&cache->lock);
  kernel->state = KERNEL_DONE;
  cache->unfinished--;
  g_cond_broadcast (&cache->built);
}

static void
build_in_background (gpointer data, gpointer user_data)
{
  GstOclKernel *kernel = data;
  GstOclKernelCache *cache = user_data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);

  if (kernel->state == KERNEL_QUEUED)
    build_unless_begun (kernel);
  cache->unfinished--;
  g_cond_broadcast (&cache->built);
}

static void
ask_for (GstOclKernel *kernel)
{
  GstOclKernelCache *cache = kernel->cache;

  if (kernel->state != KERNEL_UNASKED)
    return;
  kernel->state = KERNEL_QUEUED;
  cache->unfinished++;
  g_thread_pool_push (cache->builders, kernel, NULL);
  /* An animation has left its older requests behind. */
  if (kernel->builds_aside)
    g_thread_pool_move_to_front (cache->builders, kernel);
}

static gboolean
is_busy_gpu (GstOclRuntime *runtime)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&runtime->compute_lock);

  return !runtime->device->is_cpu && runtime->compute_serial > 0;
}

GstOclKernel *
gst_ocl_context_get_kernel (GstOclContext *context,
    const GstOclKernelSource *source, const gchar *options, guint group_size)
{
  g_autofree gchar *key = NULL;
  GstOclKernelCache *cache;
  GstOclKernel *kernel;

  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);
  g_return_val_if_fail (source != NULL && group_size > 0, NULL);

  cache = context->runtime->kernels;
  options = options ? options : "";
  key = g_strdup_printf ("%p %u %s", (gpointer) source, group_size, options);
  g_mutex_lock (&cache->lock);
  kernel = g_hash_table_lookup (cache->variants, key);
  if (!kernel) {
    kernel = g_new0 (GstOclKernel, 1);
    kernel->cache = cache;
    kernel->source = source;
    kernel->options = g_strdup (options);
    kernel->group_size = group_size;
    kernel->builds_aside = is_busy_gpu (context->runtime);
    g_hash_table_insert (cache->variants, g_steal_pointer (&key), kernel);
  }
  ask_for (kernel);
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
  gboolean is_ready;

  g_return_val_if_fail (kernel != NULL, FALSE);

  g_mutex_lock (&kernel->cache->lock);
  ask_for (kernel);
  is_ready = kernel->state == KERNEL_DONE;
  g_mutex_unlock (&kernel->cache->lock);
  return is_ready;
}

guint
gst_ocl_kernel_wait (GstOclKernel *kernel, GError **error)
{
  GstOclKernelCache *cache;
  guint group_size = 0;

  g_return_val_if_fail (kernel != NULL, 0);

  cache = kernel->cache;
  g_mutex_lock (&cache->lock);
  while (kernel->state != KERNEL_DONE) {
    if (kernel->state == KERNEL_BUILDING)
      g_cond_wait (&cache->built, &cache->lock);
    build_unless_begun (kernel);
  }
  if (kernel->error) {
    /* The cause may pass, so the next caller tries again. */
    g_propagate_error (error, g_steal_pointer (&kernel->error));
    g_clear_pointer (&kernel->handle, clReleaseKernel);
    kernel->state = KERNEL_UNASKED;
  } else {
    group_size = kernel->group_size;
  }
  g_mutex_unlock (&cache->lock);
  return group_size;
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
  g_mutex_init (&cache->aside_lock);
  g_cond_init (&cache->built);
  cache->variants =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, kernel_free);
  /* Runtimes compile one program at a time, however many threads ask. */
  cache->builders =
      g_thread_pool_new (build_in_background, cache, 1, FALSE, NULL);
  return cache;
}

void
gst_ocl_kernel_cache_settle (GstOclKernelCache *cache)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&cache->lock);
  GHashTableIter iter;
  GstOclKernel *kernel;

  /* Builds that have not begun are dropped; whoever needs one asks again. */
  g_hash_table_iter_init (&iter, cache->variants);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &kernel))
    if (kernel->state == KERNEL_QUEUED)
      kernel->state = KERNEL_UNASKED;
  while (cache->unfinished > 0)
    g_cond_wait (&cache->built, &cache->lock);
}

void
gst_ocl_kernel_cache_free (GstOclKernelCache *cache)
{
  g_thread_pool_free (cache->builders, TRUE, TRUE);
  g_hash_table_unref (cache->variants);
  g_clear_pointer (&cache->aside, clReleaseContext);
  g_mutex_clear (&cache->aside_lock);
  g_cond_clear (&cache->built);
  g_mutex_clear (&cache->lock);
  g_free (cache);
}
