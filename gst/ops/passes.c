/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a filter as a chain of general passes, through planes of floats.
 *
 * A wide Gaussian is shrunk under a tent, blurred, and expanded again. A wide
 * box is a running sum. Neither costs more as it grows. */

#include "filter-private.h"

#include "maths/taps.h"

#include <math.h>

/* From here on a running sum beats the tuned kernel. */
#define LONG_BOX 48
/* Coarser grids would leave a GPU too few work-items. */
#define MAX_FACTOR 32
#define GROUP_SIZE 128
#define STEPS_PER_CPU_ITEM 512

typedef struct {
  cl_mem buffer;
  JobView view;
} Surface;

typedef struct {
  gint low, high;
} Range;

typedef struct {
  const GstOclPlaneRun *run;
  gint result;
  /* The next pass's input, and the part of its output to write: in pixels of
   * `layer` while passes run along one, else in samples. */
  Surface from;
  Range window[2];
  const GstOclLayer *layer;
  /* The scratch plane that `from` does not lie in. */
  gint spare;
} Chain;

/* The factor by which a Gaussian may be shrunk; 1 if it may not. */
static gint
coarse_factor (
    const GstOclPlaneFilter *filter, const GstOclStencil *stencil, gint axis)
{
  /* Errors grow with the square of the factor. */
  gdouble factor =
      stencil->reach[axis].wide_sigma / 2 / sqrt (fmax (filter->leverage, 1));

  return stencil->needs_precision ? 1 : (gint) CLAMP (factor, 1, MAX_FACTOR);
}

/* Subsampling changes a box's two outer taps at each end. */
static gboolean
is_long_box (const GstOclStencil *stencil, gint axis)
{
  const GstOclNumbers *taps = stencil->axes[axis];

  if (stencil->needs_precision || taps->width < LONG_BOX)
    return FALSE;
  for (gint i = 3; i < taps->width - 2; i++)
    if (fabs (taps->values[i] - taps->values[2]) >
        1e-12 * fabs (taps->values[2]))
      return FALSE;
  return TRUE;
}

static gboolean
has_shortcut (const GstOclPlaneFilter *filter, gint result, gint axis)
{
  for (gint layer = 0; layer < filter->plane->n_layers; layer++) {
    const GstOclStencil *stencil = &filter->stencils[result][layer];

    if (!stencil->dense &&
        (coarse_factor (filter, stencil, axis) > 1 ||
            is_long_box (stencil, axis)))
      return TRUE;
  }
  return FALSE;
}

gboolean
gst_ocl_passes_are_cheaper (const GstOclPlaneFilter *filter)
{
  return has_shortcut (filter, 0, GST_OCL_X) ||
      has_shortcut (filter, 0, GST_OCL_Y);
}

GstOclKernel *
gst_ocl_passes_kernel (const GstOclPlaneRun *run, const GstOclLayer *layer)
{
  g_autoptr (GString) options = gst_ocl_plane_options (run, 1);

  gst_ocl_options_add (options, "ACROSS", layer != NULL);
  gst_ocl_options_add_layer (
      options, layer ? layer : run->filter->plane->layers);
  return gst_ocl_context_get_kernel (run->work->context, &gst_ocl_passes_source,
      options->str, run->work->device->is_cpu ? 1 : GROUP_SIZE);
}

/* A plane of floats that holds the rows of the window. */
static Surface
reserve (const Chain *chain, gint scratch, gint width)
{
  const GstOclLayer *layer =
      chain->layer ? chain->layer : chain->run->filter->plane->layers;
  Range rows = chain->window[GST_OCL_Y];
  gint stride =
      GST_ROUND_UP_16 ((width + 1) * layer->step) * (gint) sizeof (gfloat);

  return (Surface){
    gst_ocl_scratch_reserve (&chain->run->scratch[scratch], chain->run->work,
        (gsize) stride * (rows.high - rows.low)),
    { -(JobOffset) rows.low * stride, stride, width, rows.high, TRUE },
  };
}

static Surface
reserve_spare (Chain *chain, gint width)
{
  Surface surface = reserve (chain, chain->spare, width);

  chain->spare ^= GST_OCL_SCRATCH_PING ^ GST_OCL_SCRATCH_PONG;
  return surface;
}

static FilterJob
start_job (const Chain *chain, gint pass)
{
  FilterJob job = chain->run->job;

  job.pass = pass;
  job.factor = job.taps_x = job.taps_y = job.taps_t = 1;
  if (chain->from.view.is_float)
    job.slot_size = 0;
  return job;
}

/* Runs a pass, whose output becomes the chain's input. */
static void
launch (Chain *chain, FilterJob *job, cl_mem table, cl_mem extra, Surface to)
{
  const GstOclPlaneRun *run = chain->run;
  cl_mem buffers[] = { chain->from.buffer, to.buffer,
    to.view.is_float ? NULL : run->centre, table, extra,
    to.view.is_float ? NULL
                     : run->scratch[GST_OCL_SCRATCH_FIRST_RESULT].buffer };
  gint unit[] = { chain->layer ? 1 : gst_ocl_filter_vector_lanes (run->work),
    1 };
  gint steps[2];

  if (job->pass == PASS_SLIDE)
    unit[chain->layer ? GST_OCL_X : GST_OCL_Y] = SLIDE_BLOCK;
  for (gint axis = 0; axis < 2; axis++)
    steps[axis] = gst_ocl_ceil_div (
        chain->window[axis].high - chain->window[axis].low, unit[axis]);

  job->src = chain->from.view;
  job->dst = to.view;
  job->left = chain->window[GST_OCL_X].low;
  job->right = chain->window[GST_OCL_X].high;
  job->top = chain->window[GST_OCL_Y].low;
  job->bottom = chain->window[GST_OCL_Y].high;
  job->span =
      run->work->device->is_cpu ? MIN (steps[0], STEPS_PER_CPU_ITEM) : 1;
  gst_ocl_batch_launch (run->work->batch,
      gst_ocl_passes_kernel (run, chain->layer), buffers, job,
      gst_ocl_ceil_div (steps[0], job->span), steps[1]);
  chain->from = to;
}

static void
sum (Chain *chain, FilterJob *job, const GArray *taps, Surface to)
{
  const GstOclPlaneRun *run = chain->run;
  gboolean is_precise = run->filter->stencils[0][0].needs_precision ||
      (run->layout->depth > 10 &&
          job->taps_x * job->taps_y * job->taps_t > 256);
  g_autoptr (GArray) table = gst_ocl_taps_to_floats (taps, is_precise);

  job->remainders = is_precise ? (gint) taps->len : 0;
  launch (
      chain, job, gst_ocl_tables_get (run->tables, run->work, table), NULL, to);
}

/* The filter's own taps: all of a dense one's, or those along `axis`. */
static void
sum_filter (Chain *chain, gint axis, Surface to)
{
  const GstOclPlaneFilter *filter = chain->run->filter;
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (gdouble));
  FilterJob job = start_job (chain, PASS_SUM);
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

  job.tap_x = span[0].first * filter->plane->layers[0].step;
  job.tap_y = span[1].first;
  job.taps_x = span[0].count;
  job.taps_y = span[1].count;
  job.taps_t = span[2].count;
  sum (chain, &job, taps, to);
}

static gint
chain_axis (const Chain *chain)
{
  return chain->layer ? GST_OCL_X : GST_OCL_Y;
}

static FilterJob
start_line_job (const Chain *chain, gint pass, gint first, gint count)
{
  FilterJob job = start_job (chain, pass);

  *(chain->layer ? &job.tap_x : &job.tap_y) = first;
  *(chain->layer ? &job.taps_x : &job.taps_y) = count;
  return job;
}

/* Output n sums `line` from input `first` + n * `factor` on. */
static void
sum_line (Chain *chain, const GstOclNumbers *line, gint first, gint factor,
    Surface to)
{
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (gdouble));
  gint copies = chain->layer ? 1 : chain->run->filter->plane->n_layers;
  FilterJob job = start_line_job (chain, PASS_SUM, first, line->width);

  for (gint i = 0; i < line->width * copies; i++)
    g_array_append_val (taps, line->values[i / copies]);
  job.factor = factor;
  sum (chain, &job, taps, to);
}

/* Sets the window to `count` coarse samples, and finds room for them. */
static Surface
reserve_coarse (Chain *chain, gint scratch, gint count)
{
  chain->window[chain_axis (chain)] = (Range){ 0, count };
  return reserve (
      chain, scratch, chain->layer ? count : chain->from.view.width);
}

static void
slide (Chain *chain, const GstOclStencil *stencil, Surface to)
{
  gint axis = chain_axis (chain), first = stencil->reach[axis].first;
  const GstOclNumbers *taps = stencil->axes[axis];
  FilterJob job = start_line_job (chain, PASS_SLIDE, first, taps->width);
  Range window = chain->window[axis];
  g_autoptr (GstOclNumbers) ones = gst_ocl_numbers_new (SLIDE_BLOCK, 1, 1);
  Chain blocks = *chain;

  for (gint i = 0; i < SLIDE_BLOCK; i++)
    ones->values[i] = 1;
  sum_line (&blocks, ones, window.low + first, SLIDE_BLOCK,
      reserve_coarse (&blocks, GST_OCL_SCRATCH_COARSE_PING,
          (window.high - window.low - 1) / SLIDE_BLOCK +
              taps->width / SLIDE_BLOCK));

  job.extra = blocks.from.view;
  job.plateau = (gfloat) taps->values[2];
  for (gint i = 0; i < 4; i++)
    job.ends[i] = (gfloat) (taps->values[i < 2 ? i : taps->width - 4 + i] -
        taps->values[2]);
  launch (chain, &job, NULL, blocks.from.buffer, to);
}

/* How to get back from a coarse grid. */
typedef struct {
  gint factor;
  gdouble phase;
  Range window;
} Coarse;

static GstOclNumbers *
make_tent (gint factor)
{
  GstOclNumbers *tent = gst_ocl_numbers_new (2 * factor - 1, 1, 1);

  for (gint i = 0; i < tent->width; i++)
    tent->values[i] = MIN (i + 1, tent->width - i);
  gst_ocl_taps_normalize (tent);
  return tent;
}

/* The grid is tied to the picture, so that any window gives the same values. */
static Coarse
shrink_and_blur (Chain *chain, const GstOclReach *reach, gint factor)
{
  Range window = chain->window[chain_axis (chain)];
  gint low = (gint) floor ((window.low + reach->centre) / factor) - 1;
  gint count = (gint) floor ((window.high + reach->centre) / factor) + 3 - low;
  /* The tent and the B-spline have blurred some already. */
  gdouble f2 = (gdouble) factor * factor;
  gdouble sigma =
      sqrt (reach->wide_sigma * reach->wide_sigma - (f2 - 1) / 6 - f2 / 4) /
      factor;
  gint radius = (gint) ceil (3 * sigma), first;
  g_autoptr (GstOclNumbers) tent = make_tent (factor);
  g_autoptr (GstOclNumbers) bell =
      gst_ocl_taps_gaussian (sigma, 0, radius, &first);

  sum_line (chain, tent, (low + first) * factor - (factor - 1), factor,
      reserve_coarse (chain, GST_OCL_SCRATCH_COARSE_PING, count + 2 * radius));
  sum_line (chain, bell, 0, 1,
      reserve_coarse (chain,
          chain->layer ? GST_OCL_SCRATCH_COARSE_PONG : chain->spare, count));
  return (Coarse){ factor, reach->centre - low * factor, window };
}

static void
expand (Chain *chain, Coarse coarse, Surface to)
{
  FilterJob job = start_job (chain, PASS_EXPAND);

  job.factor = coarse.factor;
  job.phase = (gfloat) coarse.phase;
  chain->window[chain_axis (chain)] = coarse.window;
  launch (chain, &job, NULL, NULL, to);
}

static Surface
layer_of (Surface plane, const GstOclLayer *layer)
{
  plane.view.offset += layer->first * (JobOffset) sizeof (gfloat);
  /* Only YUY2's chroma has a gap, and it has half the pixels. */
  plane.view.width =
      gst_ocl_ceil_div (plane.view.width, layer->lanes > 1 ? layer->gap : 1);
  return plane;
}

static void
filter_layers_across (Chain *chain, Surface to)
{
  const GstOclPlaneFilter *filter = chain->run->filter;

  for (gint i = 0; i < filter->plane->n_layers; i++) {
    const GstOclStencil *stencil = &filter->stencils[chain->result][i];
    const GstOclLayer *layer = &filter->plane->layers[i];
    gint factor = coarse_factor (filter, stencil, GST_OCL_X);
    Surface layer_to = layer_of (to, layer);
    Chain across = *chain;
    Range *columns = &across.window[GST_OCL_X];

    across.layer = layer;
    across.from = layer_of (chain->from, layer);
    *columns = (Range){ columns->low / layer->step,
      gst_ocl_ceil_div (columns->high, layer->step) };
    if (factor > 1)
      expand (&across,
          shrink_and_blur (&across, &stencil->reach[GST_OCL_X], factor),
          layer_to);
    else if (is_long_box (stencil, GST_OCL_X))
      slide (&across, stencil, layer_to);
    else
      sum_line (&across, stencil->axes[GST_OCL_X],
          stencil->reach[GST_OCL_X].first, 1, layer_to);
  }
  chain->from = to;
}

/* The input samples of a row that the output's window draws on. */
static Range
source_columns (const GstOclPlaneRun *run)
{
  const GstOclPlane *plane = run->filter->plane;
  GstOclSpan span = gst_ocl_plane_filter_span (run->filter, GST_OCL_X);
  gint step = plane->layers[0].step;
  gint samples = gst_ocl_ceil_div (run->job.src.width * step, plane->period) *
      plane->period;
  /* Padded taps and a coarse grid reach further than the kernel does. */
  gint margin = SLIDE_BLOCK + MIN (span.count / 2, 6 * MAX_FACTOR);
  gint low = run->job.left + (span.first - margin) * step;
  gint high = run->job.right + (span.first + span.count + margin) * step;

  if (run->job.border == BORDER_WRAP && (low < 0 || high > samples))
    return (Range){ 0, samples };
  return (Range){ MAX (MIN (low, 2 * samples - high), 0) / 16 * 16,
    MIN (MAX (high, -low), samples) };
}

static void
filter_separably (Chain *chain, Surface to)
{
  const GstOclPlaneRun *run = chain->run;
  const GstOclPlaneFilter *filter = run->filter;
  const GstOclStencil *stencil = &filter->stencils[chain->result][0];
  const GstOclNumbers *time = stencil->axes[GST_OCL_T];
  gint factor = coarse_factor (filter, stencil, GST_OCL_Y);
  gint width = run->job.src.width;
  Range columns = chain->window[GST_OCL_X], rows = chain->window[GST_OCL_Y];
  Coarse coarse = { 1, 0, rows };

  chain->window[GST_OCL_X] = source_columns (run);
  if (time->width > 1 || time->values[0] != 1) {
    chain->window[GST_OCL_Y] = (Range){ 0, run->job.src.height };
    sum_filter (chain, GST_OCL_T, reserve_spare (chain, width));
    chain->window[GST_OCL_Y] = rows;
  }

  if (factor > 1) {
    coarse = shrink_and_blur (chain, &stencil->reach[GST_OCL_Y], factor);
    chain->spare ^= GST_OCL_SCRATCH_PING ^ GST_OCL_SCRATCH_PONG;
  } else if (is_long_box (stencil, GST_OCL_Y)) {
    slide (chain, stencil, reserve_spare (chain, width));
  } else {
    sum_filter (chain, GST_OCL_Y, reserve_spare (chain, width));
  }

  chain->window[GST_OCL_X] = columns;
  width = run->job.dst.width;
  if (has_shortcut (filter, chain->result, GST_OCL_X))
    filter_layers_across (chain, reserve_spare (chain, width));
  else
    sum_filter (
        chain, GST_OCL_X, factor > 1 ? reserve_spare (chain, width) : to);

  if (factor > 1) {
    expand (chain, coarse, to);
  } else if (chain->from.buffer != to.buffer) {
    g_autoptr (GstOclNumbers) one = gst_ocl_taps_box (1);

    sum_line (chain, one, 0, 1, to);
  }
}

void
gst_ocl_passes_run (const GstOclPlaneRun *given)
{
  GstOclPlaneRun run = *given;

  for (gint result = run.filter->results - 1; result >= 0; result--) {
    Chain chain = { &run, result, { run.src, run.job.src },
      { { run.job.left, run.job.right }, { run.job.top, run.job.bottom } },
      NULL, GST_OCL_SCRATCH_PING };
    Surface to = { run.dst, run.job.dst };

    if (result > 0) {
      to = reserve (&chain, GST_OCL_SCRATCH_FIRST_RESULT, run.job.dst.width);
      run.job.first = to.view;
    }
    if (run.filter->stencils[0][0].dense)
      sum_filter (&chain, 0, to);
    else
      filter_separably (&chain, to);
  }
}
