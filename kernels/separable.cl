/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A separable kernel, tuned: down the frame into a tile, then along the tile.
 *
 * A group makes ROWS rows of RUNS blocks of BLOCK vectors. UNROLL_X and
 * UNROLL_Y taps are unrolled, and divide TAPS_X and TAPS_Y. For each result the
 * table lists the taps along x, then those along y for each frame. */

#define TILE_COLUMNS (RUNS * BLOCK + DIV_UP (SKEW + (TAPS_X - 1) * STEP, VEC))

#if CPU
#define PITCH (TILE_COLUMNS | 1)
#define SLOT(c) (c)
#else
/* Neighbours write vectors 1 apart and read them BLOCK apart. Dealing the
 * vectors into BLOCK piles spares both a conflict over memory banks. */
#define PILE \
  (DIV_UP (DIV_UP (TILE_COLUMNS, BLOCK) - 8 / BLOCK, 8) * 8 + 8 / BLOCK)
#define PITCH (BLOCK * PILE)
#define SLOT(c) ((c) % BLOCK * PILE + (c) / BLOCK)
#endif

INLINE void
filter_down (GROUP_SPACE floatv *column, const FilterJob *job,
    __global const uchar *src, __global const float *taps, int x, int y)
{
  const int parts = TAPS_Y / UNROLL_Y;
  floatv sums[ROWS];

  UNROLL
  for (int r = 0; r < ROWS; r++)
    sums[r] = 0.0f;

  NO_UNROLL
  for (int part = 0; part < (TEMPORAL ? job->taps_t : 1) * parts; part++) {
    rawv raw[ROWS + UNROLL_Y - 1];

    LOAD_COLUMN (raw, ROWS + UNROLL_Y - 1, job,
        src + (TEMPORAL ? slot_offset (job, part / parts) : 0), x,
        y + part % parts * UNROLL_Y);
    UNROLL
    for (int r = 0; r < ROWS + UNROLL_Y - 1; r++) {
      floatv v = above_black (raw[r], BY_LANE (job->black));

      UNROLL
      for (int k = 0; k < ROWS; k++)
        if (r - k >= 0 && r - k < UNROLL_Y)
          sums[k] += v * read_tap (taps + part * UNROLL_Y * TAP_FLOATS, r - k);
    }
  }

  UNROLL
  for (int r = 0; r < ROWS; r++)
    column[r * PITCH] = sums[r];
}

INLINE void
filter_along (floatv sums[BLOCK], GROUP_SPACE const floatv *block,
    __global const float *taps)
{
  UNROLL
  for (int k = 0; k < BLOCK; k++)
    sums[k] = 0.0f;

  NO_UNROLL
  for (uint first = 0; first < TAPS_X; first += UNROLL_X) {
    GROUP_SPACE const floatv *from = block + SLOT (first * STEP / VEC);

    UNROLL
    for (int i = 0; i < UNROLL_X; i++) {
      floatv tap = read_tap (taps + first * TAP_FLOATS, i);

      UNROLL
      for (int k = 0; k < BLOCK; k++)
        sums[k] += tap * READ_SHIFTED (from, SLOT, SKEW + k * VEC + i * STEP);
    }
  }
}

TUNED_KERNEL
separable (__global const uchar *restrict src, __global uchar *restrict dst,
    __global const uchar *restrict centre, TABLE aligned_table,
    FilterJob params)
{
  __global const float *table = (__global const float *) aligned_table;
  GROUP_SPACE floatv tile[RESULTS][ROWS * PITCH];
  const FilterJob *job = &params;
  int left = job->left + GROUP_ID (0) * (RUNS * BLOCK * VEC);
  int top = job->top + GROUP_ID (1) * ROWS;
  int floats_per_result = (TAPS_X + TAPS_Y * job->taps_t) * TAP_FLOATS;
  /* The last group of a row has fewer blocks to feed. */
  int runs = min (RUNS, DIV_UP (job->right - left, BLOCK * VEC));
  uint columns = TILE_COLUMNS - (RUNS - runs) * BLOCK;

  if (left >= job->right)
    return;

  NO_UNROLL
  for (int result = 0; result < RESULTS; result++) {
    NO_UNROLL
    for (uint c = LOCAL_ID; c < columns; c += GROUP)
      filter_down (tile[result] + SLOT (c), job, src,
          table + result * floats_per_result + TAPS_X * TAP_FLOATS,
          left + job->tap_x - SKEW + c * VEC, top + job->tap_y);
  }
  group_barrier ();

  NO_UNROLL
  for (uint i = LOCAL_ID; i < ROWS * RUNS; i += GROUP) {
    int run = i % RUNS, row = i / RUNS;
    floatv sums[RESULTS][BLOCK];

    if (run >= runs)
      continue;
    UNROLL
    for (int result = 0; result < RESULTS; result++)
      filter_along (sums[result],
          tile[result] + row * PITCH + SLOT (run * BLOCK),
          table + result * floats_per_result);
    finish_block (job, dst, centre, left + run * (BLOCK * VEC), top + row,
        BLOCK, 1, sums[0], sums[RESULTS - 1]);
  }
  rejoin_group ();
}
