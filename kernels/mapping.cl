/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where an output sample comes from, and how much of the input it stands for.
 * Positions are in the layer's own samples. */

typedef struct {
  floatv u, v;
  /* Their slopes along the output's x and y. */
  floatv ux, uy, vx, vy;
  /* The homogeneous coordinate's inverse; not positive beyond the horizon. */
  floatv depth;
} Place;

#ifndef HAS_LENS
#define HAS_LENS (job->lens != LENS_NONE)
#endif

/* OpenCV's two models. Both scale the radius by `scale`, whose derivative by
 * the squared radius is `slope`. */
INLINE void
distort (const WarpJob *job, Place *p)
{
  const float *k = job->distortion;
  floatv x = p->u, y = p->v, r2 = x * x + y * y, scale, slope;
  float p1 = 0.0f, p2 = 0.0f;
  floatv xx, xy, yy;
  Place flat = *p;

  if (job->lens == LENS_FISHEYE) {
    floatv r = sqrt (AT_LEAST (r2, (floatv) 1e-12f));
    floatv angle = atan (r), a2 = angle * angle;
    floatv rise = 1.0f +
        a2 * (3 * k[0] + a2 * (5 * k[1] + a2 * (7 * k[2] + a2 * 9 * k[3])));

    scale = angle / r *
        (1.0f + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
    slope = (rise / (1.0f + r2) - scale) / (2.0f * r * r);
  } else {
    floatv below = 1.0f / (1.0f + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));

    scale = (1.0f + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) * below;
    slope = below *
        (k[0] + r2 * (2 * k[1] + r2 * 3 * k[4]) -
            scale * (k[5] + r2 * (2 * k[6] + r2 * 3 * k[7])));
    p1 = k[2];
    p2 = k[3];
  }

  p->u = job->principal[0] +
      job->focal[0] * (x * scale + 2 * p1 * x * y + p2 * (r2 + 2.0f * x * x));
  p->v = job->principal[1] +
      job->focal[1] * (y * scale + p1 * (r2 + 2.0f * y * y) + 2 * p2 * x * y);
  p->depth = r2 <= job->max_radius2 ? p->depth : -1.0f;

  xx = scale + 2.0f * (slope * x * x + p1 * y + 3 * p2 * x);
  xy = 2.0f * (slope * x * y + p1 * x + p2 * y);
  yy = scale + 2.0f * (slope * y * y + 3 * p1 * y + p2 * x);
  p->ux = job->focal[0] * (xx * flat.ux + xy * flat.vx);
  p->uy = job->focal[0] * (xx * flat.uy + xy * flat.vy);
  p->vx = job->focal[1] * (xy * flat.ux + yy * flat.vx);
  p->vy = job->focal[1] * (xy * flat.uy + yy * flat.vy);
}

INLINE Place
locate (const WarpJob *job, floatv x, float y)
{
  const float *m = job->matrix;
  Place p;

  p.depth = reciprocal (m[6] * x + (m[7] * y + m[8]));
  p.u = (m[0] * x + (m[1] * y + m[2])) * p.depth;
  p.v = (m[3] * x + (m[4] * y + m[5])) * p.depth;
  p.ux = (m[0] - m[6] * p.u) * p.depth;
  p.uy = (m[1] - m[7] * p.u) * p.depth;
  p.vx = (m[3] - m[6] * p.v) * p.depth;
  p.vy = (m[4] - m[7] * p.v) * p.depth;
  if (HAS_LENS)
    distort (job, &p);
  return p;
}

INLINE intv
is_safe (const WarpJob *job, floatv u, floatv v, floatv margin)
{
  return (u - margin >= job->safe[0]) & (v - margin >= job->safe[1]) &
      (u + margin < job->safe[2]) & (v + margin < job->safe[3]);
}

/* More than the way from a sample to any corner of its cell. */
INLINE floatv
reach_of (Place p)
{
  return absolute (p.ux) + absolute (p.uy) + absolute (p.vx) + absolute (p.vy);
}

/* Whether all of the sample's cell is in the safe area. */
INLINE intv
is_clear (const WarpJob *job, Place p)
{
  return is_safe (job, p.u, p.v, reach_of (p));
}

/* Whether any of it may be in the picture. */
INLINE intv
is_near (const WarpJob *job, Place p)
{
  floatv reach = reach_of (p);

  return (p.u + reach >= job->picture[0]) & (p.v + reach >= job->picture[1]) &
      (p.u - reach <= job->picture[2]) & (p.v - reach <= job->picture[3]);
}

/* A footprint as two sides at right angles: the long one has the direction
 * (along_u, along_v). Lengths are squared. */
typedef struct {
  floatv along_u, along_v, long2, short2;
} Footprint;

/* Rounding must not make a rotation count as shrinking. */
#define SHRINKING 1.002f

/* It is the picture that shrinks or not, whatever the shape of its samples. */
INLINE Place
in_square_pixels (const WarpJob *job, Place p)
{
  p.uy *= job->aspect;
  p.vx *= 1.0f / job->aspect;
  return p;
}

INLINE intv
shrinks (const WarpJob *job, Place place)
{
  Place p = in_square_pixels (job, place);
  floatv spare_u = SHRINKING - (p.ux * p.ux + p.uy * p.uy);
  floatv spare_v = SHRINKING - (p.vx * p.vx + p.vy * p.vy);
  floatv shear = p.ux * p.vx + p.uy * p.vy;

  return (spare_u < 0.0f) | (spare_u * spare_v < shear * shear) |
      (spare_v < 0.0f);
}

INLINE Footprint
find_footprint (const WarpJob *job, Place place)
{
  Place p = in_square_pixels (job, place);
  floatv uu = p.ux * p.ux + p.uy * p.uy, vv = p.vx * p.vx + p.vy * p.vy;
  floatv mean = 0.5f * (uu + vv), lean = 0.5f * (uu - vv);
  floatv shear = p.ux * p.vx + p.uy * p.vy;
  floatv spread = sqrt (lean * lean + shear * shear);
  floatv a = lean >= 0.0f ? lean + spread : shear;
  floatv b = lean >= 0.0f ? shear : spread - lean;
  /* A square footprint has no long side, and lies as the pixel does. */
  intv square = spread < 1e-3f * mean;
  floatv length;
  Footprint f;

  a = square ? p.ux : a;
  b = (square ? p.vx : b) * job->aspect;
  length = 1.0f / sqrt (AT_LEAST (a * a + b * b, (floatv) FLT_MIN));
  f.along_u = a * length;
  f.along_v = b * length;
  f.long2 = mean + spread;
  f.short2 = mean - spread;
  return f;
}

/* The output area that a sample stands for, cut to the frame. */
typedef struct {
  floatv x, y, width, height;
} Cell;

INLINE Cell
find_cell (const WarpJob *job, floatv x, float y)
{
  floatv left = AT_LEAST (job->frame[0] - x, (floatv) job->cell[0]);
  floatv right = AT_MOST (job->frame[2] - x, (floatv) job->cell[2]);
  float top = max (job->frame[1] - y, job->cell[1]);
  float bottom = min (job->frame[3] - y, job->cell[3]);
  Cell cell = { 0.5f * (left + right), 0.5f * (top + bottom), right - left,
    bottom - top };

  return cell;
}

/* The share of a cell where a position is at least `edge`. The edge is a
 * straight line in the output, so this is the area under it. */
INLINE floatv
share_past (const WarpJob *job, Cell cell, floatv depth, floatv position,
    floatv by_x, floatv by_y, float edge, bool sharp)
{
  floatv distance = position - edge, a, b, wide, narrow, reach, share;

  by_x += distance * depth * job->matrix[6];
  by_y += distance * depth * job->matrix[7];
  distance += by_x * cell.x + by_y * cell.y;
  if (sharp)
    return distance >= 0.0f ? (floatv) 1.0f : 0.0f;

  a = absolute (by_x) * cell.width;
  b = absolute (by_y) * cell.height;
  wide = AT_LEAST (a, b);
  narrow = AT_MOST (a, b);
  reach = 0.5f * (a + b) - absolute (distance);
  reach = AT_LEAST (reach, (floatv) 0.0f);
  share = (reach < narrow ? 0.5f * reach * reach : reach - 0.5f * narrow) /
      (reach < narrow ? narrow * wide : wide + FLT_MIN);
  return distance > 0.0f ? 1.0f - share : share;
}

/* How much of the sample's cell the picture covers. */
INLINE floatv
coverage (const WarpJob *job, Place p, floatv x, float y, bool sharp)
{
  Cell cell = find_cell (job, x, y);
  floatv across = 0.0f, down = 0.0f;

  NO_UNROLL
  for (int far = 0; far < 2; far++) {
    across = share_past (job, cell, p.depth, p.u, p.ux, p.uy,
                 far ? job->picture[2] : job->picture[0], sharp) -
        across;
    down = share_past (job, cell, p.depth, p.v, p.vx, p.vy,
               far ? job->picture[3] : job->picture[1], sharp) -
        down;
  }
  return limit (-across, 0.0f, 1.0f) * limit (-down, 0.0f, 1.0f);
}
