/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Fits a filter to one plane: its taps, and what each lane does with them. */

#include "filter-private.h"

#include "maths/taps.h"

#include <math.h>

static_assert ((gint) GST_OCL_BORDER_WRAP == BORDER_WRAP &&
    (gint) GST_OCL_BORDER_MIRROR == BORDER_MIRROR &&
    (gint) GST_OCL_RESPONSE_MAGNITUDE == RESPONSE_MAGNITUDE);

/* Returns whether any lane needs the kernel's sums. */
static gboolean
init_lanes (GstOclPlaneFilter *self, const GstOclFilter *filter, gint max_code)
{
  const GstOclPlane *plane = self->plane;
  FilterJob *job = &self->job;
  gboolean needs_sums = FALSE;

  for (gint i = 0; i < 32; i++)
    if (!(plane->lanes[i % plane->period].channel & filter->channels))
      job->kept |= 1U << i;

  for (gint i = 0; i < 4; i++) {
    const GstOclLane *lane = &plane->lanes[i % plane->period];
    gboolean is_chroma = lane->channel == GST_OCL_CHANNEL_CHROMA;
    gboolean is_kept = job->kept >> i & 1;
    gboolean is_neutral =
        is_chroma && filter->response != GST_OCL_RESPONSE_LINEAR;

    /* Black beyond the frame is opaque, unless alpha is being filtered. */
    job->black[i] =
        (gfloat) (is_kept && lane->component == GST_VIDEO_COMP_A ? max_code
                                                                 : lane->black);
    job->gain[i] = is_neutral ? 0 : (gfloat) (filter->gain / max_code);
    job->bias[i] =
        (gfloat) ((lane->black +
                      (is_chroma ? 0 : filter->bias * lane->span / 255)) /
            max_code);
    needs_sums |= !is_kept && !is_neutral;
  }
  return needs_sums;
}

static gboolean
changes_nothing (const GstOclPlaneFilter *self, const GstOclFilter *filter)
{
  for (gint axis = 0; axis < 3; axis++) {
    GstOclSpan span = gst_ocl_plane_filter_span (self, axis);

    if (span.first != 0 || span.count != 1 ||
        gst_ocl_plane_filter_tap (self, 0, 0, axis, (gint[3]){}) != 1)
      return FALSE;
  }
  return filter->gain == 1 && filter->bias == 0 &&
      filter->response == GST_OCL_RESPONSE_LINEAR;
}

/* A float between two passes would lose what precise sums keep. */
static void
merge_precise_axes (GstOclPlaneFilter *self)
{
  gboolean needs_precision = FALSE;
  gint64 taps = 1;

  for (gint i = 0; i < 4; i++)
    needs_precision |= self->stencils[i / 2][i % 2].needs_precision;
  for (gint axis = 0; axis < 3; axis++)
    taps *= gst_ocl_plane_filter_span (self, axis).count;

  for (gint result = 0; result < self->results; result++) {
    for (gint layer = 0; layer < self->plane->n_layers; layer++) {
      GstOclStencil *stencil = &self->stencils[result][layer];

      stencil->needs_precision = needs_precision;
      if (needs_precision && !stencil->dense &&
          taps <= (gint64) GST_OCL_MAX_KERNEL_SIDE * GST_OCL_MAX_KERNEL_SIDE)
        stencil->dense = gst_ocl_taps_multiply (stencil->axes);
    }
  }
}

/* The layer of even or of odd lanes. */
static gint
layer_at (const GstOclPlane *plane, gint parity)
{
  return plane->lanes[parity % plane->period].layer;
}

void
gst_ocl_plane_filter_init (GstOclPlaneFilter *self, const GstOclFilter *filter,
    const GstOclLayout *layout, gint plane, gint fields)
{
  static const GstOclFilter one_tap = { .gain = 1 };
  const GstOclPlane *kind = &layout->planes[plane];
  gint shift_x = gst_ocl_filter_shift (filter, GST_OCL_X, layout->depth);
  gint shift_y = gst_ocl_filter_shift (filter, GST_OCL_Y, layout->depth);
  const GstOclFilter *taps;

  *self = (GstOclPlaneFilter){ .plane = kind };
  taps =
      init_lanes (self, filter, (1 << layout->depth) - 1) ? filter : &one_tap;
  self->results = taps->response == GST_OCL_RESPONSE_MAGNITUDE ? 2 : 1;
  self->leverage = fabs (taps->gain) * fmax (fabs (taps->sharpen), 1);
  self->job.response = (gint) taps->response;
  self->job.sharpen = (gfloat) taps->sharpen;
  self->job.border = (gint) filter->border;
  self->job.slots = 1;

  for (gint i = 0; i < kind->n_layers; i++) {
    GstOclLayer layer = gst_ocl_layer_field (&kind->layers[i], 0, fields);

    for (gint result = 0; result < self->results; result++)
      gst_ocl_stencil_init (
          &self->stencils[result][i], taps, layout->depth, &layer, result);
    self->job.centre_y = gst_ocl_floor_div (shift_y, layer.scale[GST_OCL_Y]);
  }
  for (gint parity = 0; parity < 2; parity++) {
    const GstOclLayer *layer = &kind->layers[layer_at (kind, parity)];

    self->job.centre_x[parity] =
        gst_ocl_floor_div (shift_x, layer->scale[GST_OCL_X]) * layer->step;
  }

  merge_precise_axes (self);
  self->is_untouched =
      self->job.kept == G_MAXUINT32 || changes_nothing (self, filter);
}

void
gst_ocl_plane_filter_clear (GstOclPlaneFilter *self)
{
  for (gint i = 0; i < 4; i++)
    gst_ocl_stencil_clear (&self->stencils[i / 2][i % 2]);
  self->plane = NULL;
}

/* YUY2's chroma has a tap for every second step of its luma. */
static gint
spacing (const GstOclPlaneFilter *self, gint layer, gint axis)
{
  return axis == GST_OCL_X ? layer + 1 : 1;
}

static gint
first_tap (const GstOclStencil *stencil, gint axis)
{
  return axis == GST_OCL_T ? 0 : stencil->reach[axis].first;
}

GstOclSpan
gst_ocl_plane_filter_span (const GstOclPlaneFilter *self, gint axis)
{
  gint low = G_MAXINT, high = G_MININT;

  for (gint result = 0; result < self->results; result++) {
    for (gint layer = 0; layer < self->plane->n_layers; layer++) {
      const GstOclStencil *stencil = &self->stencils[result][layer];
      gint first = first_tap (stencil, axis);
      gint last = first + gst_ocl_stencil_size (stencil, axis) - 1;

      low = MIN (low, first * spacing (self, layer, axis));
      high = MAX (high, last * spacing (self, layer, axis));
    }
  }
  return (GstOclSpan){ low, high - low + 1 };
}

gdouble
gst_ocl_plane_filter_tap (const GstOclPlaneFilter *self, gint result,
    gint parity, gint axis, const gint at[3])
{
  gint layer = layer_at (self->plane, parity), index = 0;
  const GstOclStencil *stencil = &self->stencils[result][layer];

  g_assert (axis >= GST_OCL_X && axis <= GST_OCL_T);
  for (gint a = 2; a >= 0; a--) {
    gint step = spacing (self, layer, a);
    gint size = gst_ocl_stencil_size (stencil, a);
    gint i = at[a] / step - first_tap (stencil, a);

    if (!stencil->dense && a != axis)
      continue;
    if (at[a] % step != 0 || i < 0 || i >= size)
      return 0;
    index = index * size + i;
  }
  return (stencil->dense ? stencil->dense : stencil->axes[axis])->values[index];
}

void
gst_ocl_plane_filter_append (const GstOclPlaneFilter *self, GArray *table,
    gint result, gint axis, const gint at[3])
{
  for (gint parity = 0; parity < self->plane->n_layers; parity++) {
    gdouble tap = gst_ocl_plane_filter_tap (self, result, parity, axis, at);

    g_array_append_val (table, tap);
  }
}

FilterJob
gst_ocl_plane_run_job (const GstOclPlaneRun *run, const GstOclSpan span[3])
{
  FilterJob job = run->job;

  job.tap_x = span[GST_OCL_X].first * run->filter->plane->layers[0].step;
  job.tap_y = span[GST_OCL_Y].first;
  job.taps_x = span[GST_OCL_X].count;
  job.taps_y = span[GST_OCL_Y].count;
  job.taps_t = span[GST_OCL_T].count;
  return job;
}

GString *
gst_ocl_plane_options (const GstOclPlaneRun *run, gint alignment)
{
  const GstOclPlane *plane = run->filter->plane;
  GString *options = gst_ocl_options_new (
      run->work, run->layout, gst_ocl_filter_vector_lanes (run->work));

  gst_ocl_options_add (options, "PERIOD", plane->period);
  gst_ocl_options_add (options, "LUMA_PARITY", plane->layers[0].first);
  gst_ocl_options_add (options, "ALIGN", alignment);
  return options;
}

GArray *
gst_ocl_taps_to_floats (const GArray *taps, gboolean remainders)
{
  GArray *table = g_array_new (FALSE, FALSE, sizeof (gfloat));

  g_array_set_size (table, taps->len * (remainders ? 2 : 1));
  for (guint i = 0; i < taps->len; i++) {
    gdouble tap = g_array_index (taps, gdouble, i);
    /* A CPU crawls through products too small to be normal. */
    gfloat rounded = fabs (tap) < 1e-25 ? 0 : (gfloat) tap;

    g_array_index (table, gfloat, i) = rounded;
    if (remainders)
      g_array_index (table, gfloat, taps->len + i) = (gfloat) (tap - rounded);
  }
  return table;
}
