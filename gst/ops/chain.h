/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* General passes, each of which reads what the last one wrote. */

#pragma once

#include "filter-private.h"

G_BEGIN_DECLS

typedef struct {
  cl_mem buffer;
  JobView view;
} GstOclSurface;

typedef struct {
  gint low, high;
} GstOclRange;

/* Passes across the rows, gathered for one launch. */
typedef struct {
  const GstOclLayer *layer;
  cl_mem src;
  RowsJob job;
  GArray *taps;
  gsize scratch_size;
} GstOclRows;

typedef struct {
  const GstOclPlaneRun *run;
  /* Which of a magnitude's two results it makes, and where the other is. */
  gint result;
  GstOclSurface first_result;
  /* The next pass's input, and the part of its output to write: in a layer's
   * pixels while passes run across it, else in samples. */
  GstOclSurface from;
  GstOclRange window[2];
  /* NULL while passes run down the plane. */
  GstOclRows *rows;
} GstOclChain;

static inline gint
gst_ocl_chain_axis (const GstOclChain *chain)
{
  return chain->rows ? GST_OCL_X : GST_OCL_Y;
}

/* A plane of floats for the window's rows, in one of the run's scratch buffers.
 * Passes across the rows have one for all their planes. */
GstOclSurface gst_ocl_chain_reserve (
    GstOclChain *chain, gint scratch, gint width);
/* The same in one that holds neither the input nor a coarse grid. */
GstOclSurface gst_ocl_chain_reserve_spare (GstOclChain *chain, gint width);

/* Each of these runs a pass, whose output becomes the chain's input. Tables are
 * arrays of doubles. */

/* `table` lists the taps of `span`, by frame, row and column. */
void gst_ocl_chain_sum (GstOclChain *chain, const GstOclSpan span[3],
    const GArray *table, gboolean is_precise, GstOclSurface to);
/* Leave the pass's views, window and border out. `table` may be NULL. */
void gst_ocl_chain_line (GstOclChain *chain, LinePass pass, const GArray *table,
    GstOclSurface blocks, GstOclSurface to);
/* Output n sums `taps` from input `first` + n * `factor` on. */
void gst_ocl_chain_sum_line (GstOclChain *chain, gint kind,
    const GstOclNumbers *taps, gint first, gint factor, GstOclSurface to);

/* A chain across one layer of the floats that `chain` has made. Its passes run
 * when it is ended, and only the last may write outside its own planes. */
GstOclChain gst_ocl_chain_begin_rows (
    const GstOclChain *chain, const GstOclLayer *layer, GstOclRows *rows);
void gst_ocl_chain_end_rows (GstOclChain *across);
GstOclSurface gst_ocl_surface_layer (
    GstOclSurface plane, const GstOclLayer *layer);
GstOclRange gst_ocl_range_in_pixels (
    GstOclRange samples, const GstOclLayer *layer);

/* The part of a line of `size` that stands for `wanted`, border included. */
GstOclRange gst_ocl_range_fold (GstOclRange wanted, gint size, gint border);

G_END_DECLS
