/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From a filter's sums to samples: sharpen, response, gain and bias, then the
 * only rounding. Tuned kernels fix these choices when they are built. */

#ifndef RESPONSE
#define RESPONSE job->response
#define SHARPENS (job->sharpen != 0)
#define KEPT job->kept
#define MOVES true
#endif

#define NEEDS_CENTRE (SHARPENS || KEPT != 0)

INLINE rawv
load_centre (const FilterJob *job, __global const uchar *centre, int x, int y)
{
  rawv raw;

  y += job->centre_y;
  raw = load_vector (job, centre, job->centre, x + job->centre_x[0], y);
  if (PAIRED && MOVES && job->centre_x[0] != job->centre_x[1]) {
    rawv odd = load_vector (job, centre, job->centre, x + job->centre_x[1], y);

    raw = pack ((LANE_INDEX & 1) != 0 ? unpack (odd) : unpack (raw));
  }
  return raw;
}

INLINE rawv
shade (const FilterJob *job, int x, floatv sum, floatv transposed, rawv centre)
{
  uintv codes;

  if (SHARPENS) {
    floatv in = above_black (centre, BY_LANE (job->black));

    sum = in + job->sharpen * (in - sum);
    transposed = in + job->sharpen * (in - transposed);
  }
  if (RESPONSE == RESPONSE_ABS)
    sum = absolute (sum);
  else if (RESPONSE == RESPONSE_MAGNITUDE)
    sum = sqrt (sum * sum + transposed * transposed);

  /* GPUs clamp to 0..1 for free. */
  sum = limit (sum * BY_LANE (job->gain) + BY_LANE (job->bias), 0.0f, 1.0f);
  codes = as_uintv (sum * (float) MAX_CODE + ROUNDER) << SHIFT;

  if (KEPT != 0) {
    uintv bits = KEPT >> (VEC % PERIOD ? x % PERIOD : 0);

    codes = (bits >> as_uintv (LANE_INDEX) & 1) != 0 ? unpack (centre) : codes;
  }
  return pack (codes);
}

/* For one vector anywhere in or beyond the output. */
INLINE void
finish_vector (const FilterJob *job, __global uchar *dst,
    __global const uchar *centre, int x, int y, floatv sum, floatv transposed)
{
  __global uchar *p = dst + row_offset (job->dst, y) + x * SAMPLE_SIZE;
  rawv raw;

  if (x >= job->right || y >= job->bottom)
    return;
  raw = shade (job, x, sum, transposed,
      NEEDS_CENTRE ? load_centre (job, centre, x, y) : (rawv) 0);
  if (x + VEC <= job->right)
    store_raw (p, raw, alignment_of (p));
  else
    store_lanes (p, raw, (1u << (job->right - x)) - 1);
}
