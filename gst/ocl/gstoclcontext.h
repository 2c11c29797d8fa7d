/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/gstocldevice.h>

G_BEGIN_DECLS

/**
 * GstOclContext:
 *
 * A device as the elements of one pipeline share it. All its functions may be
 * called from any thread.
 */
#define GST_TYPE_OCL_CONTEXT (gst_ocl_context_get_type ())
GST_OCL_API
G_DECLARE_FINAL_TYPE (
    GstOclContext, gst_ocl_context, GST, OCL_CONTEXT, GstObject)

/**
 * gst_ocl_context_new:
 * @device: (nullable): as the elements' `device` property; %NULL is "auto"
 * @error: set on failure; lists the devices if none matches
 *
 * Returns: (transfer full) (nullable): a context on the best matching device
 */
GST_OCL_API GstOclContext *gst_ocl_context_new (
    const gchar *device, GError **error);

/**
 * gst_ocl_context_new_wrapped:
 * @handle: the application's context, which is retained
 * @device: one of its devices
 * @error: set on failure
 *
 * Returns: (transfer full) (nullable): a context whose frames live in @handle
 */
GST_OCL_API GstOclContext *gst_ocl_context_new_wrapped (
    cl_context handle, cl_device_id device, GError **error);

/**
 * gst_ocl_context_get_device:
 * @context: a #GstOclContext
 *
 * Returns: (transfer none): the device in use
 */
GST_OCL_API const GstOclDevice *gst_ocl_context_get_device (
    GstOclContext *context);

/**
 * gst_ocl_context_get_handle:
 * @context: a #GstOclContext
 *
 * Returns: (transfer none): the OpenCL context
 */
GST_OCL_API cl_context gst_ocl_context_get_handle (GstOclContext *context);

/**
 * gst_ocl_context_get_queue:
 * @context: a #GstOclContext
 *
 * Returns: (transfer none): the in-order queue that runs all kernels, and on
 *     which memory mapped with %GST_MAP_OCL is ready
 */
GST_OCL_API cl_command_queue gst_ocl_context_get_queue (GstOclContext *context);

/**
 * gst_ocl_context_get_stats:
 * @context: (nullable): %NULL gives zeros
 *
 * Returns: (transfer full): the counts of the elements' `stats` property
 */
GST_OCL_API GstStructure *gst_ocl_context_get_stats (GstOclContext *context);

/**
 * gst_ocl_context_create_buffer:
 * @context: a #GstOclContext
 * @size: in bytes
 * @error: set on failure
 *
 * Makes working memory for kernels, and counts it in the statistics.
 *
 * Returns: (transfer full) (nullable): a device buffer
 */
GST_OCL_API cl_mem gst_ocl_context_create_buffer (
    GstOclContext *context, gsize size, GError **error);

/**
 * gst_ocl_context_take_error:
 * @context: a #GstOclContext
 *
 * Takes a failure that had no caller to tell, such as that of a download
 * from a pool that nobody watches.
 *
 * Returns: (transfer full) (nullable): the first failure since the last call
 */
GST_OCL_API GError *gst_ocl_context_take_error (GstOclContext *context);

/**
 * gst_ocl_context_settle:
 * @context: a #GstOclContext
 *
 * Waits for background builds, and for the commands queued so far, after which
 * the process may exit.
 */
GST_OCL_API void gst_ocl_context_settle (GstOclContext *context);

G_END_DECLS
