/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the library's files share, and nobody else sees. */

#pragma once

#include <gst/ocl/ocl.h>

G_BEGIN_DECLS

GST_DEBUG_CATEGORY_EXTERN (gst_ocl_debug);
#define GST_CAT_DEFAULT gst_ocl_debug

/* `action` completes "Could not ...". */
gboolean gst_ocl_check (cl_int status, const gchar *action, GError **error);

typedef struct _GstOclHostState GstOclHostState;
GstOclHostState *gst_ocl_host_state_save (void);
void gst_ocl_host_state_restore (GstOclHostState *state);

GstOclDevice *gst_ocl_device_new (cl_device_id id);
void gst_ocl_device_free (GstOclDevice *device);
cl_context gst_ocl_device_create_context (
    const GstOclDevice *device, cl_int *status);
gboolean gst_ocl_selector_is_auto (const gchar *selector);
gboolean gst_ocl_device_matches (
    const GstOclDevice *device, GPtrArray *devices, const gchar *selector);
cl_device_id gst_ocl_device_choose (const gchar *selector, GError **error);

typedef struct _GstOclKernelCache GstOclKernelCache;

/* An open device. All contexts on one device share it, since a GPU switches
 * slowly between cl_contexts. */
typedef struct {
  gint users;
  gboolean is_wrapped;
  GstOclDevice *device;
  cl_context context;
  /* All in order. The three overlap with each other. */
  cl_command_queue upload, compute, download;
  GstOclKernelCache *kernels;

  /* Guards kernel arguments, and numbers the compute queue's commands. */
  GMutex compute_lock;
  guint64 compute_serial;
} GstOclRuntime;

GstOclRuntime *gst_ocl_runtime_open (
    cl_device_id id, cl_context wrapped, GError **error);
void gst_ocl_runtime_close (GstOclRuntime *runtime);
/* Contexts made from now on open the device afresh. */
void gst_ocl_runtime_retire (GstOclRuntime *runtime);
void gst_ocl_runtime_spread_workers (GstOclRuntime *runtime);
gboolean gst_ocl_runtime_wait (
    GstOclRuntime *runtime, cl_event event, GError **error);
void gst_ocl_runtime_settle (GstOclRuntime *runtime);

GstOclKernelCache *gst_ocl_kernel_cache_new (GstOclRuntime *runtime);
void gst_ocl_kernel_cache_settle (GstOclKernelCache *cache);
void gst_ocl_kernel_cache_free (GstOclKernelCache *cache);
cl_int gst_ocl_kernel_enqueue (GstOclKernel *kernel, cl_command_queue queue,
    const cl_mem *buffers, gconstpointer params, const gsize groups[2],
    GPtrArray *after, cl_event *event);

typedef enum {
  GST_OCL_COUNT_UPLOADS,
  GST_OCL_COUNT_DOWNLOADS,
  GST_OCL_COUNT_BUILDS,
  GST_OCL_COUNT_ALLOCATIONS,
  GST_OCL_N_COUNTS
} GstOclCount;

struct _GstOclContext {
  GstObject parent;
  GstOclRuntime *runtime;

  /* Under the object lock. */
  guint64 counts[GST_OCL_N_COUNTS];
  GHashTable *kernels_used;
  GQueue spare_storage;
  GError *error;
};

void gst_ocl_context_count (GstOclContext *context, GstOclCount which);
/* Keeps a failure that no caller can be told of, for an element to post. */
void gst_ocl_context_latch (GstOclContext *context, const GError *error);
cl_mem gst_ocl_context_allocate (GstOclContext *context, cl_mem_flags flags,
    gsize size, gpointer host, GError **error);

/* The two copies of a memory's bytes, each made when first needed. */
typedef struct {
  GstOclContext *context;
  gsize size;
  /* Whether `device` is the bytes at `host`, rather than a copy. */
  gboolean is_shared;
  gboolean is_borrowed;

  GMutex lock;
  cl_mem device, pinned;
  guint8 *host;
  gboolean device_valid, host_valid;
  /* The last commands that touch it on the compute and transfer queues. */
  cl_event computed, transferred;
  guint64 computed_serial;
  gboolean downloading;
  /* Whether the work that was to make the bytes failed. */
  gboolean is_lost;
} GstOclStorage;

GstOclStorage *gst_ocl_storage_obtain (GstOclContext *context, gsize size);
GstOclStorage *gst_ocl_storage_borrow (
    GstOclContext *context, cl_mem buffer, gsize size);
void gst_ocl_storage_recycle (GstOclStorage *storage);
void gst_ocl_storage_free (GstOclStorage *storage);
guint8 *gst_ocl_storage_use_host (
    GstOclStorage *storage, gboolean write, GError **error);
void gst_ocl_storage_host_wrote (GstOclStorage *storage);
/* Adds to `after` what the compute queue must wait for. */
cl_mem gst_ocl_storage_use_device (
    GstOclStorage *storage, GPtrArray *after, GError **error);
/* Returns whether a download went unread. */
gboolean gst_ocl_storage_discard (GstOclStorage *storage);
void gst_ocl_storage_device_used (
    GstOclStorage *storage, cl_event event, guint64 serial, gboolean wrote);
gboolean gst_ocl_storage_prefetch (GstOclStorage *storage, GError **error);

GstAllocator *gst_ocl_allocator_new (GstOclContext *context);
void gst_ocl_allocator_watch (GstAllocator *allocator, GstObject *watcher,
    GstOclFailureFunc func, gpointer user_data);
GstOclStorage *gst_ocl_memory_get_storage (GstMemory *memory);
void gst_ocl_memory_discard (GstMemory *memory);
gboolean gst_ocl_memory_expects_readers (GstMemory *memory);

/* An array of events as the two arguments that every enqueue takes. */
#define GST_OCL_WAIT_LIST(events) \
  (events)->len, (events)->len ? (cl_event *) (events)->pdata : NULL

GPtrArray *gst_ocl_event_list_new (void);

G_END_DECLS
