/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "homography.h"

#include "error.h"

#include <math.h>
#include <string.h>

void
gst_ocl_sincos_degrees (gdouble degrees, gdouble *sine, gdouble *cosine)
{
  gdouble turn = fmod (degrees, 360);

  *sine = sin (turn * G_PI / 180);
  *cosine = cos (turn * G_PI / 180);
  if (fmod (turn, 90) == 0) {
    *sine = round (*sine);
    *cosine = round (*cosine);
  }
}

GstOclMatrix
gst_ocl_matrix_stretch (
    gdouble scale_x, gdouble scale_y, gdouble shift_x, gdouble shift_y)
{
  return (
      GstOclMatrix){ { scale_x, 0, shift_x, 0, scale_y, shift_y, 0, 0, 1 } };
}

GstOclMatrix
gst_ocl_matrix_then (GstOclMatrix first, GstOclMatrix second)
{
  GstOclMatrix result = {};

  for (gint i = 0; i < 9; i++)
    for (gint k = 0; k < 3; k++)
      result.m[i] += second.m[i / 3 * 3 + k] * first.m[k * 3 + i % 3];
  return result;
}

GstOclMatrix
gst_ocl_matrix_scale (GstOclMatrix matrix, gdouble factor)
{
  for (gint i = 0; i < 9; i++)
    matrix.m[i] *= factor;
  return matrix;
}

static gdouble
at (const GstOclMatrix *matrix, gint row, gint column)
{
  return matrix->m[row % 3 * 3 + column % 3];
}

static gdouble
cofactor (const GstOclMatrix *a, gint row, gint column)
{
  return at (a, row + 1, column + 1) * at (a, row + 2, column + 2) -
      at (a, row + 1, column + 2) * at (a, row + 2, column + 1);
}

gdouble
gst_ocl_matrix_determinant (GstOclMatrix matrix)
{
  gdouble sum = 0;

  for (gint column = 0; column < 3; column++)
    sum += matrix.m[column] * cofactor (&matrix, 0, column);
  return sum;
}

/* Judged by how far the determinant's terms cancel, which no unit affects. */
gboolean
gst_ocl_matrix_has_inverse (GstOclMatrix matrix)
{
  gdouble determinant = gst_ocl_matrix_determinant (matrix), size = 0;

  for (gint c = 0; c < 3; c++)
    size += fabs (matrix.m[c]) *
        (fabs (at (&matrix, 1, c + 1) * at (&matrix, 2, c + 2)) +
            fabs (at (&matrix, 1, c + 2) * at (&matrix, 2, c + 1)));
  return isnormal (determinant) && fabs (determinant) > 1e-12 * size;
}

GstOclMatrix
gst_ocl_matrix_invert (GstOclMatrix matrix)
{
  gdouble determinant = gst_ocl_matrix_determinant (matrix);
  GstOclMatrix result;

  for (gint i = 0; i < 9; i++)
    result.m[i] = cofactor (&matrix, i % 3, i / 3) / determinant;
  return result;
}

gdouble
gst_ocl_matrix_apply (
    GstOclMatrix matrix, GstOclPoint point, GstOclPoint *result)
{
  const gdouble *m = matrix.m;
  gdouble w = m[6] * point.x + m[7] * point.y + m[8];

  if (result)
    *result = (GstOclPoint){ (m[0] * point.x + m[1] * point.y + m[2]) / w,
      (m[3] * point.x + m[4] * point.y + m[5]) / w };
  return w;
}

/* Twice the area of a triangle, signed by its winding. */
static gdouble
turn (GstOclPoint a, GstOclPoint b, GstOclPoint c)
{
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/* Takes the three axes to the first three corners, and (1, 1, 1) to the last.
 */
static GstOclMatrix
from_basis (const GstOclPoint p[4])
{
  gdouble whole = turn (p[0], p[1], p[2]);
  GstOclMatrix result;

  for (gint i = 0; i < 3; i++) {
    gdouble weight = turn (p[3], p[(i + 1) % 3], p[(i + 2) % 3]) / whole;

    result.m[i] = weight * p[i].x;
    result.m[3 + i] = weight * p[i].y;
    result.m[6 + i] = weight;
  }
  return result;
}

GstOclMatrix
gst_ocl_matrix_between (const GstOclPoint from[4], const GstOclPoint to[4])
{
  return gst_ocl_matrix_then (
      gst_ocl_matrix_invert (from_basis (from)), from_basis (to));
}

GstOclMatrix
gst_ocl_matrix_from_numbers (const GstOclNumbers *numbers)
{
  GstOclMatrix matrix = gst_ocl_matrix_stretch (1, 1, 0, 0);

  memcpy (matrix.m, numbers->values,
      gst_ocl_numbers_count (numbers) * sizeof (gdouble));
  return matrix;
}

GstOclNumbers *
gst_ocl_matrix_read (const gchar *text, GError **error)
{
  g_autoptr (GstOclNumbers) numbers =
      gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_COORDINATES, error);
  gint count = numbers ? gst_ocl_numbers_count (numbers) : 0;

  if (!numbers)
    return NULL;
  if ((count != 6 && count != 9) ||
      (numbers->width != 3 && numbers->width != count))
    gst_ocl_refuse (error,
        "found %d values in rows of %d, but a matrix has 2 or 3 rows of 3",
        count, numbers->width);
  else if (!gst_ocl_matrix_has_inverse (gst_ocl_matrix_from_numbers (numbers)))
    gst_ocl_refuse (error, "the matrix is singular: it has no inverse");
  else
    return g_steal_pointer (&numbers);
  return NULL;
}

static gboolean
check_corners (const GstOclPoint p[4], GError **error)
{
  gdouble size = 0;
  gint clockwise = 0;

  for (gint i = 1; i < 4; i++)
    size = fmax (size, hypot (p[i].x - p[0].x, p[i].y - p[0].y));
  for (gint i = 0; i < 4; i++) {
    gdouble area = turn (p[i], p[(i + 1) % 4], p[(i + 2) % 4]);

    if (!(fabs (area) > 1e-9 * size * size))
      return gst_ocl_refuse (error, "corners %d, %d and %d lie on a line",
          i + 1, (i + 1) % 4 + 1, (i + 2) % 4 + 1);
    clockwise += area > 0;
  }
  if (clockwise % 4 == 0)
    return TRUE;
  return gst_ocl_refuse (error,
      "%s; the order is top left, top right, bottom right, bottom left",
      clockwise == 2 ? "the corners cross"
                     : "the corners are not convex, so their picture would "
                       "cross itself");
}

GstOclNumbers *
gst_ocl_corners_read (const gchar *text, GError **error)
{
  g_autoptr (GstOclNumbers) numbers =
      gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_COORDINATES, error);
  GstOclPoint corners[4];

  if (!numbers)
    return NULL;
  if (gst_ocl_numbers_count (numbers) != 8 ||
      (numbers->width != 2 && numbers->width != 8)) {
    gst_ocl_refuse (error,
        "found %d values in rows of %d, but corners are 4 rows of x,y",
        gst_ocl_numbers_count (numbers), numbers->width);
    return NULL;
  }
  memcpy (corners, numbers->values, sizeof corners);
  return check_corners (corners, error) ? g_steal_pointer (&numbers) : NULL;
}
