/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstocl-private.h"

#include <string.h>

GST_DEBUG_CATEGORY (gst_ocl_debug);

G_DEFINE_TYPE_WITH_CODE (GstOclContext, gst_ocl_context, GST_TYPE_OBJECT,
    GST_DEBUG_CATEGORY_INIT (gst_ocl_debug, "ocl", 0, "OpenCL devices"))

static void
gst_ocl_context_finalize (GObject *object)
{
  GstOclContext *self = GST_OCL_CONTEXT (object);

  g_queue_clear_full (
      &self->spare_storage, (GDestroyNotify) gst_ocl_storage_free);
  g_hash_table_unref (self->kernels_used);
  g_clear_error (&self->error);
  g_clear_pointer (&self->runtime, gst_ocl_runtime_close);

  G_OBJECT_CLASS (gst_ocl_context_parent_class)->finalize (object);
}

static void
gst_ocl_context_class_init (GstOclContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_ocl_context_finalize;
}

static void
gst_ocl_context_init (GstOclContext *self)
{
  self->kernels_used = g_hash_table_new (NULL, NULL);
}

static GstOclContext *
open_context (cl_device_id device, cl_context wrapped, GError **error)
{
  g_autoptr (GstOclContext) self =
      gst_object_ref_sink (g_object_new (GST_TYPE_OCL_CONTEXT, NULL));

  self->runtime = gst_ocl_runtime_open (device, wrapped, error);
  if (!self->runtime)
    return NULL;
  GST_INFO_OBJECT (self, "using %s", self->runtime->device->name);
  return g_steal_pointer (&self);
}

GstOclContext *
gst_ocl_context_new (const gchar *device, GError **error)
{
  cl_device_id id = gst_ocl_device_choose (device, error);

  return id ? open_context (id, NULL, error) : NULL;
}

GstOclContext *
gst_ocl_context_new_wrapped (
    cl_context handle, cl_device_id device, GError **error)
{
  g_return_val_if_fail (handle && device, NULL);

  return open_context (device, handle, error);
}

const GstOclDevice *
gst_ocl_context_get_device (GstOclContext *context)
{
  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);

  return context->runtime->device;
}

cl_context
gst_ocl_context_get_handle (GstOclContext *context)
{
  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);

  return context->runtime->context;
}

cl_command_queue
gst_ocl_context_get_queue (GstOclContext *context)
{
  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);

  return context->runtime->compute;
}

void
gst_ocl_context_count (GstOclContext *context, GstOclCount which)
{
  GST_OBJECT_LOCK (context);
  context->counts[which]++;
  GST_OBJECT_UNLOCK (context);
}

GstStructure *
gst_ocl_context_get_stats (GstOclContext *context)
{
  static const gchar *const names[GST_OCL_N_COUNTS] = { "uploads", "downloads",
    "builds", "allocations" };
  guint64 counts[GST_OCL_N_COUNTS] = {};
  GstStructure *stats;

  g_return_val_if_fail (!context || GST_IS_OCL_CONTEXT (context), NULL);

  stats = gst_structure_new_empty ("application/x-ocl-stats");
  if (context) {
    GST_OBJECT_LOCK (context);
    memcpy (counts, context->counts, sizeof counts);
    GST_OBJECT_UNLOCK (context);
  }
  for (gint i = 0; i < GST_OCL_N_COUNTS; i++)
    gst_structure_set (stats, names[i], G_TYPE_UINT64, counts[i], NULL);
  return stats;
}

cl_mem
gst_ocl_context_allocate (GstOclContext *context, cl_mem_flags flags,
    gsize size, gpointer host, GError **error)
{
  const GstOclDevice *device = context->runtime->device;
  cl_int status;
  cl_mem buffer;

  if (size > device->max_allocation) {
    g_set_error (error, GST_OCL_ERROR, CL_INVALID_BUFFER_SIZE,
        "A buffer of %" G_GSIZE_FORMAT " bytes is past the largest allocation "
        "of %s, %" G_GUINT64_FORMAT " bytes",
        size, device->name, device->max_allocation);
    return NULL;
  }
  GST_LOG_OBJECT (context, "allocating %" G_GSIZE_FORMAT " bytes", size);
  buffer = clCreateBuffer (
      context->runtime->context, flags, MAX (size, 1), host, &status);
  return gst_ocl_check (status, "allocate a buffer", error) ? buffer : NULL;
}

cl_mem
gst_ocl_context_create_buffer (
    GstOclContext *context, gsize size, GError **error)
{
  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);

  gst_ocl_context_count (context, GST_OCL_COUNT_ALLOCATIONS);
  return gst_ocl_context_allocate (
      context, CL_MEM_READ_WRITE, size, NULL, error);
}

void
gst_ocl_context_latch (GstOclContext *context, const GError *error)
{
  GST_OBJECT_LOCK (context);
  if (!context->error)
    context->error = g_error_copy (error);
  GST_OBJECT_UNLOCK (context);
}

GError *
gst_ocl_context_take_error (GstOclContext *context)
{
  GError *error;

  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);

  GST_OBJECT_LOCK (context);
  error = g_steal_pointer (&context->error);
  GST_OBJECT_UNLOCK (context);
  return error;
}

void
gst_ocl_context_settle (GstOclContext *context)
{
  g_return_if_fail (GST_IS_OCL_CONTEXT (context));

  gst_ocl_runtime_settle (context->runtime);
}
