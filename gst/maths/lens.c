/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "lens.h"

#include "error.h"

#include <math.h>
#include <string.h>

/* The widest view that a flat picture is asked to hold, from its axis. */
static constexpr gint MAX_DEGREES = 89;
static constexpr gint STEPS_PER_DEGREE = 4;

GstOclNumbers *
gst_ocl_camera_read (const gchar *text, GError **error)
{
  g_autoptr (GstOclNumbers) numbers = gst_ocl_matrix_read (text, error);

  if (!numbers)
    return NULL;
  if (gst_ocl_numbers_count (numbers) == 9 && numbers->values[3] == 0 &&
      numbers->values[6] == 0 && numbers->values[7] == 0 &&
      numbers->values[8] == 1)
    return g_steal_pointer (&numbers);
  gst_ocl_refuse (error,
      "a camera matrix has the form \"fx 0 cx; 0 fy cy; 0 0 1\" (MATLAB's is "
      "transposed)");
  return NULL;
}

GstOclNumbers *
gst_ocl_distortion_read (const gchar *text, GError **error)
{
  g_autoptr (GstOclNumbers) numbers =
      gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_TAPS, error);
  gint count = numbers ? gst_ocl_numbers_count (numbers) : 0;

  if (!numbers)
    return NULL;
  if ((count == 4 || count == 5 || count == 8) &&
      (numbers->width == 1 || numbers->width == count))
    return g_steal_pointer (&numbers);
  gst_ocl_refuse (error,
      "found %d values in rows of %d, but distortion is one row of 4, 5 or 8",
      count, numbers->width);
  return NULL;
}

/* Where a ray at this radius lands, tangential terms aside. */
static gdouble
distort_radius (const GstOclLens *lens, gdouble r)
{
  const gdouble *k = lens->k;
  gdouble a = lens->model == GST_OCL_LENS_FISHEYE ? atan (r) : r, s = a * a;

  if (lens->model == GST_OCL_LENS_FISHEYE)
    return a * (1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3]))));
  return a * (1 + s * (k[0] + s * (k[1] + s * k[4]))) /
      (1 + s * (k[5] + s * (k[6] + s * k[7])));
}

static GstOclPoint
tangential (const GstOclLens *lens, GstOclPoint p)
{
  gdouble p1 = lens->k[2], p2 = lens->k[3], r2 = p.x * p.x + p.y * p.y;

  if (lens->model == GST_OCL_LENS_FISHEYE)
    return (GstOclPoint){ 0, 0 };
  return (GstOclPoint){ 2 * p1 * p.x * p.y + p2 * (r2 + 2 * p.x * p.x),
    p1 * (r2 + 2 * p.y * p.y) + 2 * p2 * p.x * p.y };
}

/* The radius up to which wider rays land further out. */
static gdouble
find_fold (const GstOclLens *lens)
{
  gdouble radius = 0, landed = 0;

  for (gint step = 1; step <= MAX_DEGREES * STEPS_PER_DEGREE; step++) {
    gdouble next = tan (step * G_PI / 180 / STEPS_PER_DEGREE);
    gdouble next_landed = distort_radius (lens, next);

    if (!(next_landed > landed))
      break;
    radius = next;
    landed = next_landed;
  }
  return radius;
}

static GstOclPoint
to_lens_units (const GstOclLens *lens, GstOclPoint point)
{
  gst_ocl_matrix_apply (gst_ocl_matrix_invert (lens->camera), point, &point);
  return point;
}

gboolean
gst_ocl_lens_init (GstOclLens *lens, GstOclLensModel model,
    const GstOclNumbers *camera, const GstOclNumbers *distortion,
    const GstOclPoint frame[4], GError **error)
{
  gint count = distortion ? gst_ocl_numbers_count (distortion) : 0;

  if (!camera)
    return gst_ocl_refuse (
        error, "%s: needs a camera-matrix", distortion ? "distortion" : "lens");
  if (model == GST_OCL_LENS_FISHEYE && count > 4)
    return gst_ocl_refuse (
        error, "distortion: lens=fisheye takes 4 values, not %d", count);

  *lens = (GstOclLens){ .model = model,
    .camera = gst_ocl_matrix_from_numbers (camera) };
  if (distortion)
    memcpy (lens->k, distortion->values, count * sizeof (gdouble));

  /* Within the frame the model holds as OpenCV has it, folded or not. */
  lens->max_radius = lens->fold_radius = find_fold (lens);
  for (gint i = 0; i < 4; i++) {
    GstOclPoint corner = to_lens_units (lens, frame[i]);

    lens->max_radius = fmax (lens->max_radius, hypot (corner.x, corner.y));
  }
  return TRUE;
}

/* As in OpenCV, the skew counts only on the corrected side. */
gboolean
gst_ocl_lens_distort (const GstOclLens *lens, GstOclPoint *point)
{
  const gdouble *m = lens->camera.m;
  GstOclPoint p = to_lens_units (lens, *point), bend = tangential (lens, p);
  gdouble r = hypot (p.x, p.y);
  gdouble scale = r > 0 ? distort_radius (lens, r) / r : 1;

  point->x = m[0] * (p.x * scale + bend.x) + m[2];
  point->y = m[4] * (p.y * scale + bend.y) + m[5];
  return r <= lens->max_radius;
}

static gdouble
correct_radius (const GstOclLens *lens, gdouble landed)
{
  /* Halving finds the ray only where the model rises all the way. */
  gboolean is_inside = landed <= distort_radius (lens, lens->fold_radius);
  gdouble low = is_inside ? 0 : lens->fold_radius;
  gdouble high = is_inside ? lens->fold_radius : lens->max_radius;

  for (gint i = 0; i < 40; i++) {
    gdouble middle = (low + high) / 2;

    *(distort_radius (lens, middle) < landed ? &low : &high) = middle;
  }
  return low;
}

GstOclPoint
gst_ocl_lens_correct (const GstOclLens *lens, GstOclPoint point)
{
  const gdouble *m = lens->camera.m;
  GstOclPoint seen = { (point.x - m[2]) / m[0], (point.y - m[5]) / m[4] };
  GstOclPoint p = { 0, 0 };

  /* The tangential part is small, so a few rounds settle it. */
  for (gint round = 0; round < 5; round++) {
    GstOclPoint bend = tangential (lens, p);
    GstOclPoint radial = { seen.x - bend.x, seen.y - bend.y };
    gdouble landed = hypot (radial.x, radial.y);
    gdouble scale = landed > 0 ? correct_radius (lens, landed) / landed : 1;

    p = (GstOclPoint){ radial.x * scale, radial.y * scale };
  }
  gst_ocl_matrix_apply (lens->camera, p, &p);
  return p;
}
