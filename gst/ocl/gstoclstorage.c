/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps the host's and the device's copy of some bytes in step. */

#include "gstocl-private.h"

#include <stdlib.h>
#include <string.h>

/* Pools drop buffers that are still shared, and pinning takes milliseconds. */
static constexpr gint MAX_SPARE = 4;
static constexpr gint PAGE = 4096;

static GstOclStorage *
storage_new (GstOclContext *context, gsize size)
{
  GstOclStorage *storage = g_new0 (GstOclStorage, 1);

  storage->context = context;
  storage->size = size;
  g_mutex_init (&storage->lock);
  return storage;
}

GstOclStorage *
gst_ocl_storage_obtain (GstOclContext *context, gsize size)
{
  GstOclStorage *storage = NULL;

  GST_OBJECT_LOCK (context);
  for (GList *link = context->spare_storage.head; link; link = link->next) {
    if (((GstOclStorage *) link->data)->size == size) {
      storage = link->data;
      g_queue_delete_link (&context->spare_storage, link);
      break;
    }
  }
  GST_OBJECT_UNLOCK (context);

  if (!storage) {
    storage = storage_new (context, size);
    storage->is_shared = context->runtime->device->shares_host_memory;
  }
  return storage;
}

GstOclStorage *
gst_ocl_storage_borrow (GstOclContext *context, cl_mem buffer, gsize size)
{
  GstOclStorage *storage = storage_new (context, size);

  clRetainMemObject (buffer);
  storage->device = buffer;
  storage->device_valid = storage->is_borrowed = TRUE;
  return storage;
}

void
gst_ocl_storage_free (GstOclStorage *storage)
{
  GstOclRuntime *runtime = storage->context->runtime;

  /* Queued work may still use the host's bytes. */
  gst_ocl_runtime_wait (runtime, storage->computed, NULL);
  gst_ocl_runtime_wait (runtime, storage->transferred, NULL);
  g_clear_pointer (&storage->computed, clReleaseEvent);
  g_clear_pointer (&storage->transferred, clReleaseEvent);
  g_clear_pointer (&storage->device, clReleaseMemObject);

  if (storage->is_shared) {
    free (storage->host);
  } else if (storage->host) {
    clEnqueueUnmapMemObject (
        runtime->upload, storage->pinned, storage->host, 0, NULL, NULL);
    clFlush (runtime->upload);
  }
  g_clear_pointer (&storage->pinned, clReleaseMemObject);
  g_mutex_clear (&storage->lock);
  g_free (storage);
}

void
gst_ocl_storage_recycle (GstOclStorage *storage)
{
  GstOclContext *context = storage->context;

  if (!storage->is_borrowed && storage->host) {
    gst_ocl_storage_discard (storage);
    GST_OBJECT_LOCK (context);
    g_queue_push_head (&context->spare_storage, storage);
    storage = context->spare_storage.length > MAX_SPARE
        ? g_queue_pop_tail (&context->spare_storage)
        : NULL;
    GST_OBJECT_UNLOCK (context);
  }
  if (storage)
    gst_ocl_storage_free (storage);
}

static gboolean
allocate_shared (GstOclStorage *storage, GError **error)
{
  gsize size = GST_ROUND_UP_N (storage->size + 1, (gsize) PAGE);
  guint8 *host = aligned_alloc (PAGE, size);

  if (!host)
    return gst_ocl_check (CL_OUT_OF_HOST_MEMORY, "allocate a frame", error);
  storage->device = gst_ocl_context_allocate (storage->context,
      CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size, host, error);
  if (!storage->device) {
    free (host);
    return FALSE;
  }
  gst_ocl_context_count (storage->context, GST_OCL_COUNT_ALLOCATIONS);
  storage->host = memset (host, 0, size);
  return TRUE;
}

static gboolean
ensure_host (GstOclStorage *storage, GError **error)
{
  GstOclContext *context = storage->context;
  cl_int status;

  if (storage->host)
    return TRUE;
  if (storage->is_shared)
    return allocate_shared (storage, error);

  if (!storage->pinned)
    storage->pinned = gst_ocl_context_allocate (context,
        CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, storage->size, NULL, error);
  if (!storage->pinned)
    return FALSE;
  gst_ocl_context_count (context, GST_OCL_COUNT_ALLOCATIONS);
  storage->host = clEnqueueMapBuffer (context->runtime->upload, storage->pinned,
      CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, MAX (storage->size, 1), 0,
      NULL, NULL, &status);
  return gst_ocl_check (status, "pin a frame", error);
}

static gboolean
ensure_device (GstOclStorage *storage, GError **error)
{
  static const cl_uchar zero = 0;

  if (storage->device)
    return TRUE;
  if (storage->is_shared)
    return allocate_shared (storage, error);

  storage->device =
      gst_ocl_context_create_buffer (storage->context, storage->size, error);
  if (!storage->device || storage->host_valid)
    return storage->device != NULL;
  /* No kernel writes the padding, which must not show what was there. */
  return gst_ocl_check (
      clEnqueueFillBuffer (storage->context->runtime->compute, storage->device,
          &zero, sizeof zero, 0, storage->size, 0, NULL, NULL),
      "clear a frame", error);
}

static void
append_event (GPtrArray *list, cl_event event)
{
  if (event) {
    clRetainEvent (event);
    g_ptr_array_add (list, event);
  }
}

/* On a GPU that shares memory the pointers are equal, and the runtime only
 * settles its caches. */
static gboolean
transfer (GstOclStorage *storage, gboolean upload, GError **error)
{
  GstOclRuntime *runtime = storage->context->runtime;
  cl_command_queue queue = upload ? runtime->upload : runtime->download;
  g_autoptr (GPtrArray) after = NULL;
  const gchar *action = upload ? "upload a frame" : "download a frame";
  cl_event event;
  cl_int status;

  if (storage->is_shared && runtime->device->is_cpu)
    return TRUE;

  GST_LOG_OBJECT (storage->context, "%s of %" G_GSIZE_FORMAT " bytes", action,
      storage->size);
  after = gst_ocl_event_list_new ();
  append_event (after, storage->computed);
  append_event (after, storage->transferred);
  status = upload
      ? clEnqueueWriteBuffer (queue, storage->device, CL_FALSE, 0,
            storage->size, storage->host, GST_OCL_WAIT_LIST (after), &event)
      : clEnqueueReadBuffer (queue, storage->device, CL_FALSE, 0, storage->size,
            storage->host, GST_OCL_WAIT_LIST (after), &event);
  if (!gst_ocl_check (status, action, error))
    return FALSE;
  g_clear_pointer (&storage->transferred, clReleaseEvent);
  storage->transferred = event;
  return gst_ocl_check (clFlush (queue), action, error);
}

static gboolean
start_download (GstOclStorage *storage, GError **error)
{
  if (storage->host_valid || storage->downloading || !storage->device_valid)
    return TRUE;
  if (!ensure_host (storage, error) || !transfer (storage, FALSE, error))
    return FALSE;
  storage->downloading = TRUE;
  gst_ocl_context_count (storage->context, GST_OCL_COUNT_DOWNLOADS);
  return TRUE;
}

gboolean
gst_ocl_storage_prefetch (GstOclStorage *storage, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&storage->lock);

  return start_download (storage, error);
}

/* A failed event is dropped as well, so that it fails no later frame. */
static gboolean
finish (GstOclStorage *storage, cl_event *event, GError **error)
{
  gboolean done =
      gst_ocl_runtime_wait (storage->context->runtime, *event, error);

  g_clear_pointer (event, clReleaseEvent);
  storage->is_lost |= !done && !storage->host_valid;
  return done;
}

static gboolean
is_intact (const GstOclStorage *storage, GError **error)
{
  return !storage->is_lost ||
      gst_ocl_check (
          CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "use a frame", error);
}

guint8 *
gst_ocl_storage_use_host (
    GstOclStorage *storage, gboolean write, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&storage->lock);

  if (!is_intact (storage, error) || !ensure_host (storage, error) ||
      !start_download (storage, error))
    return NULL;

  if (write || !storage->host_valid) {
    gboolean computing = storage->is_shared || storage->downloading;

    if (!finish (storage, &storage->transferred, error) ||
        (computing && !finish (storage, &storage->computed, error)))
      return NULL;
  }
  storage->downloading = FALSE;
  storage->host_valid = TRUE;
  if (write)
    storage->device_valid = FALSE;
  return storage->host;
}

void
gst_ocl_storage_host_wrote (GstOclStorage *storage)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&storage->lock);

  if (storage->host_valid)
    storage->device_valid = FALSE;
}

cl_mem
gst_ocl_storage_use_device (
    GstOclStorage *storage, GPtrArray *after, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&storage->lock);

  if (!is_intact (storage, error) || !ensure_device (storage, error))
    return NULL;
  if (storage->host_valid && !storage->device_valid) {
    if (!transfer (storage, TRUE, error))
      return NULL;
    storage->device_valid = TRUE;
    gst_ocl_context_count (storage->context, GST_OCL_COUNT_UPLOADS);
  }
  append_event (after, storage->transferred);
  return storage->device;
}

gboolean
gst_ocl_storage_discard (GstOclStorage *storage)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&storage->lock);
  gboolean unread = storage->downloading;

  storage->host_valid = storage->device_valid = storage->downloading = FALSE;
  storage->is_lost = FALSE;
  return unread;
}

void
gst_ocl_storage_device_used (
    GstOclStorage *storage, cl_event event, guint64 serial, gboolean wrote)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&storage->lock);

  /* Branches of a tee report in any order; the queue's order counts. */
  if (serial > storage->computed_serial) {
    clRetainEvent (event);
    g_clear_pointer (&storage->computed, clReleaseEvent);
    storage->computed = event;
    storage->computed_serial = serial;
  }
  if (wrote) {
    storage->device_valid = TRUE;
    storage->host_valid = storage->downloading = FALSE;
  }
}
