/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/gstoclcontext.h>

G_BEGIN_DECLS

/**
 * GST_OCL_MEMORY_TYPE_NAME:
 *
 * The type of memory that lives on a device. It travels under plain caps: an
 * ordinary map downloads it.
 */
#define GST_OCL_MEMORY_TYPE_NAME "OpenCLMemory"

/**
 * GST_MAP_OCL:
 *
 * Maps the device's copy: the map's data is a `cl_mem`, ready for commands on
 * gst_ocl_context_get_queue(). Enqueue them before the unmap, which orders all
 * later use behind them. Neither call waits. The memory's offset must be 0.
 */
#define GST_MAP_OCL (GST_MAP_FLAG_LAST << 7)

/**
 * gst_is_ocl_memory:
 * @memory: a #GstMemory
 *
 * Returns: whether @memory is of %GST_OCL_MEMORY_TYPE_NAME
 */
GST_OCL_API gboolean gst_is_ocl_memory (GstMemory *memory);

/**
 * gst_ocl_memory_get_context:
 * @memory: a #GstMemory
 *
 * Returns: (transfer none): the context that @memory lives in, and keeps alive
 */
GST_OCL_API GstOclContext *gst_ocl_memory_get_context (GstMemory *memory);

/**
 * gst_ocl_memory_new_wrapped:
 * @context: a #GstOclContext
 * @buffer: a buffer of @context's handle, which is retained. Commands that
 *     fill it must be finished, or be on gst_ocl_context_get_queue().
 * @size: its size in bytes
 * @user_data: passed to @notify
 * @notify: (nullable): called once the pipeline and the device are done with it
 *
 * Returns: (transfer full): memory that holds the application's own frame
 */
GST_OCL_API GstMemory *gst_ocl_memory_new_wrapped (GstOclContext *context,
    cl_mem buffer, gsize size, gpointer user_data, GDestroyNotify notify);

G_END_DECLS
