/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels as users give them: by name, as numbers or in a file. */

#include "taps.h"

#include "error.h"
#include "homography.h"

#include <math.h>
#include <string.h>

/* Sums of larger taps would overflow a float. */
static constexpr gdouble MAX_TAP = 1e9;
/* Into how many strips a tap is cut to measure what a shape covers. */
static constexpr gint STRIPS = 256;

static const struct {
  const gchar *name, *taps;
} fixed_kernels[] = {
  { "sharpen", "0 -1 0; -1 5 -1; 0 -1 0" },
  { "emboss", "-2 -1 0; -1 1 1; 0 1 2" },
  { "laplacian", "0 1 0; 1 -4 1; 0 1 0" },
  { "sobel", "-1 0 1; -2 0 2; -1 0 1" },
  { "scharr", "-3 0 3; -10 0 10; -3 0 3" },
  { "prewitt", "-1 0 1; -1 0 1; -1 0 1" },
};

/* A disc, or else a stroke one pixel wide, about the origin. */
typedef struct {
  gdouble radius;
  gdouble length, cosine, sine;
} Shape;

/* Narrows low..high to the y where |slope * y + offset| <= half. */
static void
clip_to_band (
    gdouble slope, gdouble offset, gdouble half, gdouble *low, gdouble *high)
{
  if (slope != 0) {
    *low = fmax (*low, -offset / slope - half / fabs (slope));
    *high = fmin (*high, -offset / slope + half / fabs (slope));
  } else if (fabs (offset) > half) {
    *high = -INFINITY;
  }
}

static void
cut_shape (const Shape *shape, gdouble x, gdouble *low, gdouble *high)
{
  if (shape->radius > 0) {
    *high = sqrt (fmax (shape->radius * shape->radius - x * x, 0));
    *low = -*high;
    return;
  }
  *low = -INFINITY;
  *high = INFINITY;
  clip_to_band (shape->sine, x * shape->cosine, shape->length / 2, low, high);
  clip_to_band (shape->cosine, -x * shape->sine, 0.5, low, high);
}

static GstOclNumbers *
draw_shape (const Shape *shape, gdouble width, gdouble height, GError **error)
{
  gdouble reach_x = fmax (ceil ((width - 1) / 2 - 1e-9), 0);
  gdouble reach_y = fmax (ceil ((height - 1) / 2 - 1e-9), 0);
  GstOclNumbers *taps;

  if (2 * fmax (reach_x, reach_y) + 1 > GST_OCL_MAX_KERNEL_SIDE) {
    gst_ocl_refuse (error, "a kernel of %gx%g is past the limit of %dx%d",
        2 * reach_x + 1, 2 * reach_y + 1, GST_OCL_MAX_KERNEL_SIDE,
        GST_OCL_MAX_KERNEL_SIDE);
    return NULL;
  }
  if (reach_x + reach_y == 0)
    return gst_ocl_taps_box (1);

  taps =
      gst_ocl_numbers_new (2 * (gint) reach_x + 1, 2 * (gint) reach_y + 1, 1);
  for (gint strip = 0; strip < taps->width * STRIPS; strip++) {
    gdouble low, high;

    cut_shape (shape, (strip + 0.5) / STRIPS - 0.5 - reach_x, &low, &high);
    for (gint y = 0; y < taps->height; y++)
      taps->values[y * taps->width + strip / STRIPS] += fmax (
          0, fmin (high, y - reach_y + 0.5) - fmax (low, y - reach_y - 0.5));
  }
  gst_ocl_taps_normalize (taps);
  return taps;
}

static GstOclNumbers *
make_box (gdouble size, gboolean is_square, GError **error)
{
  gint limit = is_square ? GST_OCL_MAX_KERNEL_SIDE : GST_OCL_MAX_AXIS_TAPS;
  GstOclNumbers *taps;

  if (size != floor (size) || size > limit) {
    gst_ocl_refuse (error, "box(%g) needs a whole number up to the limit of %d",
        size, limit);
    return NULL;
  }
  taps = gst_ocl_taps_box ((gint) (is_square ? size * size : size));
  taps->width = (gint) size;
  taps->height = is_square ? taps->width : 1;
  return taps;
}

static GstOclNumbers *
make_shape (
    const gchar *name, const gchar *arguments, gboolean is_2d, GError **error)
{
  gboolean is_motion = g_str_equal (name, "motion");
  g_autoptr (GstOclNumbers) given =
      gst_ocl_numbers_parse (arguments, GST_OCL_NUMBERS_COORDINATES, NULL);
  Shape shape = {};

  if (!given || gst_ocl_numbers_count (given) != (is_motion ? 2 : 1) ||
      given->values[0] <= 0) {
    gst_ocl_refuse (error, "%s takes %s", name,
        is_motion ? "a positive length and degrees, as in motion(9,45)"
                  : "one positive size in brackets, such as (5)");
    return NULL;
  }
  if (g_str_equal (name, "box"))
    return make_box (given->values[0], is_2d, error);

  if (!is_motion) {
    shape.radius = given->values[0];
    return draw_shape (&shape, 2 * shape.radius, 2 * shape.radius, error);
  }
  shape.length = given->values[0];
  gst_ocl_sincos_degrees (given->values[1], &shape.sine, &shape.cosine);
  return draw_shape (&shape,
      shape.length * fabs (shape.cosine) + fabs (shape.sine),
      shape.length * fabs (shape.sine) + fabs (shape.cosine), error);
}

static GstOclNumbers *
read_taps (const gchar *text, gboolean is_2d, GError **error)
{
  g_autoptr (GRegex) pattern =
      g_regex_new ("^[\\s'\"]*+([a-z]++)\\s*+(\\([^()]{0,80}\\))?[\\s'\"]*+$",
          G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree gchar *word = NULL, *name = NULL, *arguments = NULL;

  if (!g_regex_match (pattern, text, 0, &match))
    return gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_TAPS, error);

  word = g_match_info_fetch (match, 1);
  name = g_ascii_strdown (word, -1);
  if (g_match_info_get_match_count (match) > 2)
    arguments = g_match_info_fetch (match, 2);
  for (gsize i = 0; i < G_N_ELEMENTS (fixed_kernels); i++)
    if (is_2d && !arguments && g_str_equal (name, fixed_kernels[i].name))
      return gst_ocl_numbers_parse (
          fixed_kernels[i].taps, GST_OCL_NUMBERS_TAPS, error);
  if (g_str_equal (name, "box") ||
      (is_2d && (g_str_equal (name, "disc") || g_str_equal (name, "motion"))))
    return make_shape (name, arguments ? arguments : "", is_2d, error);

  if (arguments && gst_ocl_numbers_is_wrapper (word))
    return gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_TAPS, error);
  gst_ocl_refuse (error, "\"%.40s%s\" is neither finite numbers nor %s", word,
      arguments ? "(...)" : "",
      is_2d ? "one of sharpen, emboss, laplacian, sobel, scharr, prewitt, "
              "box(n), disc(radius) and motion(length,degrees)"
            : "box(n)");
  return NULL;
}

static gboolean
check_values (const GstOclNumbers *taps, GError **error)
{
  for (gint i = 0; i < gst_ocl_numbers_count (taps); i++)
    if (fabs (taps->values[i]) > MAX_TAP)
      return gst_ocl_refuse (error, "tap %d is %g, past the limit of %g", i + 1,
          taps->values[i], MAX_TAP);
  return TRUE;
}

static gboolean
check_frames (gint frames, GError **error)
{
  return frames <= GST_OCL_MAX_FRAMES ||
      gst_ocl_refuse (error, "%d frames are past the limit of %d", frames,
          GST_OCL_MAX_FRAMES);
}

static GstOclNumbers *
shape_kernel (GstOclNumbers *given, GError **error)
{
  g_autoptr (GstOclNumbers) taps = given;

  if (!taps || !check_values (taps, error) ||
      !check_frames (taps->frames, error))
    return NULL;
  if (MAX (taps->width, taps->height) > GST_OCL_MAX_KERNEL_SIDE) {
    gst_ocl_refuse (error,
        "a kernel of %dx%d is past the limit of %dx%d; oclsepconv takes "
        "longer ones",
        taps->width, taps->height, GST_OCL_MAX_KERNEL_SIDE,
        GST_OCL_MAX_KERNEL_SIDE);
    return NULL;
  }
  for (gint side = 3; side <= 7; side += 2)
    if (taps->flat && taps->width == side * side)
      return gst_ocl_taps_reshape (taps, side, side, 1, FALSE);
  return g_steal_pointer (&taps);
}

GstOclNumbers *
gst_ocl_taps_read_kernel (const gchar *text, GError **error)
{
  return shape_kernel (read_taps (text, TRUE, error), error);
}

GstOclNumbers *
gst_ocl_taps_read_file (const gchar *path, GError **error)
{
  return shape_kernel (gst_ocl_numbers_load (path, error), error);
}

GstOclNumbers *
gst_ocl_taps_read_axis (const gchar *text, GError **error)
{
  g_autoptr (GstOclNumbers) taps = read_taps (text, FALSE, error);
  gint count;

  if (!taps || !check_values (taps, error))
    return NULL;
  count = gst_ocl_numbers_count (taps);
  if (count != MAX (taps->width, MAX (taps->height, taps->frames)))
    gst_ocl_refuse (error,
        "one axis takes one row of taps, not %d rows of %d; oclconvolve takes "
        "2D kernels",
        count / taps->width, taps->width);
  else if (count > GST_OCL_MAX_AXIS_TAPS)
    gst_ocl_refuse (error, "%d taps are past the limit of %d", count,
        GST_OCL_MAX_AXIS_TAPS);
  else
    return gst_ocl_taps_reshape (taps, count, 1, 1, FALSE);
  return NULL;
}

GstOclNumbers *
gst_ocl_taps_read_time (const gchar *text, GError **error)
{
  g_autoptr (GstOclNumbers) taps = gst_ocl_taps_read_axis (text, error);

  return taps && check_frames (taps->width, error) ? g_steal_pointer (&taps)
                                                   : NULL;
}
