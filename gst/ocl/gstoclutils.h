/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/gstoclcontext.h>

G_BEGIN_DECLS

/**
 * GST_OCL_CONTEXT_TYPE:
 *
 * The type of the #GstContext that carries a #GstOclContext.
 */
#define GST_OCL_CONTEXT_TYPE "gst.ocl.context"

/**
 * gst_context_new_ocl_context:
 * @context: a #GstOclContext
 *
 * Returns: (transfer full): a lasting #GstContext for gst_element_set_context()
 */
GST_OCL_API GstContext *gst_context_new_ocl_context (GstOclContext *context);

/**
 * gst_context_get_ocl_context:
 * @carrier: (nullable): a #GstContext of any type
 *
 * Returns: (transfer full) (nullable): the context that it carries
 */
GST_OCL_API GstOclContext *gst_context_get_ocl_context (GstContext *carrier);

/**
 * gst_ocl_element_find_context:
 * @element: the element that needs a context
 * @device: (nullable): as the elements' `device` property
 * @error: set on failure
 *
 * Asks @element's neighbours, bins and application for a context on @device.
 * If there is none, makes one and offers it to them.
 *
 * Returns: (transfer full) (nullable): the context
 */
GST_OCL_API GstOclContext *gst_ocl_element_find_context (
    GstElement *element, const gchar *device, GError **error);

/**
 * gst_ocl_handle_context_query:
 * @query: a query of any type
 * @context: (nullable): the element's context
 *
 * Returns: whether @query asked for it, and has been answered
 */
GST_OCL_API gboolean gst_ocl_handle_context_query (
    GstQuery *query, GstOclContext *context);

G_END_DECLS
