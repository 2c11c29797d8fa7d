/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arithmetic on kernels. */

#include "taps.h"

#include "layout.h"

#include <math.h>

GstOclNumbers *
gst_ocl_taps_box (gint count)
{
  GstOclNumbers *taps = gst_ocl_numbers_new (count, 1, 1);

  for (gint i = 0; i < count; i++)
    taps->values[i] = 1.0 / count;
  return taps;
}

GstOclNumbers *
gst_ocl_taps_gaussian (gdouble sigma, gdouble centre, gint radius, gint *first)
{
  gint start = (gint) floor (centre) - radius;
  GstOclNumbers *taps =
      gst_ocl_numbers_new ((gint) ceil (centre) + radius - start + 1, 1, 1);
  /* Counting from the nearest tap keeps a narrow bell from vanishing. */
  gdouble nearest = centre - round (centre);

  for (gint i = 0; i < taps->width; i++) {
    gdouble distance = start + i - centre;

    taps->values[i] =
        exp ((nearest * nearest - distance * distance) / sigma / sigma / 2);
  }
  gst_ocl_taps_normalize (taps);
  *first = start;
  return taps;
}

GstOclNumbers *
gst_ocl_taps_reshape (const GstOclNumbers *taps, gint width, gint height,
    gint frames, gboolean reverse)
{
  GstOclNumbers *result = gst_ocl_numbers_new (width, height, frames);
  gint count = gst_ocl_numbers_count (taps);

  for (gint i = 0; i < count; i++)
    result->values[i] = taps->values[reverse ? count - 1 - i : i];
  return result;
}

GstOclNumbers *
gst_ocl_taps_transpose (const GstOclNumbers *taps)
{
  GstOclNumbers *result =
      gst_ocl_numbers_new (taps->height, taps->width, taps->frames);
  const gdouble *tap = taps->values;

  for (gint t = 0; t < taps->frames; t++)
    for (gint y = 0; y < taps->height; y++)
      for (gint x = 0; x < taps->width; x++)
        result->values[(t * taps->width + x) * taps->height + y] = *tap++;
  return result;
}

void
gst_ocl_taps_normalize (GstOclNumbers *taps)
{
  gint count = gst_ocl_numbers_count (taps);
  gdouble sum = 0, size = 0;

  for (gint i = 0; i < count; i++) {
    sum += taps->values[i];
    size += fabs (taps->values[i]);
  }
  if (sum == 0 || fabs (sum) < 1e-6 * size)
    return;
  for (gint i = 0; i < count; i++)
    taps->values[i] /= sum;
}

static gint
coarse_count (gint first, gint count, gint scale)
{
  return gst_ocl_ceil_div (first + count - 1, scale) -
      gst_ocl_floor_div (first, scale) + 1;
}

GstOclNumbers *
gst_ocl_taps_subsample (
    const GstOclNumbers *taps, const gint scale[2], gint first[2])
{
  GstOclNumbers *result =
      gst_ocl_numbers_new (coarse_count (first[0], taps->width, scale[0]),
          coarse_count (first[1], taps->height, scale[1]), taps->frames);
  const gdouble *tap = taps->values;
  gint skip[2];

  for (gint axis = 0; axis < 2; axis++) {
    gint coarse = gst_ocl_floor_div (first[axis], scale[axis]);

    skip[axis] = first[axis] - coarse * scale[axis];
    first[axis] = coarse;
  }

  for (gint t = 0; t < taps->frames; t++) {
    for (gint y = skip[1]; y < skip[1] + taps->height; y++) {
      for (gint x = skip[0]; x < skip[0] + taps->width; x++, tap++) {
        gdouble right = (gdouble) (x % scale[0]) / scale[0];
        gdouble down = (gdouble) (y % scale[1]) / scale[1];
        gint index =
            (t * result->height + y / scale[1]) * result->width + x / scale[0];

        for (gint j = 0; j <= (down > 0); j++)
          for (gint i = 0; i <= (right > 0); i++)
            result->values[index + j * result->width + i] +=
                *tap * (i ? right : 1 - right) * (j ? down : 1 - down);
      }
    }
  }
  return result;
}

GstOclNumbers *
gst_ocl_taps_multiply (GstOclNumbers *const axes[3])
{
  GstOclNumbers *result =
      gst_ocl_numbers_new (axes[0]->width, axes[1]->width, axes[2]->width);
  gdouble *tap = result->values;

  for (gint t = 0; t < result->frames; t++)
    for (gint y = 0; y < result->height; y++)
      for (gint x = 0; x < result->width; x++)
        *tap++ = axes[0]->values[x] * axes[1]->values[y] * axes[2]->values[t];
  return result;
}

gboolean
gst_ocl_taps_factor (
    const GstOclNumbers *taps, gdouble tolerance, GstOclNumbers *axes[3])
{
  const gint sizes[] = { taps->width, taps->height, taps->frames };
  gint count = gst_ocl_numbers_count (taps), pivot = 0;
  g_autoptr (GstOclNumbers) product = NULL;
  gdouble miss = 0;

  for (gint i = 0; i < count; i++)
    if (fabs (taps->values[i]) > fabs (taps->values[pivot]))
      pivot = i;

  /* The lines through the largest tap, which only the first keeps. */
  for (gint axis = 0, stride = 1; axis < 3; stride *= sizes[axis++]) {
    gint start = pivot - pivot / stride % sizes[axis] * stride;
    gdouble scale =
        axis > 0 && taps->values[pivot] != 0 ? taps->values[pivot] : 1;

    axes[axis] = gst_ocl_numbers_new (sizes[axis], 1, 1);
    for (gint i = 0; i < sizes[axis]; i++)
      axes[axis]->values[i] = taps->values[start + i * stride] / scale;
  }

  product = gst_ocl_taps_multiply (axes);
  for (gint i = 0; i < count; i++)
    miss += fabs (product->values[i] - taps->values[i]);
  if (miss <= tolerance)
    return TRUE;
  for (gint axis = 0; axis < 3; axis++)
    g_clear_pointer (&axes[axis], gst_ocl_numbers_unref);
  return FALSE;
}
