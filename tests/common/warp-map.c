/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where each output pixel of a warp comes from. */

#include "reference-private.h"

#include <math.h>
#include <string.h>

/* Gauss-Jordan on `n` rows of `width`, which leaves the unknowns on the right.
 * Returns the determinant. */
static gdouble
eliminate (gdouble rows[][9], gint n, gint width)
{
  gdouble determinant = 1;

  for (gint k = 0; k < n; k++) {
    gdouble pivot[9];
    gint best = k;

    for (gint j = k; j < n; j++)
      if (fabs (rows[j][k]) > fabs (rows[best][k]))
        best = j;
    memcpy (pivot, rows[best], sizeof pivot);
    memmove (rows[best], rows[k], sizeof pivot);
    determinant *= best == k ? pivot[k] : -pivot[k];
    for (gint j = 0; j < n; j++) {
      gdouble factor = rows[j][k] / pivot[k];

      for (gint i = 0; i < width; i++)
        rows[j][i] =
            j == k ? pivot[i] / pivot[k] : rows[j][i] - factor * pivot[i];
    }
  }
  return determinant;
}

static gdouble
invert (const gdouble m[9], gdouble inverse[9])
{
  gdouble rows[3][9] = {}, determinant;

  for (gint i = 0; i < 9; i++) {
    rows[i / 3][i % 3] = m[i];
    rows[i / 3][3 + i % 3] = i % 4 == 0;
  }
  determinant = eliminate (rows, 3, 6);
  for (gint i = 0; i < 9; i++)
    inverse[i] = rows[i / 3][3 + i % 3];
  return determinant;
}

static void
outer_corners (gint width, gint height, gdouble corners[8])
{
  gdouble right = width - 0.5, bottom = height - 0.5;

  memcpy (corners,
      (gdouble[]){ -0.5, -0.5, right, -0.5, right, bottom, -0.5, bottom },
      8 * sizeof (gdouble));
}

/* The sign of w at four corners, or 0 if they disagree. */
static gint
side_of (const gdouble m[9], const gdouble corners[8])
{
  gint sum = 0;

  for (gint i = 0; i < 8; i += 2)
    sum += m[6] * corners[i] + m[7] * corners[i + 1] + m[8] > 0 ? 1 : -1;
  return sum / 4;
}

static void
solve_corners (const gdouble from[8], const gdouble to[8], gdouble m[9])
{
  gdouble rows[8][9] = {};

  for (gint i = 0; i < 8; i++) {
    gdouble x = from[i & ~1], y = from[i | 1];
    gint start = i % 2 * 3;

    memcpy (&rows[i][start], (gdouble[]){ x, y, 1 }, 3 * sizeof (gdouble));
    memcpy (&rows[i][6], (gdouble[]){ -x * to[i], -y * to[i], to[i] },
        3 * sizeof (gdouble));
  }
  eliminate (rows, 8, 9);
  for (gint i = 0; i < 8; i++)
    m[i] = rows[i][8];
  m[8] = 1;
}

/* Returns the sign of w on the side that is drawn. */
static gint
base_map (const TestWarp *warp, const GstVideoInfo *in, gdouble backward[9])
{
  gdouble input[8], output[8], forward[9], determinant;
  const gdouble *seen = warp->dst_corners ? warp->dst_corners : output;
  gint side;

  outer_corners (in->width, in->height, input);
  outer_corners (warp->width, warp->height, output);
  if (!warp->matrix) {
    solve_corners (
        seen, warp->src_corners ? warp->src_corners : input, backward);
    return side_of (backward, seen);
  }

  memcpy (warp->inverse ? backward : forward, warp->matrix, sizeof forward);
  determinant = invert (warp->matrix, warp->inverse ? forward : backward);
  side = side_of (forward, input);
  side = side ? side : side_of (backward, output);
  return side ? side : determinant > 0 ? 1 : -1;
}

static void
distort (const TestWarp *warp, gdouble x, gdouble y, gdouble result[2])
{
  static const gdouble none[8];
  const gdouble *k = warp->distortion ? warp->distortion : none;
  gdouble r = hypot (x, y), s = r * r, scale;

  if (warp->is_fisheye) {
    gdouble a = atan (r), bent = a;

    for (gint i = 0; i < 4; i++)
      bent += k[i] * pow (a, 2 * i + 3);
    scale = r > 0 ? bent / r : 1;
    result[0] = x * scale;
    result[1] = y * scale;
    return;
  }
  scale = (1 + k[0] * s + k[1] * s * s + k[4] * s * s * s) /
      (1 + k[5] * s + k[6] * s * s + k[7] * s * s * s);
  result[0] = x * scale + 2 * k[2] * x * y + k[3] * (s + 2 * x * x);
  result[1] = y * scale + k[2] * (s + 2 * y * y) + 2 * k[3] * x * y;
}

static void
to_lens_units (const gdouble camera[9], gdouble p[2])
{
  p[1] = (p[1] - camera[5]) / camera[4];
  p[0] = (p[0] - camera[2] - camera[1] * p[1]) / camera[0];
}

/* Outside the frame, a lens holds until its model folds back. */
static gdouble
find_rim (const TestWarp *warp, const GstVideoInfo *in)
{
  gdouble rim = 0, reached = 0, corners[8];

  for (gint quarters = 1; quarters <= 89 * 4; quarters++) {
    gdouble radius = tan (quarters * G_PI / 720), right[2], left[2];

    /* The tangential terms are even, and so cancel. */
    distort (warp, radius, 0, right);
    distort (warp, -radius, 0, left);
    if (right[0] - left[0] <= reached)
      break;
    reached = right[0] - left[0];
    rim = radius;
  }
  outer_corners (in->width, in->height, corners);
  for (gint i = 0; i < 8; i += 2) {
    to_lens_units (warp->camera, corners + i);
    rim = fmax (rim, hypot (corners[i], corners[i + 1]));
  }
  return rim;
}

void
test_map_init (TestMap *map, const TestWarp *warp, const GstVideoInfo *in)
{
  gdouble aspect = (gdouble) in->par_n / in->par_d;
  gdouble c = cos (warp->angle * G_PI / 180),
          s = sin (warp->angle * G_PI / 180);
  gdouble sx = warp->zoom * warp->scale[0], sy = warp->zoom * warp->scale[1];
  gdouble adjust[9] = { c * sx, -s * sy / aspect, 0, s * sx * aspect, c * sy, 0,
    0, 0, 1 };
  gdouble base[9], undo[9], centre[2];
  gint side;

  *map = (TestMap){ .warp = *warp };
  map->warp.width = warp->width ? warp->width : in->width;
  map->warp.height = warp->height ? warp->height : in->height;
  centre[0] = (map->warp.width - 1) / 2.0;
  centre[1] = (map->warp.height - 1) / 2.0;
  for (gsize axis = 0; axis < 2; axis++)
    adjust[3 * axis + 2] = centre[axis] + warp->translate[axis] -
        adjust[3 * axis] * centre[0] - adjust[3 * axis + 1] * centre[1];

  side = base_map (&map->warp, in, base);
  invert (adjust, undo);
  for (gint i = 0; i < 9; i++)
    for (gint k = 0; k < 3; k++)
      map->backward[i] += side * base[i / 3 * 3 + k] * undo[k * 3 + i % 3];
  if (warp->camera)
    map->rim = find_rim (warp, in);
}

gdouble
test_map_apply (const TestMap *map, gdouble x, gdouble y, gdouble position[2])
{
  const gdouble *m = map->backward, *camera = map->warp.camera;
  gdouble w = m[6] * x + m[7] * y + m[8];

  position[0] = (m[0] * x + m[1] * y + m[2]) / w;
  position[1] = (m[3] * x + m[4] * y + m[5]) / w;
  if (!camera)
    return w;

  to_lens_units (camera, position);
  if (hypot (position[0], position[1]) > map->rim)
    w = -1;
  distort (&map->warp, position[0], position[1], position);
  position[0] = camera[0] * position[0] + camera[2];
  position[1] = camera[4] * position[1] + camera[5];
  return w;
}
