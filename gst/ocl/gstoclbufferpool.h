/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/gstoclcontext.h>

G_BEGIN_DECLS

/**
 * gst_ocl_buffer_pool_new:
 * @context: a #GstOclContext
 *
 * Makes a #GstVideoBufferPool whose frames live in @context, whatever
 * allocator its configuration names.
 *
 * Returns: (transfer full): the pool, not yet configured
 */
GST_OCL_API GstBufferPool *gst_ocl_buffer_pool_new (GstOclContext *context);

/**
 * GstOclFailureFunc:
 * @error: why a frame could not be mapped
 * @user_data: as given to gst_ocl_buffer_pool_watch()
 *
 * Called in the thread that tried, before the map returns.
 */
typedef void (*GstOclFailureFunc) (const GError *error, gpointer user_data);

/**
 * gst_ocl_buffer_pool_watch:
 * @pool: from gst_ocl_buffer_pool_new(), and not yet active
 * @watcher: held weakly; @func is called only while it lives
 * @func: (scope forever): called for each failure
 * @user_data: passed to @func
 *
 * Sends the failures of @pool's frames to @func, in place of
 * gst_ocl_context_take_error().
 */
GST_OCL_API void gst_ocl_buffer_pool_watch (GstBufferPool *pool,
    GstObject *watcher, GstOclFailureFunc func, gpointer user_data);

G_END_DECLS
