/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Interpolation at any position of a layer.
 *
 * Lane ALPHA_LANE weights the others. It is -1 without alpha, and LANES where
 * alpha has a plane of its own, ALPHA_SCALE times as large each way. */

#ifndef METHOD
#define METHOD job->method
#define MAX_TAPS 6
#define UNROLL_TAPS NO_UNROLL
#else
#define MAX_TAPS TAPS
#define UNROLL_TAPS UNROLL
#endif

#define TAPS \
  (METHOD <= METHOD_LOWER            ? 1 \
          : METHOD <= METHOD_COSINE  ? 2 \
          : METHOD == METHOD_BICUBIC ? 4 \
                                     : 6)
#define VALUES (ALPHA_LANE == LANES ? LANES + 1 : LANES)
#define ALPHA (ALPHA_LANE < 0 ? 0 : ALPHA_LANE)

/* Too little to show beside any visible tap, yet where none is visible it
 * weights them all alike. */
#define LEAST_ALPHA 1e-12f

#define FILLS_WORDS \
  (LANES == STEP && PIXEL_SIZE % 4 == 0 && (CPU || ALIGN >= 4))

typedef struct {
  __global const uchar *src, *alpha;
} Source;

/* For 0..1. */
INLINE floatv
sin_pi (floatv x)
{
  floatv y = M_PI_F * (0.5f - absolute (x - 0.5f)), y2;

  y = x < 0.25f ? M_PI_F * x : y;
  y2 = y * y;
  return y *
      (1.0f +
          y2 *
              (-1.0f / 6 +
                  y2 *
                      (1.0f / 120 +
                          y2 *
                              (-1.0f / 5040 +
                                  y2 * (1.0f / 362880 - y2 / 39916800)))));
}

/* The sinc's own sine is common to all taps but for its sign, and so drops
 * out when they are normalised. */
INLINE void
lanczos_weights (floatv t, floatv *weights)
{
  floatv sum = 0.0f;

  t = limit (t, 1e-18f, 1.0f - FLT_EPSILON / 2);
  UNROLL
  for (int k = 0; k < 3; k++) {
    floatv before = t + (float) k, after = 3.0f - (float) k - t;
    floatv window = sin_pi ((k == 2 ? after : before) * (1.0f / 3));

    weights[2 - k] = (k % 2 ? -window : window) / (before * before);
    weights[3 + 2 - k] = (k % 2 ? -window : window) / (after * after);
    sum += weights[2 - k] + weights[5 - k];
  }
  sum = 1.0f / sum;
  UNROLL
  for (int k = 0; k < 6; k++)
    weights[k] *= sum;
}

/* Returns the index of the first tap. */
INLINE intv
find_taps (const WarpJob *job, floatv position, int origin, floatv *weights)
{
  /* Where a fraction of 1 does as well as 0, rounding is quicker. */
  floatv marked = ROUNDER +
      (TAPS == 2 || TAPS == 4 ? position - 0.5f : round_down (position));
  floatv t = position - (marked - ROUNDER), s = 1.0f - t;
  intv first = as_intv (marked) + (origin - (TAPS - 1) / 2 - ROUNDER_BITS);

  if (METHOD <= METHOD_LOWER) {
    weights[0] = 1.0f;
    return METHOD == METHOD_NEAREST ? first - (t >= 0.5f) : first;
  }
  if (METHOD == METHOD_LANCZOS) {
    lanczos_weights (t, weights);
  } else if (METHOD == METHOD_BICUBIC) {
    floatv smooth = t * t * (3.0f - 2.0f * t), bend = job->cubic_a * t * s;

    weights[0] = bend * s;
    weights[3] = bend * t;
    weights[1] = 1.0f - smooth - weights[3];
    weights[2] = smooth - weights[0];
  } else {
    if (METHOD == METHOD_COSINE) {
      t = sin_pi (0.5f * t);
      t *= t;
    }
    weights[0] = 1.0f - t;
    weights[1] = t;
  }
  return first;
}

/* Where `inside`, every tap is known to be well within the picture. */
INLINE floatv
read_alpha_plane (const WarpJob *job, Source source, intv column, intv row,
    int right, bool inside)
{
  JobView view = job->alpha;
  floatv sum = 0.0f;

  UNROLL
  for (int k = 0; k < ALPHA_SCALE * ALPHA_SCALE; k++) {
    int across = right * ALPHA_SCALE + k % ALPHA_SCALE;
    intv x = column * ALPHA_SCALE, y = row * ALPHA_SCALE + k / ALPHA_SCALE;

    if (!inside) {
      x = AT_MOST (x + across, (intv) (view.width - 1));
      y = AT_MOST (y, (intv) (view.height - 1));
    }
    sum += gather (source.alpha + view.offset,
        as_uintv (y) * (uint) view.stride + as_uintv (x), inside ? across : 0,
        CPU && inside);
  }
  return sum * (1.0f / (ALPHA_SCALE * ALPHA_SCALE));
}

/* Adds the pixel `right` and `down` from each lane's, weighted by its alpha.
 * It may have been `picked` already. */
INLINE void
add_tap (floatv sums[VALUES], floatv weight, const WarpJob *job, Source source,
    intv column, intv row, int right, int down, bool inside, uintv picked)
{
  uintv offsets = as_uintv (row) * (uint) job->src.stride +
      as_uintv (column) * (uint) PIXEL_SIZE;
  floatv values[VALUES];

  UNROLL
  for (int i = 0; i < VALUES; i++) {
    int byte = i * GAP * SAMPLE_SIZE;

    if (i == LANES)
      values[i] =
          read_alpha_plane (job, source, column, row + down, right, inside);
    else if (PICKS && inside)
      values[i] = sample_in (picked, byte);
    else
      values[i] = gather (source.src + row_offset (job->src, down), offsets,
          right * PIXEL_SIZE + byte, FILLS_WORDS || (CPU && inside));
  }

  if (ALPHA_LANE >= 0)
    weight = weight * values[ALPHA] + weight * LEAST_ALPHA;
  UNROLL
  for (int i = 0; i < VALUES; i++)
    sums[i] += weight * (i == ALPHA_LANE ? 1.0f : values[i]);
}

/* Adds `share` of the picture at (u, v) to `sums`. */
INLINE void
add_sample (floatv sums[VALUES], floatv share, const WarpJob *job,
    Source source, floatv u, floatv v, bool inside)
{
  floatv across[MAX_TAPS], down[MAX_TAPS];
  intv left = find_taps (job, u, job->src_origin[0], across);
  intv top = find_taps (job, v, job->src_origin[1], down);
  intv columns[MAX_TAPS];

  if (inside) {
    uintv picked[MAX_TAPS * MAX_TAPS];

#if PICKS
    pick_pixels (picked, TAPS, source.src, job->src, left, top);
#endif
    UNROLL_TAPS
    for (int j = 0; j < TAPS; j++) {
      floatv line[VALUES];

      UNROLL
      for (int i = 0; i < VALUES; i++)
        line[i] = -0.0f;
      UNROLL_TAPS
      for (int i = 0; i < TAPS; i++)
        add_tap (line, across[i], job, source, left, top, i, j, true,
            PICKS ? picked[j * TAPS + i] : 0);
      UNROLL
      for (int i = 0; i < VALUES; i++)
        sums[i] += (share * down[j]) * line[i];
    }
    return;
  }

  UNROLL_ON_GPU
  for (int i = 0; i < MAX_TAPS; i++)
    columns[i] = border_indices (left + i, job->src.width, job->border);
  NO_UNROLL
  for (int j = 0; j < TAPS; j++) {
    intv row = border_indices (top + j, job->src.height, job->border);
    floatv weight = down[0];

    /* Chosen rather than indexed, to keep the weights in registers. */
    UNROLL_TAPS
    for (int k = 1; k < TAPS; k++)
      weight = k == j ? down[k] : weight;
    UNROLL_TAPS
    for (int i = 0; i < TAPS; i++)
      add_tap (sums, share * weight * across[i], job, source, columns[i], row,
          0, 0, false, 0);
  }
}
