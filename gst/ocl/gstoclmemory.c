/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GstMemory over a GstOclStorage. */

#include "gstocl-private.h"

#include <string.h>

typedef struct {
  GstMemory memory;
  /* Owned by the memory that has no parent. */
  GstOclStorage *storage;
  gpointer user_data;
  GDestroyNotify notify;
} GstOclMemory;

G_DECLARE_FINAL_TYPE (
    GstOclAllocator, gst_ocl_allocator, GST, OCL_ALLOCATOR, GstAllocator)

/* Each pool has its own, which learns whether the host reads its frames. */
struct _GstOclAllocator {
  GstAllocator parent;
  GstOclContext *context;
  gint readers_seen;

  GWeakRef watcher;
  GstOclFailureFunc on_failure;
  gpointer failure_data;
};

G_DEFINE_TYPE (GstOclAllocator, gst_ocl_allocator, GST_TYPE_ALLOCATOR)

gboolean
gst_is_ocl_memory (GstMemory *memory)
{
  return memory && GST_IS_OCL_ALLOCATOR (memory->allocator);
}

GstOclContext *
gst_ocl_memory_get_context (GstMemory *memory)
{
  g_return_val_if_fail (gst_is_ocl_memory (memory), NULL);

  return GST_OCL_ALLOCATOR (memory->allocator)->context;
}

GstOclStorage *
gst_ocl_memory_get_storage (GstMemory *memory)
{
  return ((GstOclMemory *) memory)->storage;
}

static gint *
readers_seen (GstMemory *memory)
{
  return &GST_OCL_ALLOCATOR (memory->allocator)->readers_seen;
}

gboolean
gst_ocl_memory_expects_readers (GstMemory *memory)
{
  return g_atomic_int_get (readers_seen (memory));
}

void
gst_ocl_memory_discard (GstMemory *memory)
{
  if (gst_ocl_storage_discard (gst_ocl_memory_get_storage (memory)))
    g_atomic_int_set (readers_seen (memory), FALSE);
}

void
gst_ocl_allocator_watch (GstAllocator *allocator, GstObject *watcher,
    GstOclFailureFunc func, gpointer user_data)
{
  GstOclAllocator *self = GST_OCL_ALLOCATOR (allocator);

  self->on_failure = func;
  self->failure_data = user_data;
  g_weak_ref_set (&self->watcher, watcher);
}

/* A map can only say that it failed, and some sinks then skip the frame. */
static void
report_failure (GstMemory *memory, const GError *error)
{
  GstOclAllocator *self = GST_OCL_ALLOCATOR (memory->allocator);
  g_autoptr (GstObject) watcher = g_weak_ref_get (&self->watcher);

  GST_ERROR_OBJECT (self->context, "%s", error->message);
  gst_ocl_runtime_retire (self->context->runtime);
  if (watcher)
    self->on_failure (error, self->failure_data);
  else if (!self->on_failure)
    gst_ocl_context_latch (self->context, error);
}

static guint8 *
map_host (GstMemory *memory, gboolean write)
{
  g_autoptr (GError) error = NULL;
  guint8 *data = gst_ocl_storage_use_host (
      gst_ocl_memory_get_storage (memory), write, &error);

  if (!data)
    report_failure (memory, error);
  g_atomic_int_set (readers_seen (memory), TRUE);
  return data;
}

/* Puts a marker for this memory on the compute queue. */
static cl_mem
order_on_device (GstMemory *memory, GstOclAccess access)
{
  GstOclContext *context = gst_ocl_memory_get_context (memory);
  g_autoptr (GstOclBatch) batch = gst_ocl_batch_new (context);
  g_autoptr (GError) error = NULL;
  cl_mem buffer = gst_ocl_batch_use (batch, memory, access);

  if (gst_ocl_batch_submit (batch, &error))
    return buffer;
  report_failure (memory, error);
  return NULL;
}

static gpointer
gst_ocl_memory_map (GstMemory *memory, GstMapInfo *info, gsize maxsize)
{
  if (!(info->flags & GST_MAP_OCL))
    return map_host (memory, info->flags & GST_MAP_WRITE);
  if (memory->offset != 0) {
    GST_WARNING ("a cl_mem cannot carry the offset of %p", memory);
    return NULL;
  }
  return order_on_device (memory, GST_OCL_ACCESS_READ);
}

/* Never uploads: decoders push frames that they still have mapped. */
static void
gst_ocl_memory_unmap (GstMemory *memory, GstMapInfo *info)
{
  gboolean wrote = info->flags & GST_MAP_WRITE;

  if (info->flags & GST_MAP_OCL)
    order_on_device (
        memory, wrote ? GST_OCL_ACCESS_MODIFY : GST_OCL_ACCESS_READ);
  else if (wrote)
    gst_ocl_storage_host_wrote (gst_ocl_memory_get_storage (memory));
}

static gsize
part_size (GstMemory *memory, gssize offset, gssize size)
{
  return size < 0 ? MAX ((gssize) memory->size - offset, 0) : size;
}

static GstMemory *
gst_ocl_memory_share (GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *parent = memory->parent ? memory->parent : memory;
  GstOclMemory *part = g_new0 (GstOclMemory, 1);

  gst_memory_init (&part->memory,
      GST_MINI_OBJECT_FLAGS (parent) | GST_MINI_OBJECT_FLAG_LOCK_READONLY,
      memory->allocator, parent, memory->maxsize, memory->align,
      memory->offset + offset, part_size (memory, offset, size));
  part->storage = gst_ocl_memory_get_storage (parent);
  return &part->memory;
}

/* A copy is made to be written by the host, so it is made there. Only a whole
 * frame is worth pinning. */
static GstMemory *
gst_ocl_memory_copy (GstMemory *memory, gssize offset, gssize size)
{
  gsize bytes = part_size (memory, offset, size);
  GstAllocationParams params = { .align = memory->align };
  g_autoptr (GstMemory) copy = gst_allocator_alloc (
      bytes == memory->size ? memory->allocator : NULL, bytes, &params);
  const guint8 *data = map_host (memory, FALSE);
  GstMapInfo map;

  if (!data || !gst_memory_map (copy, &map, GST_MAP_WRITE))
    return NULL;
  memcpy (map.data, data + memory->offset + offset, bytes);
  gst_memory_unmap (copy, &map);
  return g_steal_pointer (&copy);
}

static gboolean
gst_ocl_memory_is_span (GstMemory *first, GstMemory *second, gsize *offset)
{
  if (offset)
    *offset = first->offset - first->parent->offset;
  return first->offset + first->size == second->offset;
}

static GstMemory *
gst_ocl_allocator_alloc (
    GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  GstOclMemory *self = g_new0 (GstOclMemory, 1);
  gsize total = params->prefix + size + params->padding;

  gst_memory_init (&self->memory,
      params->flags &
          ~(GST_MEMORY_FLAG_ZERO_PREFIXED | GST_MEMORY_FLAG_ZERO_PADDED),
      allocator, NULL, total, params->align, params->prefix, size);
  self->storage =
      gst_ocl_storage_obtain (GST_OCL_ALLOCATOR (allocator)->context, total);
  return &self->memory;
}

static void
gst_ocl_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  GstOclMemory *self = (GstOclMemory *) memory;

  if (!memory->parent)
    gst_ocl_storage_recycle (self->storage);
  if (self->notify)
    self->notify (self->user_data);
  g_free (self);
}

GstMemory *
gst_ocl_memory_new_wrapped (GstOclContext *context, cl_mem buffer, gsize size,
    gpointer user_data, GDestroyNotify notify)
{
  g_autoptr (GstAllocator) allocator = NULL;
  GstOclMemory *self;

  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context) && buffer, NULL);

  allocator = gst_ocl_allocator_new (context);
  self = g_new0 (GstOclMemory, 1);
  gst_memory_init (&self->memory, 0, allocator, NULL, size, 0, 0, size);
  self->storage = gst_ocl_storage_borrow (context, buffer, size);
  self->user_data = user_data;
  self->notify = notify;
  order_on_device (&self->memory, GST_OCL_ACCESS_MODIFY);
  return &self->memory;
}

static void
gst_ocl_allocator_finalize (GObject *object)
{
  g_weak_ref_clear (&GST_OCL_ALLOCATOR (object)->watcher);
  gst_object_unref (GST_OCL_ALLOCATOR (object)->context);

  G_OBJECT_CLASS (gst_ocl_allocator_parent_class)->finalize (object);
}

static void
gst_ocl_allocator_class_init (GstOclAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_ocl_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_ocl_allocator_alloc;
  GST_ALLOCATOR_CLASS (klass)->free = gst_ocl_allocator_free;
}

static void
gst_ocl_allocator_init (GstOclAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  g_weak_ref_init (&self->watcher, NULL);
  allocator->mem_type = GST_OCL_MEMORY_TYPE_NAME;
  allocator->mem_map_full = gst_ocl_memory_map;
  allocator->mem_unmap_full = gst_ocl_memory_unmap;
  allocator->mem_share = gst_ocl_memory_share;
  allocator->mem_copy = gst_ocl_memory_copy;
  allocator->mem_is_span = gst_ocl_memory_is_span;
}

GstAllocator *
gst_ocl_allocator_new (GstOclContext *context)
{
  GstOclAllocator *self = g_object_new (gst_ocl_allocator_get_type (), NULL);

  self->context = gst_object_ref (context);
  return gst_object_ref_sink (self);
}
