/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstocl-private.h"

#include <gst/video/video.h>

G_DECLARE_FINAL_TYPE (GstOclBufferPool, gst_ocl_buffer_pool, GST,
    OCL_BUFFER_POOL, GstVideoBufferPool)

struct _GstOclBufferPool {
  GstVideoBufferPool parent;
  GstAllocator *allocator;
};

G_DEFINE_TYPE (
    GstOclBufferPool, gst_ocl_buffer_pool, GST_TYPE_VIDEO_BUFFER_POOL)

static gboolean
gst_ocl_buffer_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstAllocationParams params;

  gst_allocation_params_init (&params);
  gst_buffer_pool_config_get_allocator (config, NULL, &params);
  gst_buffer_pool_config_set_allocator (
      config, GST_OCL_BUFFER_POOL (pool)->allocator, &params);

  return GST_BUFFER_POOL_CLASS (gst_ocl_buffer_pool_parent_class)
      ->set_config (pool, config);
}

static void
gst_ocl_buffer_pool_finalize (GObject *object)
{
  gst_object_unref (GST_OCL_BUFFER_POOL (object)->allocator);

  G_OBJECT_CLASS (gst_ocl_buffer_pool_parent_class)->finalize (object);
}

static void
gst_ocl_buffer_pool_class_init (GstOclBufferPoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_ocl_buffer_pool_finalize;
  GST_BUFFER_POOL_CLASS (klass)->set_config = gst_ocl_buffer_pool_set_config;
}

static void
gst_ocl_buffer_pool_init (GstOclBufferPool *self)
{
}

GstBufferPool *
gst_ocl_buffer_pool_new (GstOclContext *context)
{
  GstOclBufferPool *self;

  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);

  self = g_object_new (gst_ocl_buffer_pool_get_type (), NULL);
  self->allocator = gst_ocl_allocator_new (context);
  return gst_object_ref_sink (self);
}

void
gst_ocl_buffer_pool_watch (GstBufferPool *pool, GstObject *watcher,
    GstOclFailureFunc func, gpointer user_data)
{
  g_return_if_fail (GST_IS_OCL_BUFFER_POOL (pool) && watcher && func);

  gst_ocl_allocator_watch (
      GST_OCL_BUFFER_POOL (pool)->allocator, watcher, func, user_data);
}
