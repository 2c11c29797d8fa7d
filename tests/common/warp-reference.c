/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference-private.h"

#include <math.h>

static constexpr gdouble POSITION_ERROR = 1.0 / 500;
/* So far outside the picture, a float cannot hold a position that closely. */
static constexpr gint FAR = 4096;
/* Near the horizon, where a pixel spans so many, the position error of the
 * output is enough for sparse probes to find other pixels. */
static constexpr gint STEEP = 100;
static constexpr gint MAX_TAPS = 6;

typedef struct {
  TestReference parent;
  TestMap map;
  const TestPicture *in;
  gboolean has_alpha;
  gdouble background[GST_VIDEO_MAX_COMPONENTS], most_probes;
} Reference;

/* One way in which a sample may be off: in the output's pixels, in the input's,
 * and in the thresholds of its footprint. */
typedef struct {
  gdouble output[2], input[2], footprint;
} Nudge;

typedef struct {
  gdouble plain, weighted, alpha, absolute_alpha;
} Sums;

/* A sample, and what is known of its share of the picture. */
typedef struct {
  Sums sums;
  gdouble share;
  TestRange shares;
  gboolean is_vague;
} Estimate;

TestWarp
test_warp_default (void)
{
  return (TestWarp){ .zoom = 1,
    .scale = { 1, 1 },
    .interpolation = TEST_INTERPOLATION_BILINEAR,
    .cubic_a = -0.5,
    .antialias = TRUE };
}

static gboolean
is_sharp (const TestWarp *warp)
{
  return warp->interpolation <= TEST_INTERPOLATION_LOWER;
}

static gdouble
tap_weight (const TestWarp *warp, gdouble d)
{
  gdouble a = warp->cubic_a;

  switch (warp->interpolation) {
    case TEST_INTERPOLATION_BILINEAR:
      return 1 - d;
    case TEST_INTERPOLATION_COSINE:
      return (1 + cos (G_PI * d)) / 2;
    case TEST_INTERPOLATION_BICUBIC:
      return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1
                    : a * (((d - 5) * d + 8) * d - 4);
    case TEST_INTERPOLATION_LANCZOS:
      return d == floor (d)
          ? d == 0
          : 3 * sin (G_PI * d) * sin (G_PI * d / 3) / (G_PI * G_PI * d * d);
    default:
      return 1;
  }
}

/* Returns how many there are. */
static gint
find_taps (const TestWarp *warp, gdouble position, gint size,
    gint indices[MAX_TAPS], gdouble weights[MAX_TAPS])
{
  gint count = (gint[]){ 1, 1, 2, 2, 4, 6 }[warp->interpolation];
  gint before = (count - 1) / 2;
  gdouble first =
      floor (position +
          (warp->interpolation == TEST_INTERPOLATION_NEAREST ? 0.5 : 0)) -
      before;
  gdouble sum = 0;

  for (gint i = 0; i < count; i++) {
    indices[i] = test_border_index (MAX (warp->border, TEST_BORDER_REPLICATE),
        (gint) CLAMP (first + i, -1e9, 1e9), size);
    weights[i] = tap_weight (warp, fabs (first + i - position));
    sum += weights[i];
  }
  for (gint i = 0; i < count; i++)
    weights[i] /= sum;
  return count;
}

/* The mean over the pixels of its own field that a sample stands for. */
static gdouble
alpha_at (const Reference *self, const TestField *field, gint x, gint y)
{
  gint side = field->scale[0];
  gdouble sum = 0;
  TestField alpha;

  if (!self->has_alpha || field->component == GST_VIDEO_COMP_A)
    return 1;
  alpha = test_field_of (
      self->in, GST_VIDEO_COMP_A, field->field, field->fields > 1);
  for (gint i = 0; i < side * side; i++)
    sum +=
        test_field_read (&alpha, MIN (x * side + i % side, alpha.size[0] - 1),
            MIN (y * side + i / side, alpha.size[1] - 1));
  return sum / (side * side);
}

static void
add_value (Sums *sums, gdouble weight, gdouble value, gdouble alpha)
{
  sums->plain += weight * value;
  sums->weighted += weight * alpha * value;
  sums->alpha += weight * alpha;
  sums->absolute_alpha += fabs (weight) * alpha;
}

static void
add_probe (const Reference *self, const TestField *field, Sums *sums,
    gdouble weight, gdouble u, gdouble v)
{
  gint columns[MAX_TAPS], rows[MAX_TAPS];
  gdouble across[MAX_TAPS], down[MAX_TAPS];
  gint width = find_taps (&self->map.warp, u, field->size[0], columns, across);
  gint height = find_taps (&self->map.warp, v, field->size[1], rows, down);

  for (gint j = 0; j < height; j++)
    for (gint i = 0; i < width; i++)
      add_value (sums, weight * across[i] * down[j],
          test_field_read (field, columns[i], rows[j]),
          alpha_at (self, field, columns[i], rows[j]));
}

/* Probes along a side of a footprint have the variance of its pixels. */
static gint
count_probes (gdouble length, gdouble most, gdouble nudge, gdouble *spacing)
{
  gdouble count = CLAMP (ceil (length * (1 + nudge) - 0.001), 1, floor (most));

  *spacing = count > 1
      ? sqrt (fmax (length * length - 1, 0) / (count * count - 1))
      : 0;
  return (gint) count;
}

/* A grid of probes along the singular vectors of the map's slope, which is in
 * luma pixels. A square footprint lies as the output pixel does.
 * Returns whether they are too few to be steady. */
static gboolean
add_footprint (const Reference *self, const TestField *field, Sums *sums,
    const gdouble centre[2], gdouble slope[2][2], gdouble nudge)
{
  gdouble uu = pow (hypot (slope[0][0], slope[0][1]), 2);
  gdouble vv = pow (hypot (slope[1][0], slope[1][1]), 2);
  gdouble uv = slope[0][0] * slope[1][0] + slope[0][1] * slope[1][1];
  gdouble mean = (uu + vv) / 2, spread = hypot ((uu - vv) / 2, uv);
  gdouble angle = spread < (1e-3 + nudge) * mean
      ? atan2 (slope[1][0], slope[0][0])
      : atan2 (2 * uv, uu - vv) / 2;
  gdouble slant =
      atan2 (sin (angle) / field->scale[1], cos (angle) / field->scale[0]);
  gdouble c = cos (slant), s = sin (slant), along, across;
  gint rows = count_probes (
      sqrt (fmax (mean - spread, 0)), sqrt (self->most_probes), nudge, &across);
  gint columns = count_probes (
      sqrt (mean + spread), self->most_probes / rows, nudge, &along);

  for (gint j = 0; j < rows; j++) {
    for (gint i = 0; i < columns; i++) {
      gdouble a = (i - (columns - 1) / 2.0) * along;
      gdouble b = (j - (rows - 1) / 2.0) * across;

      add_probe (self, field, sums, 1.0 / (rows * columns),
          centre[0] + a * c - b * s, centre[1] + a * s + b * c);
    }
  }
  return sqrt (mean + spread) > fmax (STEEP, columns + 1);
}

/* The share of a square where a linear function is positive, from its values
 * at the corners, clockwise from the top left. */
static gdouble
positive_share (const gdouble values[4])
{
  static const gdouble xs[] = { 0, 1, 1, 0 }, ys[] = { 0, 0, 1, 1 };
  gdouble points[8][2], area = 0;
  gint count = 0;

  for (gint i = 0; i < 4; i++) {
    gint next = (i + 1) % 4;

    for (gint cut = 0; cut < 2; cut++) {
      gdouble t = cut ? values[i] / (values[i] - values[next]) : 0;

      if (cut ? (values[i] >= 0) == (values[next] >= 0) : values[i] < 0)
        continue;
      points[count][0] = xs[i] + t * (xs[next] - xs[i]);
      points[count++][1] = ys[i] + t * (ys[next] - ys[i]);
    }
  }
  for (gint i = 0; i < count; i++)
    area += points[i][0] * points[(i + 1) % count][1] -
        points[i][1] * points[(i + 1) % count][0];
  return area / 2;
}

/* On a 3x3 grid over a cell, how far from linear a function is. */
static gdouble
bend_of (const gdouble f[9])
{
  return fabs (f[3] + f[5] - 2 * f[4]) + fabs (f[1] + f[7] - 2 * f[4]) +
      fabs (f[0] + f[8] - f[2] - f[6]) / 2;
}

/* A lens bends the picture's edge within a cell, which leaves some doubt. */
static TestRange
bound_positive_share (const gdouble f[9])
{
  gdouble shares[2];

  for (gint end = 0; end < 2; end++) {
    gdouble shift = (end ? 2 : -2) * bend_of (f);

    shares[end] = positive_share (
        (gdouble[]){ f[0] + shift, f[2] + shift, f[8] + shift, f[6] + shift });
  }
  return (TestRange){ shares[0], shares[1] };
}

/* The share of a cell (left, top, right, bottom) that lies between the
 * picture's two edges on an axis. Any, where the horizon crosses it. */
static TestRange
strip_share (
    const Reference *self, const gdouble cell[4], gint axis, const Nudge *nudge)
{
  gdouble size = axis ? self->in->info.height : self->in->info.width;
  gdouble near[9], far[9];
  TestRange past_near, past_far;

  for (gint i = 0; i < 9; i++) {
    /* Without blending, the cell's centre decides. */
    gint point = is_sharp (&self->map.warp) ? 4 : i;
    gint column = point % 3, row = point / 3;
    gdouble p[2],
        w = test_map_apply (&self->map,
            cell[0] + (cell[2] - cell[0]) * column / 2,
            cell[1] + (cell[3] - cell[1]) * row / 2, p);

    if (w <= 0)
      return (TestRange){ 0, 1 };
    near[i] = w * (p[axis] + nudge->input[axis] + 0.5);
    far[i] = near[i] - w * size;
  }
  past_near = bound_positive_share (near);
  past_far = bound_positive_share (far);
  return (TestRange){ fmax (past_near.low - past_far.high, 0),
    past_near.high - past_far.low };
}

/* Where two edges cross a cell, their strips bound the picture's share. */
static void
find_coverage (const Reference *self, const TestField *field, const gint at[2],
    const Nudge *nudge, Estimate *e)
{
  const gint block[] = { field->scale[0], field->scale[1] / field->fields };
  const gint frame[] = { self->parent.width, self->parent.height };
  gdouble cell[4];
  TestRange a, b;

  for (gint axis = 0; axis < 2; axis++) {
    gdouble start = nudge->output[axis] - 0.5;

    cell[axis] = start + at[axis] * block[axis];
    cell[2 + axis] = start + MIN ((at[axis] + 1) * block[axis], frame[axis]);
  }
  a = strip_share (self, cell, 0, nudge);
  b = strip_share (self, cell, 1, nudge);
  e->share = (a.low + a.high) / 2 * (b.low + b.high) / 2;
  e->shares = (TestRange){ fmax (a.low + b.low - 1, 0), fmin (a.high, b.high) };
}

/* In the field's samples. */
static gboolean
locate (const Reference *self, const TestField *field, gdouble x, gdouble y,
    const Nudge *nudge, gdouble p[2])
{
  gdouble w = test_map_apply (&self->map,
      x * field->scale[0] + field->site[0] + nudge->output[0],
      y * field->scale[1] + field->site[1] + nudge->output[1], p);

  for (gint axis = 0; axis < 2; axis++)
    p[axis] =
        (p[axis] + nudge->input[axis] - field->site[axis]) / field->scale[axis];
  return w > 0;
}

static Estimate
estimate (const Reference *self, gint c, gint x, gint y, const Nudge *nudge)
{
  const gdouble step = 1e-6;
  TestField field = test_field_of (self->in, c, y, self->in->is_interlaced);
  Estimate e = { .share = 1, .shares = { 1, 1 } };
  gint row = y / field.fields;
  gdouble centre[2], slope[2][2] = {};

  if (!locate (self, &field, x, row, nudge, centre))
    return (Estimate){};
  if (self->map.warp.border == TEST_BORDER_CONSTANT)
    find_coverage (self, &field, (gint[]){ x, y }, nudge, &e);
  if (e.shares.high <= 0)
    return e;

  e.is_vague = fabs (centre[0] - field.size[0] / 2.0) > field.size[0] + FAR ||
      fabs (centre[1] - field.size[1] / 2.0) > field.size[1] + FAR;
  for (gint by = 0; by < 2; by++) {
    gdouble moved[2];

    locate (self, &field, x + !by * step, row + by * step, nudge, moved);
    for (gint axis = 0; axis < 2; axis++)
      slope[axis][by] = (moved[axis] - centre[axis]) / step *
          field.scale[axis] / field.scale[by];
  }
  e.is_vague |=
      add_footprint (self, &field, &e.sums, centre, slope, nudge->footprint);
  return e;
}

/* NAN where negative taps all but cancel the alpha that divides the colour. */
static gdouble
blend (const Reference *self, gint c, Sums sums, gdouble share)
{
  gdouble most = test_levels_of (&self->in->info, c).most, value;

  sums = (Sums){ share * sums.plain, share * sums.weighted, share * sums.alpha,
    share * sums.absolute_alpha };
  add_value (&sums, 1 - share, self->background[c],
      self->has_alpha && c != GST_VIDEO_COMP_A
          ? self->background[GST_VIDEO_COMP_A]
          : 1);
  if (sums.alpha < 0.02 * sums.absolute_alpha)
    return NAN;
  value = sums.absolute_alpha > 0 ? sums.weighted / sums.alpha : sums.plain;
  return CLAMP (value, 0, most);
}

static gdouble
sample (TestReference *reference, gint c, gint x, gint y)
{
  const Reference *self = (Reference *) reference;
  Estimate e = estimate (self, c, x, y, &(Nudge){ .footprint = 0 });

  return blend (self, c, e.sums, e.share);
}

static TestRange
allow (TestReference *reference, gint c, gint x, gint y)
{
  const Reference *self = (Reference *) reference;
  gdouble slack = is_sharp (&self->map.warp) ? 0.51 : 1;
  TestRange range = { INFINITY, -INFINITY };

  /* Eight ways in the input and in the output, and two for the footprint. */
  for (gint i = 0; i < 18; i++) {
    Nudge nudge = { .footprint = i % 9 != 4 ? 0 : i < 9 ? 1e-4 : -1e-4 };
    gdouble *moved = i < 9 ? nudge.input : nudge.output;
    gint row = i / 3 % 3;
    Estimate e;

    moved[0] = (i % 3 - 1) * POSITION_ERROR;
    moved[1] = (row - 1) * POSITION_ERROR;
    e = estimate (self, c, x, y, &nudge);
    for (gint end = 0; end < 2; end++) {
      gdouble value =
          blend (self, c, e.sums, end ? e.shares.high : e.shares.low);

      if (e.is_vague || isnan (value))
        return (TestRange){ 0, test_levels_of (&self->in->info, c).most };
      range = (TestRange){ fmin (range.low, value - slack),
        fmax (range.high, value + slack) };
    }
  }
  /* A value may peak between two nudges. */
  slack = (range.high - range.low - 2 * slack) / 50;
  return (TestRange){ range.low - slack, range.high + slack };
}

static void
convert_background (Reference *self, guint32 argb)
{
  const GstVideoInfo *info = &self->in->info;
  gdouble r = (argb >> 16 & 255) / 255.0, g = (argb >> 8 & 255) / 255.0;
  gdouble b = (argb & 255) / 255.0, kr = 0.299, kb = 0.114;
  gdouble shares[] = { r, g, b, (argb >> 24) / 255.0 };

  if (GST_VIDEO_INFO_IS_YUV (info))
    gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &kr, &kb);
  if (!GST_VIDEO_INFO_IS_RGB (info)) {
    shares[0] = g + kr * (r - g) + kb * (b - g);
    shares[1] = (b - shares[0]) / (2 - 2 * kb);
    shares[2] = (r - shares[0]) / (2 - 2 * kr);
  }
  for (gint c = 0; c < GST_VIDEO_MAX_COMPONENTS; c++) {
    TestLevels levels = test_levels_of (info, c);

    self->background[c] =
        fmin (levels.black + levels.span * shares[c], levels.most);
  }
}

TestReference *
test_warp_reference_new (const TestWarp *warp, const TestPicture *in)
{
  Reference *self = g_new0 (Reference, 1);
  gdouble shrink;

  test_map_init (&self->map, warp, &in->info);
  self->parent = (TestReference){ self->map.warp.width, self->map.warp.height,
    sample, allow, NULL };
  self->in = in;
  self->has_alpha = GST_VIDEO_INFO_HAS_ALPHA (&in->info);
  convert_background (self, warp->background);

  /* The cost near the horizon is bounded. */
  shrink = (gdouble) in->info.width * in->info.height / self->parent.width /
      self->parent.height;
  self->most_probes = !warp->antialias || is_sharp (warp)
      ? 1
      : fmax (4 * shrink, warp->border == TEST_BORDER_CONSTANT ? 4096 : 64);
  return &self->parent;
}
