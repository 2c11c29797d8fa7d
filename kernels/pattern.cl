/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Index ramps and noise. */

/* Multiply and shift, until every bit of the input reaches every other. */
INLINE uintv
scramble (uintv v)
{
  v = (v ^ v >> 16) * 0x9e3779b1u;
  v = (v ^ v >> 15) * 0x85ebca77u;
  return v ^ v >> 16;
}

__kernel void
pattern (__global uchar *dst, PatternJob job)
{
  int y = get_global_id (1);

  for (int run = 0; run < RUNS; run++) {
    int x = (get_global_id (0) * RUNS + run) * VEC;
    uintv columns = as_uintv (x + LANE_INDEX), codes[LANES];

    if (x >= job.dst.width)
      return;
    UNROLL
    for (int i = 0; i < LANES; i++) {
      uint component = job.component[i];

      codes[i] = job.pattern == PATTERN_X ? columns
          : job.pattern == PATTERN_Y      ? (uintv) y
          : job.pattern == PATTERN_FRAME  ? (uintv) job.frame
          : job.pattern == PATTERN_CHANNEL
          ? (uintv) component
          : scramble (scramble (job.frame + 1) +
                (columns << 16 | y << 2 | component));
    }
    store_pixels (dst, job.dst, x, y, codes, false);
  }
}
