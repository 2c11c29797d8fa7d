/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Device buffers that an operation keeps from frame to frame. They may be
 * rewritten at any time, since the queue runs in order. Zero each to start. */

#pragma once

#include "work.h"

G_BEGIN_DECLS

typedef struct {
  cl_mem buffer;
  gsize size;
} GstOclScratch;

/* Grows it if need be, which loses its contents. */
cl_mem gst_ocl_scratch_reserve (
    GstOclScratch *scratch, GstOclWork *work, gsize size);
void gst_ocl_scratch_clear (GstOclScratch *scratch);

/* Small read-only tables, uploaded only when their contents are new. */
typedef struct {
  GSList *tables;
  guint64 frame;
} GstOclTables;

/* Tables that the frames from here on do not ask for may be replaced. */
void gst_ocl_tables_next_frame (GstOclTables *tables);
cl_mem gst_ocl_tables_get (
    GstOclTables *tables, GstOclWork *work, GArray *contents);
void gst_ocl_tables_clear (GstOclTables *tables);

G_END_DECLS
