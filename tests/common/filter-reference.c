/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference-private.h"

#include <math.h>

static constexpr gint WIDE_SIGMA = 8;

/* Taps on a component's own grid: a block, or else a row for each axis. */
typedef struct {
  gint first[3], size[3];
  gdouble *block, *rows[3];
  /* The sums along x of the input's rows, for the last column asked for. */
  gint column;
  gdouble *row_sums;
} Stencil;

typedef struct {
  TestReference parent;
  TestFilter filter;
  TestPicture *const *frames;
  gint n_frames, index;
  /* Output pixel n shows input pixel n + shift. */
  gint size[3], shift[2];
  gboolean is_whole;
  /* By component: the kernel, and its transpose. */
  Stencil stencils[GST_VIDEO_MAX_COMPONENTS][2];
} Reference;

TestFilter
test_filter_default (void)
{
  return (TestFilter){ .size = { 1, 1, 1 },
    .anchor = { -1, -1 },
    .gain = 1,
    .border = TEST_BORDER_MIRROR,
    .channels = TEST_CHANNEL_ALPHA - 1 };
}

static const TestPicture *
current (const Reference *self)
{
  return self->frames[self->index];
}

static gboolean
has_taps (const TestFilter *filter, gint axis)
{
  return filter->kernel || filter->axes[axis];
}

static gint
gaussian_radius (const Reference *self, gdouble sigma)
{
  return (gint) ceil (sigma *
      (GST_VIDEO_INFO_COMP_DEPTH (&current (self)->info, 0) > 8 ? 4 : 3));
}

/* From the output pixel to the input pixel under a tap, as it was written. */
static gint
tap_offset (const Reference *self, gint axis, gint tap)
{
  const TestFilter *f = &self->filter;
  gint last = self->size[axis] - 1, place = f->flip ? last - tap : tap;

  if (axis == 2)
    return place - last + f->lookahead;
  if (f->extent != TEST_EXTENT_SAME)
    return f->extent == TEST_EXTENT_FULL ? place - last : place;
  tap -= f->anchor[axis] >= 0 && has_taps (f, axis) ? f->anchor[axis]
                                                    : self->size[axis] / 2;
  return f->flip ? -tap : tap;
}

static gdouble
divisor (const TestFilter *filter, const gdouble *taps, gint count)
{
  gdouble sum = 0, size = 0;

  for (gint i = 0; i < count; i++) {
    sum += taps[i];
    size += fabs (taps[i]);
  }
  return filter->normalize && sum != 0 && fabs (sum) >= 1e-6 * size ? sum : 1;
}

/* A tap's share of the sample at `index`, on a grid `scale` times as coarse. */
static gdouble
tent (gint offset, gint scale, gint index)
{
  return fmax (1 - fabs ((gdouble) offset / scale - index), 0);
}

static void
cover_taps (
    const Reference *self, Stencil *s, gint axis, gint source, gdouble scale)
{
  gint a = tap_offset (self, source, 0);
  gint b = tap_offset (self, source, self->size[source] - 1);

  s->first[axis] = (gint) floor (MIN (a, b) / scale);
  s->size[axis] = (gint) ceil (MAX (a, b) / scale) - s->first[axis] + 1;
}

static void
init_gaussian (
    const Reference *self, Stencil *s, gint axis, gint source, gdouble scale)
{
  gdouble sigma = self->filter.sigma[source] / scale, sum = 0;
  gdouble centre = self->shift[source] / scale;
  gint radius = gaussian_radius (self, sigma);

  s->first[axis] = (gint) floor (centre) - radius;
  s->size[axis] = (gint) ceil (centre) + radius - s->first[axis] + 1;
  s->rows[axis] = g_new (gdouble, s->size[axis]);
  for (gint i = 0; i < s->size[axis]; i++) {
    s->rows[axis][i] =
        exp (-pow ((s->first[axis] + i - centre) / sigma, 2) / 2);
    sum += s->rows[axis][i];
  }
  for (gint i = 0; i < s->size[axis]; i++)
    s->rows[axis][i] /= sum;
}

static void
init_row (const Reference *self, Stencil *s, gint axis, gint source, gint scale)
{
  static const gdouble one = 1;
  const gdouble *given = self->filter.axes[source],
                *taps = given ? given : &one;
  gdouble sum;

  if (!given && source < 2 && self->filter.sigma[source] > 0) {
    init_gaussian (self, s, axis, source, scale);
    return;
  }
  g_assert (given || self->size[source] == 1);
  sum = divisor (&self->filter, taps, self->size[source]);
  s->rows[axis] = g_new0 (gdouble, s->size[axis]);
  for (gint tap = 0; tap < self->size[source]; tap++)
    for (gint i = 0; i < s->size[axis]; i++)
      s->rows[axis][i] += taps[tap] / sum *
          tent (tap_offset (self, source, tap), scale, s->first[axis] + i);
}

static void
init_block (
    const Reference *self, Stencil *s, const gint scale[3], gint transposed)
{
  const gint *size = self->size;
  gint count = size[0] * size[1] * size[2];
  gdouble sum = divisor (&self->filter, self->filter.kernel, count);

  s->block = g_new0 (gdouble, (gsize) s->size[0] * s->size[1] * s->size[2]);
  for (gint n = 0; n < count; n++) {
    const gint offsets[] = { tap_offset (self, 0, n % size[0]),
      tap_offset (self, 1, n / size[0] % size[1]) };
    gint dx = offsets[transposed], dy = offsets[!transposed];
    gint t = tap_offset (self, 2, n / size[0] / size[1]) - s->first[2];

    for (gint j = 0; j < s->size[1]; j++) {
      gdouble share = tent (dy, scale[1], s->first[1] + j);

      for (gint i = 0; i < s->size[0] && share > 0; i++)
        s->block[(t * s->size[1] + j) * s->size[0] + i] +=
            self->filter.kernel[n] / sum * share *
            tent (dx, scale[0], s->first[0] + i);
    }
  }
}

static TestField
field_at (const Reference *self, gint frame, gint component, gint row)
{
  return test_field_of (self->frames[CLAMP (frame, 0, self->n_frames - 1)],
      component, row, current (self)->is_interlaced);
}

static void
init_stencil (Reference *self, gint component, gint transposed)
{
  Stencil *s = &self->stencils[component][transposed];
  TestField field = field_at (self, self->index, component, 0);
  const gint scale[] = { field.scale[0], field.scale[1], 1 };

  for (gint axis = 0; axis < 3; axis++) {
    gint source = axis < 2 ? axis ^ transposed : axis;

    cover_taps (self, s, axis, source, scale[axis]);
    if (!self->filter.kernel)
      init_row (self, s, axis, source, scale[axis]);
  }
  if (self->filter.kernel)
    init_block (self, s, scale, transposed);
  s->column = -1;
  s->row_sums =
      g_new (gdouble, (gsize) s->size[2] * current (self)->info.height);
}

/* Counted from black, which is also what lies beyond a constant border. */
static gdouble
sum_row (const Reference *self, const TestField *field, const gdouble *taps,
    gint count, gint left, gint row)
{
  gdouble black =
      test_levels_of (&field->picture->info, field->component).black;
  gdouble sum = 0;

  for (gint i = 0; i < count; i++) {
    gint x = test_border_index (self->filter.border, left + i, field->size[0]);

    if (x >= 0)
      sum += taps[i] * (test_field_read (field, x, row) - black);
  }
  return sum;
}

static gdouble
correlate (Reference *self, gint component, gint transposed, gint x, gint y)
{
  Stencil *s = &self->stencils[component][transposed];
  gint height = current (self)->info.height, left = x + s->first[0];
  gdouble sum = 0;

  for (gint i = 0; s->column != x && i < s->size[2] * height; i++)
    s->row_sums[i] = NAN;
  s->column = x;

  for (gint t = 0; t < s->size[2]; t++) {
    TestField field =
        field_at (self, self->index + s->first[2] + t, component, y);

    for (gint j = 0; j < s->size[1]; j++) {
      gint row = test_border_index (self->filter.border,
          y / field.fields + s->first[1] + j, field.size[1]);
      gdouble *known;

      if (row < 0)
        continue;
      if (s->block) {
        sum += sum_row (self, &field,
            s->block + (gsize) (t * s->size[1] + j) * s->size[0], s->size[0],
            left, row);
        continue;
      }
      known = &s->row_sums[t * height + row * field.fields + field.field];
      if (isnan (*known))
        *known = sum_row (self, &field, s->rows[0], s->size[0], left, row);
      sum += s->rows[2][t] * s->rows[1][j] * *known;
    }
  }
  return sum;
}

/* The input's sample that an output sample shows. */
static gdouble
read_centre (const Reference *self, gint c, gint x, gint y, gdouble beyond)
{
  TestField field = field_at (self, self->index, c, y);
  gint at[] = { x, y / field.fields };

  for (gint axis = 0; axis < 2; axis++)
    at[axis] = test_border_index (self->filter.border,
        at[axis] +
            (gint) floor ((gdouble) self->shift[axis] / field.scale[axis]),
        field.size[axis]);
  return at[0] < 0 || at[1] < 0 ? beyond
                                : test_field_read (&field, at[0], at[1]);
}

static gboolean
is_in_region (const Reference *self, const GstVideoRectangle *r, gint x, gint y)
{
  const GstVideoInfo *in = &current (self)->info;

  x += self->shift[0];
  y += self->shift[1];
  return x >= MAX (r->x, 0) && x < MIN (r->x + r->w, in->width) &&
      y >= MAX (r->y, 0) && y < MIN (r->y + r->h, in->height);
}

/* The filtered area rounds outward: a region takes a sample if it has any of
 * its luma pixels, and with `outside` spares it only if it has them all. */
static gboolean
is_filtered (const Reference *self, gint c, gint x, gint y)
{
  TestField f = field_at (self, self->index, c, y);
  gint across = f.scale[0], down = f.scale[1] / f.fields;

  if (!(test_channel_of (&current (self)->info, c) & self->filter.channels))
    return FALSE;
  if (!self->filter.regions)
    return TRUE;
  for (gint r = 0; r < self->filter.n_regions; r++) {
    gint pixels = 0, inside = 0;

    for (gint i = 0; i < across * down; i++) {
      gint column = x * across + i % across;
      gint row = (y / f.fields * down + i / across) * f.fields + f.field;

      if (column < self->parent.width && row < self->parent.height) {
        pixels++;
        inside += is_in_region (self, &self->filter.regions[r], column, row);
      }
    }
    if (inside > 0 && (!self->filter.outside || inside == pixels))
      return !self->filter.outside;
  }
  return self->filter.outside;
}

static gdouble
sample (TestReference *reference, gint c, gint x, gint y)
{
  Reference *self = (Reference *) reference;
  const TestFilter *f = &self->filter;
  TestLevels levels = test_levels_of (&current (self)->info, c);
  TestChannels channel = test_channel_of (&current (self)->info, c);
  gboolean is_kept_alpha =
      channel == TEST_CHANNEL_ALPHA && !(f->channels & channel);
  gdouble centre =
      read_centre (self, c, x, y, is_kept_alpha ? levels.most : levels.black);
  gdouble in = centre - levels.black, results[2] = { 0, 0 }, value;

  if (!is_filtered (self, c, x, y))
    return centre;
  if (channel == TEST_CHANNEL_CHROMA && f->response != TEST_RESPONSE_LINEAR)
    return levels.black;

  for (gint i = 0; i <= (f->response == TEST_RESPONSE_MAGNITUDE); i++) {
    results[i] = correlate (self, c, i, x, y);
    if (f->sharpen != 0)
      results[i] = in + f->sharpen * (in - results[i]);
  }
  value = f->gain *
      (f->response == TEST_RESPONSE_LINEAR ? results[0]
                                           : hypot (results[0], results[1]));
  if (channel != TEST_CHANNEL_CHROMA)
    value += f->bias * levels.span / 255;
  return CLAMP (levels.black + value, 0, levels.most);
}

static gdouble
absolute_sum (const gdouble *taps, gint count)
{
  gdouble sum = 0;

  for (gint i = 0; i < count; i++)
    sum += fabs (taps[i]);
  return sum;
}

/* A wide Gaussian may be 2 codes of 8 bits off, before the later steps. */
static gdouble
wide_allowance (const Reference *self, gint c)
{
  const TestFilter *f = &self->filter;
  const Stencil *s = &self->stencils[c][0];
  gdouble leverage = fabs (f->gain) * fmax (fabs (f->sharpen), 1);
  gboolean is_wide = FALSE;

  for (gint axis = 0; axis < 2; axis++)
    is_wide |= !has_taps (f, axis) && f->sigma[axis] >= WIDE_SIGMA;
  if (!is_wide)
    return 0;
  for (gint axis = 0; axis < 3; axis++)
    leverage *= absolute_sum (s->rows[axis], s->size[axis]);
  if (f->response == TEST_RESPONSE_MAGNITUDE)
    leverage *= G_SQRT2;
  return 2 * fmax (leverage, 1) *
      test_levels_of (&current (self)->info, c).most / 255;
}

static TestRange
allow (TestReference *reference, gint c, gint x, gint y)
{
  Reference *self = (Reference *) reference;
  gdouble value = sample (reference, c, x, y);
  gdouble slack = fmax (wide_allowance (self, c), 1);

  if (!is_filtered (self, c, x, y) ||
      (self->is_whole && value == floor (value)))
    slack = 0;
  return (TestRange){ value - slack, value + slack };
}

static gboolean
are_whole (const gdouble *numbers, gint count)
{
  for (gint i = 0; numbers && i < count; i++)
    if (numbers[i] != floor (numbers[i]))
      return FALSE;
  return TRUE;
}

static gboolean
is_whole (const TestFilter *f)
{
  gboolean result = !f->normalize && f->sigma[0] == 0 && f->sigma[1] == 0 &&
      f->response != TEST_RESPONSE_MAGNITUDE &&
      are_whole ((gdouble[]){ f->gain, f->sharpen }, 2) &&
      are_whole (f->kernel, f->size[0] * f->size[1] * f->size[2]);

  for (gint axis = 0; axis < 3; axis++)
    result &= are_whole (f->axes[axis], f->size[axis]);
  return result;
}

static void
clear (TestReference *reference)
{
  Reference *self = (Reference *) reference;

  for (gint i = 0; i < 2 * GST_VIDEO_MAX_COMPONENTS; i++) {
    Stencil *s = &self->stencils[i / 2][i % 2];

    g_free (s->block);
    g_free (s->row_sums);
    for (gint axis = 0; axis < 3; axis++)
      g_free (s->rows[axis]);
  }
}

TestReference *
test_filter_reference_new (const TestFilter *filter, TestPicture *const *frames,
    gint n_frames, gint index)
{
  Reference *self = g_new0 (Reference, 1);
  const GstVideoInfo *in = &frames[index]->info;
  gint sign = (gint[]){ 0, 1, -1 }[filter->extent];

  *self = (Reference){ .filter = *filter,
    .frames = frames,
    .n_frames = n_frames,
    .index = index,
    .is_whole = is_whole (filter) };
  for (gint axis = 0; axis < 3; axis++)
    self->size[axis] = has_taps (filter, axis) ? filter->size[axis]
        : axis < 2 ? 2 * gaussian_radius (self, filter->sigma[axis]) + 1
                   : 1;
  for (gint axis = 0; axis < 2 && sign != 0; axis++)
    self->shift[axis] = tap_offset (self, axis, self->size[axis] / 2);
  self->parent = (TestReference){ in->width + sign * (self->size[0] - 1),
    in->height + sign * (self->size[1] - 1), sample, allow, clear };

  for (gint c = 0; c < frames[index]->n_components; c++)
    for (gint i = 0; i <= (filter->response == TEST_RESPONSE_MAGNITUDE); i++)
      init_stencil (self, c, i);
  return &self->parent;
}
