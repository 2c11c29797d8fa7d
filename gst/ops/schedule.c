/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sizes the tuned filters' loops and tiles for a device. The names of the
 * build options are explained in dense.cl and separable.cl. */

#include "filter-private.h"

static constexpr gint MAX_FUSED_TAPS = 144;
static constexpr gint GPU_GROUP_SIZE = 128;

/* What a schedule starts from. */
typedef struct {
  const GstOclPlaneRun *run;
  GstOclSchedule *schedule;
  GString *options;
  GArray *taps;
  gboolean is_cpu;
  gint lanes, step, results;
  /* How many vectors a work-item can sum in registers, and a tile can hold. */
  gint block, tile_vectors;
} Draft;

static void
define (Draft *draft, const gchar *name, gint value)
{
  gst_ocl_options_add (draft->options, name, value);
}

static gint
round_up (gint n, gint multiple)
{
  return gst_ocl_ceil_div (n, multiple) * multiple;
}

/* The size of the fewest equal parts, each a `multiple` and at most `most`. */
static gint
even_part (gint count, gint most, gint multiple)
{
  gint parts = gst_ocl_ceil_div (count, most);

  g_assert (parts > 0);
  return round_up (gst_ocl_ceil_div (count, parts), multiple);
}

/* How many vectors more than its outputs a row of a tile needs. */
static gint
define_skew (Draft *draft, gint taps)
{
  gint first = draft->schedule->span[GST_OCL_X].first * draft->step;
  gint skew = draft->is_cpu ? 0 : first - gst_ocl_floor_div (first, 4) * 4;

  define (draft, "SKEW", skew);
  return gst_ocl_ceil_div (skew + (taps - 1) * draft->step, draft->lanes);
}

/* The rows that a work-item loads at once, so that few of a group sit idle. */
static gint
choose_strip (gint columns, gint rows, gint group_size)
{
  gint best = 1, least = G_MAXINT;

  for (gint strip = 4; strip <= 18; strip++) {
    gint items = columns * gst_ocl_ceil_div (rows, strip);
    gint cost = gst_ocl_ceil_div (items, group_size) * (strip + 3);

    if (cost < least) {
      best = strip;
      least = cost;
    }
  }
  return best;
}

static void
list_chunks (Draft *draft, const gint chunk[2])
{
  const GstOclSpan *span = draft->schedule->span;

  for (gint t = 0; t < span[2].count; t++)
    for (gint y = 0; y < span[1].count; y += chunk[1])
      for (gint x = 0; x < span[0].count; x += chunk[0])
        for (gint result = 0; result < draft->results; result++)
          for (gint i = 0; i < chunk[0] * chunk[1]; i++)
            gst_ocl_plane_filter_append (draft->run->filter, draft->taps,
                result, 0,
                (gint[]){ span[0].first + x + i / chunk[1],
                    span[1].first + y + i % chunk[1], t });
}

/* How many columns of taps to unroll. A GPU's loop must advance by whole
 * vectors. */
static gint
choose_unroll (const Draft *draft)
{
  const GstOclSpan *span = draft->schedule->span;

  if (span[0].count * span[1].count * draft->results <=
          (draft->is_cpu ? 9 : 81) &&
      MAX (span[0].count, span[1].count) <= 16)
    return span[0].count;
  if (draft->is_cpu || draft->step % 4 == 0)
    return 1;
  return draft->step % 2 == 0 ? 2 : 4;
}

static const GstOclKernelSource *
draft_dense (Draft *draft)
{
  GstOclSchedule *schedule = draft->schedule;
  GstOclSpan *span = schedule->span;
  gint group_size = (gint) schedule->group_size;
  /* A CPU's tile should stay in its first cache. */
  gboolean is_short = span[1].count <= 8;
  gint columns = !draft->is_cpu ? 32 : is_short ? 24 : 16;
  gint bands = !draft->is_cpu ? group_size / columns
      : is_short              ? 1
                              : 32 / draft->block;
  gint unroll = choose_unroll (draft);
  /* Taps a vector apart share no reads along a row, so more rows must, as far
   * as the unrolled loop fits the instruction cache. */
  gboolean is_tall = !draft->is_cpu && draft->step == 4 &&
      draft->results == 1 && unroll * span[1].count <= 25;
  gint block = is_tall ? 12 : draft->block;
  /* A float sum of more than 256 deep samples could drift by half a code. */
  gboolean is_deep = draft->run->layout->depth > 10;
  gint tallest = unroll == 1 && !is_deep && !draft->is_cpu ? 32 : 16;
  gint chunk[] = {
    even_part (span[0].count, draft->step == 1 && !is_deep ? 32 : 16, unroll), 0
  };
  gint width = columns + define_skew (draft, chunk[0]), strip;

  for (;;) {
    gint height;

    chunk[1] = even_part (span[1].count, tallest, 1);
    height = bands * block + chunk[1] - 1;
    strip = choose_strip (width, height, group_size);
    if (width * round_up (height, strip) <= draft->tile_vectors)
      break;
    if (block == 1)
      return NULL;
    *(chunk[1] > 2 * block ? &tallest : &block) /= 2;
  }

  span[0].count = round_up (span[0].count, unroll);
  span[1].count = round_up (span[1].count, chunk[1]);
  schedule->tile[0] = columns * draft->lanes;
  schedule->tile[1] = bands * block;

  list_chunks (draft, chunk);

  define (draft, "CHUNK_X", chunk[0]);
  define (draft, "CHUNK_Y", chunk[1]);
  define (draft, "COLUMNS", columns);
  define (draft, "BANDS", bands);
  define (draft, "BLOCK", block);
  define (draft, "STRIP", strip);
  define (draft, "UNROLL_X", unroll);
  define (draft, "CHUNKED",
      span[0].count > chunk[0] || span[1].count > chunk[1] ||
          span[2].count > 1);
  return &gst_ocl_dense_source;
}

static void
list_axes (Draft *draft)
{
  const GstOclPlaneFilter *filter = draft->run->filter;
  const GstOclSpan *span = draft->schedule->span;

  for (gint result = 0; result < draft->results; result++) {
    for (gint x = 0; x < span[0].count; x++)
      gst_ocl_plane_filter_append (filter, draft->taps, result, GST_OCL_X,
          (gint[]){ span[0].first + x, 0, 0 });

    for (gint t = 0; t < span[2].count; t++) {
      guint start = draft->taps->len;
      gdouble weight = gst_ocl_plane_filter_tap (
          filter, 0, 0, GST_OCL_T, (gint[]){ 0, 0, t });

      for (gint y = 0; y < span[1].count; y++)
        gst_ocl_plane_filter_append (filter, draft->taps, result, GST_OCL_Y,
            (gint[]){ 0, span[1].first + y, 0 });
      for (guint i = start; i < draft->taps->len; i++)
        g_array_index (draft->taps, gdouble, i) *= weight;
    }
  }
}

/* Long kernels share variants, so that an animated sigma needs fewer. */
static void
pad_to_class (GstOclSpan *span)
{
  gint count = span->count <= 17 ? span->count : span->count | 3;

  span->first -= (count - span->count) / 2;
  span->count = count;
}

static const GstOclKernelSource *
draft_separable (Draft *draft)
{
  GstOclSchedule *schedule = draft->schedule;
  GstOclSpan *span = schedule->span;
  gint block = draft->is_cpu ? draft->block : 4;
  gint rows, columns, halo, unroll[2];

  if (MAX (span[0].count, span[1].count) > MAX_FUSED_TAPS)
    return NULL;
  for (gint axis = 0; axis < 2; axis++)
    pad_to_class (&span[axis]);
  unroll[0] = span[0].count <= 67 ? span[0].count : 16;
  unroll[1] = even_part (span[1].count, draft->is_cpu ? 17 : 35, 1);
  for (gint axis = 0; axis < 2; axis++)
    span[axis].count = round_up (span[axis].count, unroll[axis]);

  halo = define_skew (draft, span[0].count);
  if (draft->is_cpu) {
    columns = (span[0].count > 17 ? 128 : 64) + halo;
    rows = draft->block;
  } else {
    columns = round_up (3 * halo + block, (gint) schedule->group_size);
    rows = span[1].count > 17 ? 16 : span[1].count > 7 ? 12 : 8;
    /* The tile's rows are padded by up to 32 vectors. */
    while (rows > 0 &&
        draft->results * rows * (round_up (columns, 32) + 8) >
            draft->tile_vectors)
      rows /= 2;
  }
  if (rows == 0)
    return NULL;

  schedule->tile[0] = (columns - halo) / block * block * draft->lanes;
  schedule->tile[1] = rows;
  list_axes (draft);

  define (draft, "RUNS", (columns - halo) / block);
  define (draft, "ROWS", rows);
  define (draft, "BLOCK", block);
  define (draft, "TAPS_X", span[0].count);
  define (draft, "TAPS_Y", span[1].count);
  define (draft, "UNROLL_X", unroll[0]);
  define (draft, "UNROLL_Y", unroll[1]);
  define (draft, "TEMPORAL", span[2].count > 1);
  return &gst_ocl_separable_source;
}

static void
define_finish (Draft *draft)
{
  const FilterJob *job = &draft->run->job;

  define (draft, "RESPONSE", job->response);
  define (draft, "SHARPENS", job->sharpen != 0);
  define (
      draft, "MOVES", job->centre_x[0] || job->centre_x[1] || job->centre_y);
  define (draft, "KEPT", (gint) (job->kept & 0xffffff));
}

static void
choose (GstOclSchedule *schedule, const GstOclPlaneRun *run)
{
  const GstOclDevice *device = run->work->device;
  const GstOclStencil *stencil = &run->filter->stencils[0][0];
  g_autoptr (GString) shape = g_string_new (NULL), options = NULL;
  g_autoptr (GArray) taps = g_array_new (FALSE, FALSE, sizeof (gdouble));
  const GstOclKernelSource *source;
  Draft draft = {
    .run = run,
    .schedule = schedule,
    .options = shape,
    .taps = taps,
    .is_cpu = device->is_cpu,
    .lanes = gst_ocl_filter_vector_lanes (run->work),
    .step = run->filter->plane->layers[0].step,
    .results = run->filter->results,
    .block = device->is_cpu && device->vector_width < 16 ? 4 : 8,
    .tile_vectors = device->is_cpu
        ? G_MAXINT
        : (gint) MIN (device->local_memory, 48 << 10) / 16 - 4,
  };

  schedule->group_size = device->is_cpu
      ? 1
      : MIN (device->max_group_size / 32 * 32, GPU_GROUP_SIZE);
  for (gint axis = 0; axis < 3; axis++)
    schedule->span[axis] = gst_ocl_plane_filter_span (run->filter, axis);
  if (schedule->group_size == 0 || stencil->needs_precision ||
      gst_ocl_passes_are_cheaper (run))
    return;
  source = stencil->dense ? draft_dense (&draft) : draft_separable (&draft);
  if (!source)
    return;

  define (&draft, "STEP", draft.step);
  define (&draft, "GROUP", (gint) schedule->group_size);
  define_finish (&draft);
  options = gst_ocl_plane_options (run, schedule->alignment);
  g_string_append (options, shape->str);

  schedule->table = gst_ocl_taps_to_floats (taps, FALSE);
  schedule->kernel = gst_ocl_context_get_kernel (
      run->work->context, source, options->str, schedule->group_size);
}

void
gst_ocl_schedule_update (GstOclSchedule *schedule, const GstOclPlaneRun *run)
{
  /* A CPU does not care, and needs no variants for it. */
  gint alignment = run->work->device->is_cpu ? 1 : 16;

  alignment = gst_ocl_view_alignment (&run->job.src, alignment);
  alignment = gst_ocl_view_alignment (&run->job.dst, alignment);
  alignment = gst_ocl_view_alignment (&run->job.centre, alignment);
  if (alignment == schedule->alignment)
    return;
  gst_ocl_schedule_clear (schedule);
  schedule->alignment = alignment;
  choose (schedule, run);
}

void
gst_ocl_schedule_clear (GstOclSchedule *schedule)
{
  g_clear_pointer (&schedule->table, g_array_unref);
  *schedule = (GstOclSchedule){};
}

void
gst_ocl_schedule_run (const GstOclSchedule *schedule, const GstOclPlaneRun *run)
{
  FilterJob job = gst_ocl_plane_run_job (run, schedule->span);
  cl_mem buffers[] = { run->src, run->dst, run->centre,
    gst_ocl_tables_get (run->tables, run->work, schedule->table) };

  gst_ocl_batch_launch (run->work->batch, schedule->kernel, buffers, &job,
      (gsize) gst_ocl_ceil_div (job.right - job.left, schedule->tile[0]) *
          schedule->group_size,
      gst_ocl_ceil_div (job.bottom - job.top, schedule->tile[1]));
}
