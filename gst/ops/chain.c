/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "chain.h"

static constexpr gint GROUP_SIZE = 128;
static constexpr gint ROWS_GROUP_SIZE = 256;
static constexpr gint STEPS_PER_CPU_ITEM = 512;
/* The floats in a value of across.cl. */
static constexpr gint VALUE_FLOATS = 4;

/* A CPU fills a value's idle lanes from the next rows. A GPU would rather have
 * the work-items. */
static gint
rows_in_value (const GstOclPlaneRun *run, const GstOclLayer *layer)
{
  return run->work->device->is_cpu ? VALUE_FLOATS / layer->lanes : 1;
}

static GstOclKernel *
request_kernel (const GstOclPlaneRun *run, const GstOclLayer *across)
{
  g_autoptr (GString) options = gst_ocl_plane_options (run, 1);
  guint gpu_group_size = across ? ROWS_GROUP_SIZE : GROUP_SIZE;

  gst_ocl_options_add_layer (
      options, across ? across : run->filter->plane->layers);
  if (across)
    gst_ocl_options_add (options, "ROWS", rows_in_value (run, across));
  return gst_ocl_context_get_kernel (run->work->context,
      across ? &gst_ocl_rows_source : &gst_ocl_passes_source, options->str,
      run->work->device->is_cpu ? 1 : gpu_group_size);
}

GstOclKernel *
gst_ocl_passes_kernel (const GstOclPlaneRun *run, const GstOclLayer *across)
{
  GstOclKernel **known =
      &run->passes[across ? across - run->filter->plane->layers + 1 : 0];

  if (!*known)
    *known = request_kernel (run, across);
  return *known;
}

GstOclSurface
gst_ocl_chain_reserve (GstOclChain *chain, gint scratch, gint width)
{
  const GstOclPlaneRun *run = chain->run;
  const GstOclLayer *layer =
      chain->rows ? chain->rows->layer : run->filter->plane->layers;
  GstOclRange rows = chain->window[GST_OCL_Y];
  /* With room for whole vectors, and for whole values of several rows. */
  gint stride =
      GST_ROUND_UP_16 ((width + 1) * layer->step) * (gint) sizeof (gfloat);
  gsize size = (gsize) stride * (rows.high - rows.low + VALUE_FLOATS - 1);
  GstOclSurface surface = { NULL,
    { -(JobOffset) rows.low * stride, stride, width, rows.high, TRUE } };

  if (chain->rows) {
    surface.view.offset += (JobOffset) chain->rows->scratch_size;
    chain->rows->scratch_size += size;
  } else {
    surface.buffer =
        gst_ocl_scratch_reserve (&run->scratch[scratch], run->work, size);
  }
  return surface;
}

GstOclSurface
gst_ocl_chain_reserve_spare (GstOclChain *chain, gint width)
{
  cl_mem ping = chain->run->scratch[GST_OCL_SCRATCH_PING].buffer;

  return gst_ocl_chain_reserve (chain,
      chain->from.buffer == ping ? GST_OCL_SCRATCH_PONG : GST_OCL_SCRATCH_PING,
      width);
}

static void
bind_pass (const GstOclChain *chain, LinePass *pass, GstOclSurface to)
{
  pass->src = chain->from.view;
  pass->dst = to.view;
  pass->left = chain->window[GST_OCL_X].low;
  pass->right = chain->window[GST_OCL_X].high;
  pass->top = chain->window[GST_OCL_Y].low;
  pass->bottom = chain->window[GST_OCL_Y].high;
  pass->border = chain->run->job.border;
  pass->length = MAX (pass->length, 1);
}

static cl_mem
upload_taps (const GstOclPlaneRun *run, const GArray *taps, gboolean remainders)
{
  g_autoptr (GArray) floats = NULL;

  if (!taps || taps->len == 0)
    return NULL;
  floats = gst_ocl_taps_to_floats (taps, remainders);
  return gst_ocl_tables_get (run->tables, run->work, floats);
}

static void
launch (GstOclChain *chain, PassJob *job, const GArray *table, cl_mem blocks,
    GstOclSurface to)
{
  const GstOclPlaneRun *run = chain->run;
  const LinePass *pass = &job->pass;
  cl_mem buffers[] = { chain->from.buffer, to.buffer,
    to.view.is_float ? NULL : run->centre,
    upload_taps (run, table, job->remainders), blocks,
    to.view.is_float ? NULL : chain->first_result.buffer };
  gint vectors;

  bind_pass (chain, &job->pass, to);
  job->filter.src = pass->src;
  job->filter.dst = pass->dst;
  if (pass->src.is_float)
    job->filter.slot_size = 0;
  job->first = chain->first_result.view;

  vectors = gst_ocl_ceil_div (
      pass->right - pass->left, gst_ocl_filter_vector_lanes (run->work));
  job->span =
      run->work->device->is_cpu ? CLAMP (vectors, 1, STEPS_PER_CPU_ITEM) : 1;
  gst_ocl_batch_launch (run->work->batch, gst_ocl_passes_kernel (run, NULL),
      buffers, job, gst_ocl_ceil_div (vectors, job->span),
      gst_ocl_ceil_div (pass->bottom - pass->top, pass->length));
  chain->from = to;
}

void
gst_ocl_chain_sum (GstOclChain *chain, const GstOclSpan span[3],
    const GArray *table, gboolean is_precise, GstOclSurface to)
{
  PassJob job = { .filter = gst_ocl_plane_run_job (chain->run, span),
    .pass.kind = PASS_SUM,
    .remainders = is_precise ? (gint) table->len : 0 };

  launch (chain, &job, table, NULL, to);
}

void
gst_ocl_chain_line (GstOclChain *chain, LinePass pass, const GArray *table,
    GstOclSurface blocks, GstOclSurface to)
{
  GstOclRows *rows = chain->rows;
  gint place;

  pass.blocks = blocks.view;
  if (!rows) {
    launch (chain, &(PassJob){ .filter = chain->run->job, .pass = pass }, table,
        blocks.buffer, to);
    return;
  }

  place = rows->job.count++;
  g_assert (place < MAX_ROW_PASSES);
  bind_pass (chain, &pass, to);
  rows->job.passes[place] = pass;
  rows->job.taps[place] = (gint) rows->taps->len;
  rows->job.reads_scratch[place] = !chain->from.buffer;
  if (table)
    g_array_append_vals (rows->taps, table->data, table->len);
  chain->from = to;
}

void
gst_ocl_chain_sum_line (GstOclChain *chain, gint kind,
    const GstOclNumbers *taps, gint first, gint factor, GstOclSurface to)
{
  g_autoptr (GArray) table = g_array_new (FALSE, FALSE, sizeof (gdouble));
  gint copies = chain->rows ? 1 : chain->run->filter->plane->n_layers;

  g_array_set_size (table, taps->width * copies);
  for (guint i = 0; i < table->len; i++)
    g_array_index (table, gdouble, i) = taps->values[i / copies];
  gst_ocl_chain_line (chain,
      (LinePass){
          kind, .first = first, .count = taps->width, .factor = factor },
      table, (GstOclSurface){}, to);
}

GstOclChain
gst_ocl_chain_begin_rows (
    const GstOclChain *chain, const GstOclLayer *layer, GstOclRows *rows)
{
  GstOclChain across = *chain;

  *rows = (GstOclRows){ layer, chain->from.buffer,
    .taps = g_array_new (FALSE, FALSE, sizeof (gdouble)) };
  across.rows = rows;
  across.from = gst_ocl_surface_layer (chain->from, layer);
  across.window[GST_OCL_X] =
      gst_ocl_range_in_pixels (chain->window[GST_OCL_X], layer);
  return across;
}

void
gst_ocl_chain_end_rows (GstOclChain *across)
{
  const GstOclPlaneRun *run = across->run;
  GstOclRows *rows = g_steal_pointer (&across->rows);
  g_autoptr (GArray) taps = rows->taps;
  GstOclRange window = across->window[GST_OCL_Y];
  cl_mem buffers[] = { rows->src, across->from.buffer,
    gst_ocl_scratch_reserve (
        &run->scratch[GST_OCL_SCRATCH_ROWS], run->work, rows->scratch_size),
    upload_taps (run, taps, FALSE) };

  gst_ocl_batch_launch (run->work->batch,
      gst_ocl_passes_kernel (run, rows->layer), buffers, &rows->job, 1,
      gst_ocl_ceil_div (
          window.high - window.low, rows_in_value (run, rows->layer)));
}

GstOclSurface
gst_ocl_surface_layer (GstOclSurface plane, const GstOclLayer *layer)
{
  plane.view.offset += layer->first * (JobOffset) sizeof (gfloat);
  /* Only YUY2's chroma has a gap, and it has half the pixels. */
  plane.view.width =
      gst_ocl_ceil_div (plane.view.width, layer->lanes > 1 ? layer->gap : 1);
  return plane;
}

GstOclRange
gst_ocl_range_in_pixels (GstOclRange samples, const GstOclLayer *layer)
{
  return (GstOclRange){ samples.low / layer->step,
    gst_ocl_ceil_div (samples.high, layer->step) };
}

GstOclRange
gst_ocl_range_fold (GstOclRange wanted, gint size, gint border)
{
  if (border == BORDER_WRAP && (wanted.low < 0 || wanted.high > size))
    return (GstOclRange){ 0, size };
  return (GstOclRange){ MAX (MIN (wanted.low, 2 * size - 1 - wanted.high), 0),
    MIN (MAX (wanted.high, 1 - wanted.low), size) };
}
