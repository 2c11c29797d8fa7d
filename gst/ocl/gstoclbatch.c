/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstocl-private.h"

/* Runtimes copy a host pointer that is less aligned than this. */
static constexpr gint BORROW_ALIGNMENT = 128;

typedef struct {
  GstMemory *memory;
  GstOclAccess access;
} Use;

struct _GstOclBatch {
  GstOclContext *context;
  GstOclRuntime *runtime;
  GError *error;

  GArray *uses;
  /* What the next command waits for; the queue's order covers the rest. */
  GPtrArray *after;
  /* The last command's event, if it has one, and its place in the queue. */
  cl_event last;
  guint64 last_serial;

  /* Host memory that the device reads until `last` is done. */
  GSList *borrowed, *written;
  gboolean is_submitted;
};

static void
clear_use (gpointer use)
{
  gst_memory_unref (((Use *) use)->memory);
}

static void
release_buffer (gpointer buffer)
{
  clReleaseMemObject (buffer);
}

GstOclBatch *
gst_ocl_batch_new (GstOclContext *context)
{
  GstOclBatch *batch;

  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);

  batch = g_new0 (GstOclBatch, 1);
  batch->context = gst_object_ref (context);
  batch->runtime = context->runtime;
  batch->uses = g_array_new (FALSE, FALSE, sizeof (Use));
  g_array_set_clear_func (batch->uses, clear_use);
  batch->after = gst_ocl_event_list_new ();
  return batch;
}

void
gst_ocl_batch_free (GstOclBatch *batch)
{
  g_return_if_fail (batch != NULL);

  /* Commands cannot be taken back, so their memory must learn of them. */
  if (!batch->is_submitted)
    gst_ocl_batch_submit (batch, NULL);
  if (batch->borrowed || batch->written)
    gst_ocl_batch_wait (batch, NULL);
  g_slist_free_full (batch->borrowed, release_buffer);
  g_slist_free_full (batch->written, g_free);
  g_clear_pointer (&batch->last, clReleaseEvent);
  g_ptr_array_unref (batch->after);
  g_array_unref (batch->uses);
  g_clear_error (&batch->error);
  gst_object_unref (batch->context);
  g_free (batch);
}

void
gst_ocl_batch_fail (GstOclBatch *batch, GError *error)
{
  g_return_if_fail (batch != NULL && error != NULL);

  if (batch->error)
    g_error_free (error);
  else
    batch->error = error;
}

gboolean
gst_ocl_batch_can_use (GstOclBatch *batch, GstMemory *memory)
{
  g_return_val_if_fail (batch != NULL, FALSE);

  return gst_is_ocl_memory (memory) &&
      gst_ocl_memory_get_context (memory)->runtime == batch->runtime;
}

cl_mem
gst_ocl_batch_use (GstOclBatch *batch, GstMemory *memory, GstOclAccess access)
{
  Use use = { memory, access };
  cl_mem buffer;

  g_return_val_if_fail (gst_ocl_batch_can_use (batch, memory), NULL);

  if (batch->error)
    return NULL;
  if (access == GST_OCL_ACCESS_REPLACE)
    gst_ocl_memory_discard (memory);
  buffer = gst_ocl_storage_use_device (
      gst_ocl_memory_get_storage (memory), batch->after, &batch->error);
  /* What never reached the device must not count as written there. */
  if (buffer) {
    gst_memory_ref (memory);
    g_array_append_val (batch->uses, use);
  }
  return buffer;
}

cl_mem
gst_ocl_batch_borrow (
    GstOclBatch *batch, gconstpointer data, gsize size, gsize *offset)
{
  cl_mem buffer;

  g_return_val_if_fail (batch != NULL && data != NULL && offset != NULL, NULL);

  *offset = (guintptr) data % BORROW_ALIGNMENT;
  if (batch->error)
    return NULL;
  buffer = gst_ocl_context_allocate (batch->context,
      CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, *offset + size,
      (guint8 *) data - *offset, &batch->error);
  if (!buffer)
    return NULL;
  if (!batch->borrowed)
    gst_ocl_context_count (batch->context, GST_OCL_COUNT_UPLOADS);
  batch->borrowed = g_slist_prepend (batch->borrowed, buffer);
  return buffer;
}

static gboolean
begin_command (GstOclBatch *batch)
{
  if (batch->error)
    return FALSE;
  g_mutex_lock (&batch->runtime->compute_lock);
  return TRUE;
}

/* An event costs a GPU 2 µs between kernels, so it gets one at the submit. A
 * CPU would have to wake a thread for that. */
static cl_event *
event_wanted (GstOclBatch *batch, cl_event *event)
{
  return batch->runtime->device->is_cpu ? event : NULL;
}

static void
end_command (
    GstOclBatch *batch, cl_int status, cl_event event, const gchar *action)
{
  guint64 serial = ++batch->runtime->compute_serial;

  g_mutex_unlock (&batch->runtime->compute_lock);
  if (!gst_ocl_check (status, action, &batch->error))
    return;
  g_clear_pointer (&batch->last, clReleaseEvent);
  batch->last = event;
  batch->last_serial = serial;
  g_ptr_array_set_size (batch->after, 0);
}

void
gst_ocl_batch_write (
    GstOclBatch *batch, cl_mem buffer, gconstpointer data, gsize size)
{
  cl_event event = NULL;
  cl_int status;

  g_return_if_fail (batch != NULL && data != NULL);

  batch->written = g_slist_prepend (batch->written, g_memdup2 (data, size));
  if (!begin_command (batch))
    return;
  status = clEnqueueWriteBuffer (batch->runtime->compute, buffer, CL_FALSE, 0,
      size, batch->written->data, GST_OCL_WAIT_LIST (batch->after),
      event_wanted (batch, &event));
  end_command (batch, status, event, "upload a table");
}

void
gst_ocl_batch_copy (GstOclBatch *batch, const GstOclBlock *to,
    const GstOclBlock *from, gsize row_size, gsize rows)
{
  cl_command_queue queue;
  cl_event event = NULL;
  cl_int status;

  g_return_if_fail (batch != NULL && to != NULL && from != NULL);

  queue = batch->runtime->compute;
  if (!begin_command (batch))
    return;
  if (to->stride == row_size && from->stride == row_size)
    status = clEnqueueCopyBuffer (queue, from->buffer, to->buffer, from->offset,
        to->offset, row_size * rows, GST_OCL_WAIT_LIST (batch->after),
        event_wanted (batch, &event));
  else
    status = clEnqueueCopyBufferRect (queue, from->buffer, to->buffer,
        (size_t[]){ from->offset, 0, 0 }, (size_t[]){ to->offset, 0, 0 },
        (size_t[]){ row_size, rows, 1 }, from->stride, 0, to->stride, 0,
        GST_OCL_WAIT_LIST (batch->after), event_wanted (batch, &event));
  end_command (batch, status, event, "copy a frame");
}

void
gst_ocl_batch_launch (GstOclBatch *batch, GstOclKernel *kernel,
    const cl_mem *buffers, gconstpointer params, gsize columns, gsize rows)
{
  cl_event event = NULL;
  cl_int status;
  guint group;

  g_return_if_fail (batch != NULL);

  group = batch->error ? 0 : gst_ocl_kernel_wait (kernel, &batch->error);
  if (!group || !columns || !rows || !begin_command (batch))
    return;
  status = gst_ocl_kernel_enqueue (kernel, batch->runtime->compute, buffers,
      params, (gsize[]){ (columns + group - 1) / group, rows }, batch->after,
      event_wanted (batch, &event));
  end_command (batch, status, event, "run a kernel");
}

/* Also after a failure, so that what was queued can be waited for. */
static void
mark (GstOclBatch *batch)
{
  cl_command_queue queue = batch->runtime->compute;
  GError *earlier = g_steal_pointer (&batch->error);
  cl_event event = NULL;
  cl_int status;

  begin_command (batch);
  status = clEnqueueBarrierWithWaitList (
      queue, GST_OCL_WAIT_LIST (batch->after), &event);
  end_command (batch, status, event, "order a frame");
  if (status != CL_SUCCESS)
    clFinish (queue);
  if (earlier) {
    g_clear_error (&batch->error);
    batch->error = earlier;
  }
}

static void
report_uses (GstOclBatch *batch)
{
  for (guint i = 0; batch->last && i < batch->uses->len; i++) {
    const Use *use = &g_array_index (batch->uses, Use, i);
    GstOclStorage *storage = gst_ocl_memory_get_storage (use->memory);

    gst_ocl_storage_device_used (storage, batch->last, batch->last_serial,
        use->access != GST_OCL_ACCESS_READ);
    if (!batch->error && use->access == GST_OCL_ACCESS_REPLACE &&
        gst_ocl_memory_expects_readers (use->memory))
      gst_ocl_storage_prefetch (storage, &batch->error);
  }
  g_array_set_size (batch->uses, 0);
}

gboolean
gst_ocl_batch_submit (GstOclBatch *batch, GError **error)
{
  g_return_val_if_fail (batch != NULL, FALSE);

  batch->is_submitted = TRUE;
  if (!batch->last || batch->after->len > 0)
    mark (batch);
  gst_ocl_check (clFlush (batch->runtime->compute), "start a frame",
      batch->error ? NULL : &batch->error);
  report_uses (batch);
  if (batch->borrowed)
    gst_ocl_batch_wait (batch, batch->error ? NULL : &batch->error);

  if (!batch->error)
    return TRUE;
  if (batch->error->domain == GST_OCL_ERROR)
    gst_ocl_runtime_retire (batch->runtime);
  g_propagate_error (error, g_steal_pointer (&batch->error));
  return FALSE;
}

gboolean
gst_ocl_batch_wait (GstOclBatch *batch, GError **error)
{
  g_return_val_if_fail (batch != NULL, FALSE);

  if (gst_ocl_runtime_wait (batch->runtime, batch->last, error))
    return TRUE;
  gst_ocl_runtime_retire (batch->runtime);
  return FALSE;
}
