/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a GstOclFilter on frames. */

#pragma once

#include "history.h"
#include "maths/filter.h"

G_BEGIN_DECLS

/* It suits one context and one format. */
typedef struct _GstOclFilterOp GstOclFilterOp;

typedef struct {
  GstOclFilter *filter;
  GstOclFrame in, out;
  /* For a temporal kernel: where the frames are, and the number of `in`. */
  const GstOclHistory *history;
  gint64 number;
  /* GstOclRects within the output, or NULL to filter everywhere. */
  const GArray *regions;
} GstOclFilterTask;

GstOclFilterOp *gst_ocl_filter_op_new (void);
void gst_ocl_filter_op_free (GstOclFilterOp *op);
void gst_ocl_filter_op_run (
    GstOclFilterOp *op, GstOclWork *work, const GstOclFilterTask *task);

G_END_DECLS
