/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/gstoclcontext.h>

G_BEGIN_DECLS

/**
 * gst_ocl_buffer_pool_new:
 *
 * Makes a #GstVideoBufferPool whose frames live in @context, whatever
 * allocator its configuration names.
 *
 * Returns: (transfer full): the pool, not yet configured
 */
GST_OCL_API GstBufferPool *gst_ocl_buffer_pool_new (GstOclContext *context);

G_END_DECLS
