/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter.h"

#include "error.h"
#include "taps.h"

#include <math.h>

/* Gaussians from this sigma up may be approximated. */
static constexpr gint WIDE_SIGMA = 8;
/* Up to here a float holds every whole number. */
static constexpr gdouble FLOAT_EXACT = 16777216.0;
/* A 3x3 kernel gains nothing from two passes. */
static constexpr gint SMALL_KERNEL = 9;

GstOclFilter *
gst_ocl_filter_new (void)
{
  return g_atomic_rc_box_new0 (GstOclFilter);
}

GstOclFilter *
gst_ocl_filter_ref (GstOclFilter *filter)
{
  return g_atomic_rc_box_acquire (filter);
}

static void
clear_axes (GstOclNumbers *axes[3])
{
  for (gint axis = 0; axis < 3; axis++)
    g_clear_pointer (&axes[axis], gst_ocl_numbers_unref);
}

static void
filter_clear (gpointer data)
{
  GstOclFilter *filter = data;

  g_clear_pointer (&filter->kernel, gst_ocl_numbers_unref);
  g_clear_pointer (&filter->regions, gst_ocl_numbers_unref);
  clear_axes (filter->axes);
  g_free (filter->roi_type);
}

void
gst_ocl_filter_unref (GstOclFilter *filter)
{
  g_atomic_rc_box_release_full (filter, filter_clear);
}

static gint
block_size (const GstOclNumbers *taps, gint axis)
{
  return (gint[]){ taps->width, taps->height, taps->frames }[axis];
}

static gint
gaussian_radius (gdouble sigma, gint depth)
{
  return (gint) ceil (sigma * (depth > 8 ? 4 : 3));
}

gint
gst_ocl_filter_size (const GstOclFilter *filter, gint axis, gint depth)
{
  if (filter->kernel)
    return block_size (filter->kernel, axis);
  if (filter->axes[axis])
    return filter->axes[axis]->width;
  return 2 * gaussian_radius (filter->sigma[axis], depth) + 1;
}

gint
gst_ocl_filter_growth (const GstOclFilter *filter, gint axis, gint depth)
{
  gint reach = gst_ocl_filter_size (filter, axis, depth) - 1;

  if (filter->extent == GST_OCL_EXTENT_SAME)
    return 0;
  return filter->extent == GST_OCL_EXTENT_FULL ? reach : -reach;
}

static gboolean
has_taps (const GstOclFilter *filter, gint axis)
{
  return filter->kernel || filter->axes[axis];
}

static gint
middle_tap (const GstOclFilter *filter, gint size)
{
  return filter->flip ? size - 1 - size / 2 : size / 2;
}

/* The tap over the output pixel. */
static gint
anchor_tap (const GstOclFilter *filter, gint axis, gint depth)
{
  gint size = gst_ocl_filter_size (filter, axis, depth);

  if (filter->extent != GST_OCL_EXTENT_SAME)
    return filter->extent == GST_OCL_EXTENT_FULL ? size - 1 : 0;
  if (filter->anchor[axis] < 0 || !has_taps (filter, axis))
    return middle_tap (filter, size);
  return filter->flip ? size - 1 - filter->anchor[axis] : filter->anchor[axis];
}

gint
gst_ocl_filter_shift (const GstOclFilter *filter, gint axis, gint depth)
{
  if (filter->extent == GST_OCL_EXTENT_SAME)
    return 0;
  return middle_tap (filter, gst_ocl_filter_size (filter, axis, depth)) -
      anchor_tap (filter, axis, depth);
}

static void
resolve_taps (const GstOclFilter *filter, GstOclNumbers **taps)
{
  g_autoptr (GstOclNumbers) given = *taps;

  if (!given)
    return;
  *taps = gst_ocl_taps_reshape (
      given, given->width, given->height, given->frames, filter->flip);
  if (filter->normalize)
    gst_ocl_taps_normalize (*taps);
}

gboolean
gst_ocl_filter_resolve (GstOclFilter *filter, GError **error)
{
  gint frames = gst_ocl_filter_size (filter, GST_OCL_T, 8);

  for (gint axis = 0; axis < 2; axis++) {
    gint size = gst_ocl_filter_size (filter, axis, 8);

    if (has_taps (filter, axis) && filter->extent == GST_OCL_EXTENT_SAME &&
        filter->anchor[axis] >= size)
      return gst_ocl_refuse (error,
          "anchor-%c: %d lies outside a kernel of %d taps", "xy"[axis],
          filter->anchor[axis], size);
  }
  if (filter->lookahead >= frames)
    return gst_ocl_refuse (error,
        "lookahead: %d must be fewer than the kernel's %d frames",
        filter->lookahead, frames);

  resolve_taps (filter, &filter->kernel);
  for (gint axis = 0; axis < 3; axis++)
    resolve_taps (filter, &filter->axes[axis]);
  return TRUE;
}

gboolean
gst_ocl_filter_check (
    const GstOclFilter *filter, const GstVideoInfo *in, GError **error)
{
  gint depth = GST_VIDEO_INFO_COMP_DEPTH (in, 0);
  gint size_x = gst_ocl_filter_size (filter, GST_OCL_X, depth);
  gint size_y = gst_ocl_filter_size (filter, GST_OCL_Y, depth);
  gint width = in->width + gst_ocl_filter_growth (filter, GST_OCL_X, depth);
  gint height = in->height + gst_ocl_filter_growth (filter, GST_OCL_Y, depth);

  if (!(filter->channels & gst_ocl_format_channels (in->finfo)))
    return gst_ocl_refuse (error, "channels: %s has none of those chosen",
        GST_VIDEO_INFO_NAME (in));
  if (filter->response == GST_OCL_RESPONSE_MAGNITUDE && size_x != size_y &&
      filter->extent != GST_OCL_EXTENT_SAME)
    return gst_ocl_refuse (error,
        "extent: must be same for response=magnitude with an oblong kernel "
        "(%dx%d)",
        size_x, size_y);
  if (width < 1 || height < 1)
    return gst_ocl_refuse (error,
        "extent: the output is empty, as a %dx%d kernel does not fit in a "
        "%dx%d frame",
        size_x, size_y, in->width, in->height);
  if (gst_ocl_check_frame_size (width, height, error))
    return TRUE;
  g_prefix_error (error, "extent: ");
  return FALSE;
}

GstOclNumbers *
gst_ocl_regions_read (const gchar *text, GError **error)
{
  g_autoptr (GstOclNumbers) regions =
      gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_COORDINATES, error);

  if (!regions)
    return NULL;
  if (regions->width != 4) {
    gst_ocl_refuse (error,
        "row 1 has %d values, but a region is x,y,width,height",
        regions->width);
    return NULL;
  }
  for (gint i = 0; i < gst_ocl_numbers_count (regions); i++) {
    if (i % 4 >= 2 && regions->values[i] < 0) {
      gst_ocl_refuse (error, "row %d has a negative %s, %g", i / 4 + 1,
          i % 4 == 2 ? "width" : "height", regions->values[i]);
      return NULL;
    }
  }
  return g_steal_pointer (&regions);
}

/* How large the sums of some taps grow, for an input of 0..1. */
typedef struct {
  gdouble positive, negative;
  gint count;
  gboolean is_whole;
} Weight;

static void
weigh (Weight *weight, const GstOclNumbers *taps)
{
  Weight before = *weight;
  gdouble positive = 0, negative = 0;

  for (gint i = 0; i < gst_ocl_numbers_count (taps); i++) {
    positive += fmax (taps->values[i], 0);
    negative -= fmin (taps->values[i], 0);
    weight->is_whole &= taps->values[i] == floor (taps->values[i]);
  }
  weight->positive = before.positive * positive + before.negative * negative;
  weight->negative = before.positive * negative + before.negative * positive;
  weight->count += gst_ocl_numbers_count (taps);
}

/* How much an error in the sum is magnified, for an input of 0..1. */
static gdouble
leverage (const GstOclFilter *filter, gint depth)
{
  return (1 << depth) * fabs (filter->gain) *
      (filter->sharpen != 0 ? fabs (filter->sharpen) : 1);
}

/* Roundings add up as a random walk, and no sum runs past 256 taps. */
static gboolean
rounds_too_far (const Weight *weight, const GstOclFilter *filter, gint depth)
{
  return fmax (weight->positive, weight->negative) * leverage (filter, depth) *
      sqrt (MIN (weight->count, 256)) >
      FLOAT_EXACT;
}

static gboolean
sums_exactly (const Weight *weight, gint depth)
{
  return weight->is_whole &&
      (weight->positive + weight->negative) * (1 << depth) <= FLOAT_EXACT;
}

static Weight
weigh_stencil (const GstOclStencil *stencil)
{
  Weight weight = { .positive = 1, .is_whole = TRUE };

  if (stencil->dense)
    weigh (&weight, stencil->dense);
  else
    for (gint axis = 0; axis < 3; axis++)
      weigh (&weight, stencil->axes[axis]);
  return weight;
}

static void
init_dense (GstOclStencil *stencil, const GstOclFilter *filter, gint depth,
    const GstOclLayer *layer, gboolean transposed)
{
  g_autoptr (GstOclNumbers) taps = transposed
      ? gst_ocl_taps_transpose (filter->kernel)
      : gst_ocl_numbers_ref (filter->kernel);
  gint first[2];

  for (gint axis = 0; axis < 2; axis++)
    first[axis] = -anchor_tap (filter, axis ^ transposed, depth);
  stencil->dense = gst_ocl_taps_subsample (taps, layer->scale, first);
  for (gint axis = 0; axis < 2; axis++)
    stencil->reach[axis].first = first[axis];
}

static void
init_axis (GstOclStencil *stencil, gint axis, const GstOclFilter *filter,
    gint source, gint depth, gint scale)
{
  GstOclReach *reach = &stencil->reach[axis];
  g_autoptr (GstOclNumbers) unit = gst_ocl_taps_box (1);
  gint first[2] = { -anchor_tap (filter, source, depth), 0 };
  gdouble sigma = filter->sigma[source] / scale;

  if (filter->axes[source] || sigma == 0) {
    stencil->axes[axis] = gst_ocl_taps_subsample (
        filter->axes[source] ? filter->axes[source] : unit,
        (gint[]){ scale, 1 }, first);
    reach->first = first[0];
    return;
  }

  reach->centre =
      (gdouble) gst_ocl_filter_shift (filter, source, depth) / scale;
  stencil->axes[axis] = gst_ocl_taps_gaussian (
      sigma, reach->centre, gaussian_radius (sigma, depth), &reach->first);
  if (sigma >= WIDE_SIGMA)
    reach->wide_sigma = sigma;
}

/* Whether every layer's share of the kernel is worth two passes. */
static gboolean
factor_kernel (const GstOclFilter *filter, gint depth, GstOclNumbers *axes[3])
{
  const GstOclNumbers *kernel = filter->kernel;
  Weight weight = { .positive = 1 };

  weigh (&weight, kernel);
  if (rounds_too_far (&weight, filter, depth) ||
      (MIN (kernel->width, kernel->height) > 1 &&
          gst_ocl_numbers_count (kernel) <= SMALL_KERNEL))
    return FALSE;
  return gst_ocl_taps_factor (kernel, 0.2 / leverage (filter, depth), axes);
}

void
gst_ocl_stencil_init (GstOclStencil *stencil, const GstOclFilter *filter,
    gint depth, const GstOclLayer *layer, gboolean transposed)
{
  GstOclFilter factored = *filter;
  gboolean is_factored =
      filter->kernel && factor_kernel (filter, depth, factored.axes);
  Weight weight;

  *stencil = (GstOclStencil){};
  if (filter->kernel && !is_factored) {
    init_dense (stencil, filter, depth, layer, transposed);
  } else {
    for (gint axis = 0; axis < 2; axis++)
      init_axis (stencil, axis, &factored, axis ^ transposed, depth,
          layer->scale[axis]);
    stencil->axes[GST_OCL_T] = factored.axes[GST_OCL_T]
        ? gst_ocl_numbers_ref (factored.axes[GST_OCL_T])
        : gst_ocl_taps_box (1);
  }
  if (is_factored)
    clear_axes (factored.axes);

  weight = weigh_stencil (stencil);
  stencil->needs_precision =
      rounds_too_far (&weight, filter, depth) && !sums_exactly (&weight, depth);
}

void
gst_ocl_stencil_clear (GstOclStencil *stencil)
{
  g_clear_pointer (&stencil->dense, gst_ocl_numbers_unref);
  clear_axes (stencil->axes);
}

gint
gst_ocl_stencil_size (const GstOclStencil *stencil, gint axis)
{
  return stencil->dense ? block_size (stencil->dense, axis)
                        : stencil->axes[axis]->width;
}
