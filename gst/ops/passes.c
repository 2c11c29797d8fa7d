/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a filter into a chain of general passes. */

#include "shortcuts.h"

/* A float sum of more deep samples could drift by half a code. */
static constexpr gint LONGEST_DEEP_SUM = 256;

static gboolean
has_shortcut (const GstOclPlaneRun *run, gint result, gint axis)
{
  for (gint layer = 0; layer < run->filter->plane->n_layers; layer++) {
    const GstOclStencil *stencil = &run->filter->stencils[result][layer];

    if (!stencil->dense &&
        (gst_ocl_coarse_factor (run->filter, stencil, axis) > 1 ||
            gst_ocl_is_long_box (run->work, stencil, axis)))
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_ocl_passes_are_cheaper (const GstOclPlaneRun *run)
{
  return has_shortcut (run, 0, GST_OCL_X) || has_shortcut (run, 0, GST_OCL_Y);
}

/* The filter's own taps: all of a dense one's, or those along `axis`. */
static void
sum_filter (GstOclChain *chain, gint axis, GstOclSurface to)
{
  const GstOclPlaneFilter *filter = chain->run->filter;
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (gdouble));
  gboolean needs_precision = filter->stencils[0][0].needs_precision;
  GstOclSpan span[3];

  for (gint a = 0; a < 3; a++)
    span[a] = a == axis || filter->stencils[0][0].dense
        ? gst_ocl_plane_filter_span (filter, a)
        : (GstOclSpan){ 0, 1 };
  for (gint t = 0; t < span[2].count; t++)
    for (gint y = 0; y < span[1].count; y++)
      for (gint x = 0; x < span[0].count; x++)
        gst_ocl_plane_filter_append (filter, taps, chain->result, axis,
            (gint[]){ span[0].first + x, span[1].first + y, t });

  if (axis == GST_OCL_Y && !needs_precision) {
    gst_ocl_chain_line (chain,
        (LinePass){ PASS_LINE, .first = span[axis].first,
            .count = span[axis].count, .factor = 1 },
        taps, (GstOclSurface){}, to);
    return;
  }
  needs_precision |= chain->run->layout->depth > 10 &&
      span[0].count * span[1].count * span[2].count > LONGEST_DEEP_SUM;
  gst_ocl_chain_sum (chain, span, taps, needs_precision, to);
}

/* Turns the chain's floats into the output. */
static void
finish (GstOclChain *chain, GstOclSurface to)
{
  static const GstOclSpan one_tap[] = { { 0, 1 }, { 0, 1 }, { 0, 1 } };
  g_autoptr (GArray) ones = g_array_new (FALSE, FALSE, sizeof (gdouble));

  g_array_append_vals (
      ones, (gdouble[]){ 1, 1 }, chain->run->filter->plane->n_layers);
  gst_ocl_chain_sum (chain, one_tap, ones, FALSE, to);
}

static void
filter_layer_across (
    GstOclChain *across, const GstOclStencil *stencil, GstOclSurface to)
{
  const GstOclPlaneRun *run = across->run;
  const GstOclReach *reach = &stencil->reach[GST_OCL_X];
  gint factor = gst_ocl_coarse_factor (run->filter, stencil, GST_OCL_X);

  if (factor > 1) {
    GstOclCoarse coarse = gst_ocl_chain_shrink (across, reach, factor);

    across->window[GST_OCL_X] = coarse.blurred;
    gst_ocl_chain_blur (across, &coarse, PASS_LINE);
    gst_ocl_chain_expand (across, &coarse, to);
  } else if (gst_ocl_is_long_box (run->work, stencil, GST_OCL_X)) {
    gst_ocl_chain_slide (across, stencil, to);
  } else {
    gst_ocl_chain_sum_line (
        across, PASS_LINE, stencil->axes[GST_OCL_X], reach->first, 1, to);
  }
}

/* Makes `columns` of the output from the window. The same launch first does the
 * blur down a coarse grid, if one is `unblurred`. */
static void
filter_across (
    GstOclChain *chain, const GstOclCoarse *unblurred, GstOclRange columns)
{
  const GstOclPlaneFilter *filter = chain->run->filter;
  GstOclSurface to =
      gst_ocl_chain_reserve_spare (chain, chain->run->job.dst.width);

  for (gint i = 0; i < filter->plane->n_layers; i++) {
    const GstOclLayer *layer = &filter->plane->layers[i];
    GstOclRows rows;
    GstOclChain across = gst_ocl_chain_begin_rows (chain, layer, &rows);

    if (unblurred)
      gst_ocl_chain_blur (&across, unblurred, PASS_COLUMN);
    across.window[GST_OCL_X] = gst_ocl_range_in_pixels (columns, layer);
    filter_layer_across (&across, &filter->stencils[chain->result][i],
        gst_ocl_surface_layer (to, layer));
    gst_ocl_chain_end_rows (&across);
  }
  chain->from = to;
  chain->window[GST_OCL_X] = columns;
}

/* The input samples of a row that the output's window draws on. */
static GstOclRange
source_columns (const GstOclPlaneRun *run)
{
  const GstOclPlane *plane = run->filter->plane;
  GstOclSpan span = gst_ocl_plane_filter_span (run->filter, GST_OCL_X);
  gint step = plane->layers[0].step;
  gint samples = gst_ocl_ceil_div (run->job.src.width * step, plane->period) *
      plane->period;
  /* Padded taps and a coarse grid reach further than the kernel does. */
  gint margin = SUM_BLOCK + MIN (span.count / 2, 6 * GST_OCL_MAX_COARSE_FACTOR);
  GstOclRange columns = gst_ocl_range_fold (
      (GstOclRange){ run->job.left + (span.first - margin) * step,
          run->job.right + (span.first + span.count + margin) * step },
      samples, run->job.border);

  columns.low = GST_ROUND_DOWN_16 (columns.low);
  return columns;
}

static void
filter_in_time (GstOclChain *chain)
{
  const JobView *src = &chain->run->job.src;
  const GstOclNumbers *taps =
      chain->run->filter->stencils[0][0].axes[GST_OCL_T];
  GstOclRange rows = chain->window[GST_OCL_Y];

  if (taps->width == 1 && taps->values[0] == 1)
    return;
  chain->window[GST_OCL_Y] = (GstOclRange){ 0, src->height };
  sum_filter (
      chain, GST_OCL_T, gst_ocl_chain_reserve_spare (chain, src->width));
  chain->window[GST_OCL_Y] = rows;
}

/* In time, then down, then across. A coarse grid is expanded only at the end,
 * which leaves few rows to filter across. */
static void
filter_separably (GstOclChain *chain, GstOclSurface to)
{
  const GstOclPlaneRun *run = chain->run;
  const GstOclStencil *stencil = &run->filter->stencils[chain->result][0];
  gint factor = gst_ocl_coarse_factor (run->filter, stencil, GST_OCL_Y);
  gboolean goes_across = has_shortcut (run, chain->result, GST_OCL_X);
  /* A launch costs a GPU more than the vectors save. */
  gboolean blurs_later =
      factor > 1 && goes_across && !run->work->device->is_cpu;
  GstOclRange columns = chain->window[GST_OCL_X];
  GstOclCoarse coarse = {};

  chain->window[GST_OCL_X] = source_columns (run);
  filter_in_time (chain);

  if (factor > 1) {
    coarse = gst_ocl_chain_shrink (chain, &stencil->reach[GST_OCL_Y], factor);
    chain->window[GST_OCL_Y] = coarse.blurred;
    if (!blurs_later)
      gst_ocl_chain_blur (chain, &coarse, PASS_LINE);
  } else {
    GstOclSurface down =
        gst_ocl_chain_reserve_spare (chain, run->job.src.width);

    if (gst_ocl_is_long_box (run->work, stencil, GST_OCL_Y))
      gst_ocl_chain_slide (chain, stencil, down);
    else
      sum_filter (chain, GST_OCL_Y, down);
  }

  if (goes_across) {
    filter_across (chain, blurs_later ? &coarse : NULL, columns);
  } else {
    chain->window[GST_OCL_X] = columns;
    sum_filter (chain, GST_OCL_X,
        factor > 1 ? gst_ocl_chain_reserve_spare (chain, run->job.dst.width)
                   : to);
  }

  if (factor > 1)
    gst_ocl_chain_expand (chain, &coarse, to);
  else if (goes_across)
    finish (chain, to);
}

void
gst_ocl_passes_run (const GstOclPlaneRun *run)
{
  const FilterJob *job = &run->job;
  GstOclSurface first_result = {};

  for (gint result = run->filter->results - 1; result >= 0; result--) {
    GstOclChain chain = { run, result, first_result, { run->src, job->src },
      { { job->left, job->right }, { job->top, job->bottom } }, NULL };
    GstOclSurface to = { run->dst, job->dst };

    if (result > 0)
      to = first_result = gst_ocl_chain_reserve (
          &chain, GST_OCL_SCRATCH_FIRST_RESULT, job->dst.width);
    if (run->filter->stencils[0][0].dense)
      sum_filter (&chain, GST_OCL_X, to);
    else
      filter_separably (&chain, to);
  }
}
