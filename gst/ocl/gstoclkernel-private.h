/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "gstocl-private.h"

typedef enum {
  KERNEL_UNASKED,
  KERNEL_QUEUED,
  KERNEL_BUILDING,
  KERNEL_DONE
} KernelState;

struct _GstOclKernel {
  GstOclKernelCache *cache;
  const GstOclKernelSource *source;
  gchar *options;
  /* Whether it was asked for with frames flowing through a GPU. */
  gboolean builds_aside;

  /* The rest belongs to the builder until the state is KERNEL_DONE. */
  KernelState state;
  size_t group_size;
  cl_kernel handle;
  GError *error;
};

struct _GstOclKernelCache {
  GstOclRuntime *runtime;
  GThreadPool *builders;

  GMutex lock;
  GCond built;
  GHashTable *variants;
  /* Builds that run, or that wait for a builder. */
  guint unfinished;

  GMutex aside_lock;
  cl_context aside;
};

/* Sets the kernel's handle and group size, or its error. */
void gst_ocl_kernel_build (GstOclKernel *kernel);
