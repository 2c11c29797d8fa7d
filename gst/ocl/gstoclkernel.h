/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/gstoclcontext.h>

G_BEGIN_DECLS

/**
 * GstOclKernelSource:
 * @name: the kernel function. It takes @n_buffers buffers and then one struct
 *     by value, and must touch no buffer when that struct is all zeros.
 * @pieces: %NULL-terminated OpenCL C texts that make the program
 * @n_buffers: how many buffers it takes
 * @params_size: the size of its struct
 *
 * A kernel's text. It must stay valid for good: its address names it.
 */
typedef struct {
  const gchar *name;
  const gchar *const *pieces;
  guint n_buffers;
  gsize params_size;
} GstOclKernelSource;

/**
 * GstOclKernel:
 *
 * One variant of a source, which lives as long as its context.
 */
typedef struct _GstOclKernel GstOclKernel;

/**
 * gst_ocl_context_get_kernel:
 * @context: a #GstOclContext
 * @source: the kernel's text
 * @options: (nullable): build options, which tell variants apart
 * @group_size: how many work-items a group should have
 *
 * Finds a variant, or starts building it in the background.
 *
 * Returns: (transfer none): the variant, which may not be ready
 */
GST_OCL_API GstOclKernel *gst_ocl_context_get_kernel (GstOclContext *context,
    const GstOclKernelSource *source, const gchar *options, guint group_size);

/**
 * gst_ocl_kernel_is_ready:
 * @kernel: a #GstOclKernel
 *
 * Returns: whether gst_ocl_kernel_wait() would return at once
 */
GST_OCL_API gboolean gst_ocl_kernel_is_ready (GstOclKernel *kernel);

/**
 * gst_ocl_kernel_wait:
 * @kernel: a #GstOclKernel
 * @error: set to the compiler's words on failure
 *
 * Returns: the size of its groups, which the device may have cut, or 0 if the
 *     build failed
 */
GST_OCL_API guint gst_ocl_kernel_wait (GstOclKernel *kernel, GError **error);

G_END_DECLS
