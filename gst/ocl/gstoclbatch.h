/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/gstoclkernel.h>

G_BEGIN_DECLS

/**
 * GstOclBatch:
 *
 * The device's work for one frame, ordered behind whatever its memory needs.
 * After a failure every call does nothing, and gst_ocl_batch_submit() tells.
 * One thread uses a batch at a time.
 */
typedef struct _GstOclBatch GstOclBatch;

/**
 * GstOclAccess:
 * @GST_OCL_ACCESS_READ: kernels read the memory
 * @GST_OCL_ACCESS_MODIFY: they change part of it
 * @GST_OCL_ACCESS_REPLACE: they write all of it, so nothing is uploaded
 */
typedef enum {
  GST_OCL_ACCESS_READ,
  GST_OCL_ACCESS_MODIFY,
  GST_OCL_ACCESS_REPLACE,
} GstOclAccess;

/**
 * GstOclBlock:
 * @buffer: the buffer
 * @offset: bytes before the first row
 * @stride: bytes from one row to the next
 *
 * Where rows of bytes lie in a buffer.
 */
typedef struct {
  cl_mem buffer;
  gsize offset;
  gsize stride;
} GstOclBlock;

/**
 * gst_ocl_batch_new:
 * @context: a #GstOclContext
 *
 * Returns: (transfer full): an empty batch
 */
GST_OCL_API GstOclBatch *gst_ocl_batch_new (GstOclContext *context);

/**
 * gst_ocl_batch_free:
 * @batch: a #GstOclBatch
 *
 * Submits the batch if nobody has. Waits only if the device still reads host
 * memory on the batch's behalf.
 */
GST_OCL_API void gst_ocl_batch_free (GstOclBatch *batch);

/**
 * gst_ocl_batch_can_use:
 * @batch: a #GstOclBatch
 * @memory: a #GstMemory
 *
 * Returns: whether @memory lives where this batch's kernels can reach it
 */
GST_OCL_API gboolean gst_ocl_batch_can_use (
    GstOclBatch *batch, GstMemory *memory);

/**
 * gst_ocl_batch_use:
 * @batch: a #GstOclBatch
 * @memory: a #GstMemory
 * @access: what the commands do with it
 *
 * Readies @memory for the commands that follow, with an upload if need be.
 *
 * Returns: (transfer none): its buffer, whose data start at `memory->offset`
 */
GST_OCL_API cl_mem gst_ocl_batch_use (
    GstOclBatch *batch, GstMemory *memory, GstOclAccess access);

/**
 * gst_ocl_batch_borrow:
 * @batch: a #GstOclBatch
 * @data: host memory, which must stay as it is until the submit returns
 * @size: its size in bytes
 * @offset: (out): where @data starts in the buffer
 *
 * Lets a CPU device read host memory in place. The submit then waits.
 *
 * Returns: (transfer none): a read-only buffer
 */
GST_OCL_API cl_mem gst_ocl_batch_borrow (
    GstOclBatch *batch, gconstpointer data, gsize size, gsize *offset);

/**
 * gst_ocl_batch_write:
 * @batch: a #GstOclBatch
 * @buffer: where to write
 * @data: the bytes
 * @size: its size in bytes
 *
 * Queues a write of @data, which is copied, to the start of @buffer.
 */
GST_OCL_API void gst_ocl_batch_write (
    GstOclBatch *batch, cl_mem buffer, gconstpointer data, gsize size);

/**
 * gst_ocl_batch_copy:
 * @batch: a #GstOclBatch
 * @to: where the rows go
 * @from: where they are
 * @row_size: bytes in a row
 * @rows: how many rows
 *
 * Queues a copy of @rows rows of @row_size bytes.
 */
GST_OCL_API void gst_ocl_batch_copy (GstOclBatch *batch, const GstOclBlock *to,
    const GstOclBlock *from, gsize row_size, gsize rows);

/**
 * gst_ocl_batch_launch:
 * @batch: a #GstOclBatch
 * @kernel: a #GstOclKernel
 * @buffers: as many as the kernel's source says; any may be %NULL
 * @params: the kernel's struct
 * @columns: work-items along a row, which are rounded up to whole groups
 * @rows: rows of work-items
 *
 * Queues a kernel, having waited for its build.
 */
GST_OCL_API void gst_ocl_batch_launch (GstOclBatch *batch, GstOclKernel *kernel,
    const cl_mem *buffers, gconstpointer params, gsize columns, gsize rows);

/**
 * gst_ocl_batch_fail:
 * @batch: a #GstOclBatch
 * @error: (transfer full): a failure of the caller's own
 *
 * Makes the submit fail, unless something else already has.
 */
GST_OCL_API void gst_ocl_batch_fail (GstOclBatch *batch, GError *error);

/**
 * gst_ocl_batch_submit:
 * @batch: a #GstOclBatch
 * @error: set to the first failure
 *
 * Starts the work, and the download of its results if the host has been
 * reading them. Call it once for every batch.
 *
 * Returns: whether all was queued
 */
GST_OCL_API gboolean gst_ocl_batch_submit (GstOclBatch *batch, GError **error);

/**
 * gst_ocl_batch_wait:
 * @batch: a #GstOclBatch
 * @error: set if the device failed
 *
 * Returns: whether the submitted work ran
 */
GST_OCL_API gboolean gst_ocl_batch_wait (GstOclBatch *batch, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstOclBatch, gst_ocl_batch_free)

G_END_DECLS
