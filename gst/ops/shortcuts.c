/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "shortcuts.h"

#include "maths/taps.h"

#include <math.h>

/* From here on a running sum beats the tuned kernel. */
static constexpr gint LONG_BOX_CPU = 40;
static constexpr gint LONG_BOX_GPU = 96;

gint
gst_ocl_coarse_factor (
    const GstOclPlaneFilter *filter, const GstOclStencil *stencil, gint axis)
{
  /* Errors grow with the square of the factor. */
  gdouble factor =
      stencil->reach[axis].wide_sigma / 2 / sqrt (fmax (filter->leverage, 1));

  return stencil->needs_precision
      ? 1
      : (gint) CLAMP (factor, 1, GST_OCL_MAX_COARSE_FACTOR);
}

/* Makes `coarse` the window along the axis, and finds room for it. */
static GstOclSurface
reserve_coarse (GstOclChain *chain, GstOclRange coarse)
{
  chain->window[gst_ocl_chain_axis (chain)] = coarse;
  return gst_ocl_chain_reserve (chain, GST_OCL_SCRATCH_COARSE,
      chain->rows ? coarse.high : chain->from.view.width);
}

static GstOclNumbers *
make_tent (gint factor)
{
  GstOclNumbers *tent = gst_ocl_numbers_new (2 * factor - 1, 1, 1);

  for (gint i = 0; i < tent->width; i++)
    tent->values[i] = MIN (i + 1, tent->width - i);
  gst_ocl_taps_normalize (tent);
  return tent;
}

static gint
bell_radius (gdouble sigma)
{
  return (gint) ceil (3 * sigma);
}

/* The grid is tied to the picture, so that any window gives the same values. */
GstOclCoarse
gst_ocl_chain_shrink (GstOclChain *chain, const GstOclReach *reach, gint factor)
{
  GstOclRange window = chain->window[gst_ocl_chain_axis (chain)];
  gint low = (gint) floor ((window.low + reach->centre) / factor) - 1;
  gint count = (gint) floor ((window.high + reach->centre) / factor) + 3 - low;
  /* The tent and the B-spline blur some too. */
  gdouble f2 = (gdouble) factor * factor;
  gdouble sigma =
      sqrt (reach->wide_sigma * reach->wide_sigma - (f2 - 1) / 6 - f2 / 4) /
      factor;
  gint radius = bell_radius (sigma);
  g_autoptr (GstOclNumbers) tent = make_tent (factor);

  gst_ocl_chain_sum_line (chain, PASS_LINE, tent,
      (low - radius) * factor - (factor - 1), factor,
      reserve_coarse (chain, (GstOclRange){ 0, count + 2 * radius }));
  return (GstOclCoarse){ factor, sigma, { 0, count },
    reach->centre - low * factor, window };
}

void
gst_ocl_chain_blur (GstOclChain *chain, const GstOclCoarse *coarse, gint kind)
{
  gint first;
  g_autoptr (GstOclNumbers) bell = gst_ocl_taps_gaussian (
      coarse->sigma, 0, bell_radius (coarse->sigma), &first);

  gst_ocl_chain_sum_line (chain, kind, bell, 0, 1,
      gst_ocl_chain_reserve_spare (chain, chain->from.view.width));
}

void
gst_ocl_chain_expand (
    GstOclChain *chain, const GstOclCoarse *coarse, GstOclSurface to)
{
  chain->window[gst_ocl_chain_axis (chain)] = coarse->window;
  gst_ocl_chain_line (chain,
      (LinePass){ PASS_EXPAND, .factor = coarse->factor,
          .phase = (gfloat) coarse->phase },
      NULL, (GstOclSurface){}, to);
}

/* Subsampling changes a box's two outer taps at each end. */
gboolean
gst_ocl_is_long_box (
    const GstOclWork *work, const GstOclStencil *stencil, gint axis)
{
  const GstOclNumbers *taps = stencil->axes[axis];

  if (stencil->needs_precision ||
      taps->width < (work->device->is_cpu ? LONG_BOX_CPU : LONG_BOX_GPU))
    return FALSE;
  for (gint i = 3; i < taps->width - 2; i++)
    if (fabs (taps->values[i] - taps->values[2]) >
        1e-12 * fabs (taps->values[2]))
      return FALSE;
  return TRUE;
}

/* Sums the blocks of the input that a box's taps lie in. They are tied to the
 * picture, so the part of a box beyond the frame adds none. */
static GstOclSurface
sum_blocks (GstOclChain chain, gint first, gint count)
{
  GstOclRange window = chain.window[gst_ocl_chain_axis (&chain)];
  GstOclRange read = gst_ocl_range_fold (
      (GstOclRange){ window.low + first - 2, window.high + first + count + 2 },
      chain.rows ? chain.from.view.width : chain.from.view.height,
      chain.run->job.border);
  g_autoptr (GstOclNumbers) ones = gst_ocl_numbers_new (SUM_BLOCK, 1, 1);

  for (gint i = 0; i < SUM_BLOCK; i++)
    ones->values[i] = 1;
  gst_ocl_chain_sum_line (&chain, PASS_LINE, ones, 0, SUM_BLOCK,
      reserve_coarse (&chain,
          (GstOclRange){ read.low / SUM_BLOCK, read.high / SUM_BLOCK }));
  return chain.from;
}

/* A longer run spreads the cost of its start, but leaves a GPU fewer work-items
 * and lets the rounding of deep samples build up. */
static gint
slide_length (const GstOclChain *chain)
{
  if (!chain->run->work->device->is_cpu)
    return 16;
  return chain->rows && chain->run->layout->depth <= 10 ? 256 : 64;
}

void
gst_ocl_chain_slide (
    GstOclChain *chain, const GstOclStencil *stencil, GstOclSurface to)
{
  gint axis = gst_ocl_chain_axis (chain), first = stencil->reach[axis].first;
  const GstOclNumbers *taps = stencil->axes[axis];
  LinePass pass = { PASS_SLIDE, .first = first, .count = taps->width,
    .length = slide_length (chain), .plateau = (gfloat) taps->values[2] };

  for (gint i = 0; i < 4; i++)
    pass.ends[i] = (gfloat) taps->values[i < 2 ? i : taps->width - 4 + i];
  gst_ocl_chain_line (
      chain, pass, NULL, sum_blocks (*chain, first, taps->width), to);
}
