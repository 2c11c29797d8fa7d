/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A 2D or 3D kernel, tuned.
 *
 * A group makes COLUMNS vectors by BANDS blocks of BLOCK rows. The kernel is
 * cut into chunks of CHUNK_X by CHUNK_Y taps, each with a tile of its own, and
 * the table lists a chunk's taps column by column. UNROLL_X columns are
 * unrolled, so that every value read serves up to BLOCK rows. */

#define TILE_COLUMNS (COLUMNS + DIV_UP (SKEW + (CHUNK_X - 1) * STEP, VEC))
#define TILE_ROWS (BANDS * BLOCK + CHUNK_Y - 1)
#define STRIPS DIV_UP (TILE_ROWS, STRIP)
#define BLOCKS_PER_ITEM (COLUMNS * BANDS / GROUP)
#define CHUNK_TAPS (CHUNK_X * CHUNK_Y)
/* One long float sum of deep samples would drift. */
#define SUMS_APART (DEPTH > 8)
#define IN_ORDER(c) (c)

INLINE void
fill_tile (GROUP_SPACE floatv *tile, const FilterJob *job,
    __global const uchar *src, int x, int y, int outputs)
{
  NO_UNROLL
  for (uint i = LOCAL_ID; i < TILE_COLUMNS * STRIPS; i += GROUP) {
    int column = i % TILE_COLUMNS, row = i / TILE_COLUMNS * STRIP;
    rawv raw[STRIP];

    /* The last tile of a row may be mostly beyond the frame. */
    if (CPU && (column - (TILE_COLUMNS - COLUMNS)) * VEC >= outputs)
      continue;
    LOAD_COLUMN (raw, STRIP, job, src, x + column * VEC, y + row);
    UNROLL
    for (int r = 0; r < STRIP; r++)
      tile[(row + r) * TILE_COLUMNS + column] =
          above_black (raw[r], BY_LANE (job->black));
  }
}

INLINE void
add_chunk (floatv sums[RESULTS][BLOCK], GROUP_SPACE const floatv *block,
    __global const float *taps, int columns)
{
  NO_UNROLL
  for (int first = 0; first < columns; first += UNROLL_X) {
    GROUP_SPACE const floatv *from =
        (GROUP_SPACE const floatv *) ((GROUP_SPACE const float *) block +
            first * STEP);

    UNROLL
    for (int r = 0; r < BLOCK + CHUNK_Y - 1; r++) {
      UNROLL
      for (int i = 0; i < UNROLL_X; i++) {
        floatv v =
            READ_SHIFTED (from + r * TILE_COLUMNS, IN_ORDER, SKEW + i * STEP);

        UNROLL
        for (int k = 0; k < RESULTS * BLOCK; k++) {
          int result = k / BLOCK, j = r - k % BLOCK;

          if (j >= 0 && j < CHUNK_Y)
            sums[result][k % BLOCK] += v *
                read_tap (taps + first * CHUNK_Y * TAP_FLOATS,
                    result * CHUNK_TAPS + i * CHUNK_Y + j);
        }
      }
    }
  }
}

TUNED_KERNEL
dense (__global const uchar *restrict src, __global uchar *restrict dst,
    __global const uchar *restrict centre, TABLE aligned_table,
    FilterJob params)
{
  __global const float *table = (__global const float *) aligned_table;
  GROUP_SPACE floatv tile[STRIPS * STRIP * TILE_COLUMNS];
  floatv totals[BLOCKS_PER_ITEM][RESULTS][BLOCK];
  const FilterJob *job = &params;
  int left = job->left + GROUP_ID (0) * (COLUMNS * VEC);
  int top = job->top + GROUP_ID (1) * (BANDS * BLOCK);
  int chunks_x = CHUNKED ? DIV_UP (job->taps_x, CHUNK_X) : 1;
  int chunks_y = CHUNKED ? job->taps_y / CHUNK_Y : 1;
  int chunks = CHUNKED ? chunks_x * chunks_y * job->taps_t : 1;

  if (left >= job->right)
    return;

  NO_UNROLL
  for (int chunk = 0; chunk < chunks; chunk++) {
    if (chunk > 0)
      group_barrier ();
    fill_tile (tile, job,
        src + (CHUNKED ? slot_offset (job, chunk / chunks_x / chunks_y) : 0),
        left + job->tap_x - SKEW + chunk % chunks_x * (CHUNK_X * STEP),
        top + job->tap_y + chunk / chunks_x % chunks_y * CHUNK_Y,
        job->right - left);
    group_barrier ();

    NO_UNROLL
    for (int b = 0; b < BLOCKS_PER_ITEM; b++) {
      uint index = LOCAL_ID + b * GROUP;
      int column = index % COLUMNS, row = index / COLUMNS * BLOCK;
      int x = left + column * VEC, y = top + row;
      floatv sums[RESULTS][BLOCK];

      if (CPU && (x >= job->right || y >= job->bottom))
        continue;

      UNROLL
      for (int k = 0; k < RESULTS * BLOCK; k++)
        sums[k / BLOCK][k % BLOCK] =
            chunk > 0 && !SUMS_APART ? totals[b][k / BLOCK][k % BLOCK] : 0.0f;
      add_chunk (sums, tile + row * TILE_COLUMNS + column,
          table + chunk * (RESULTS * CHUNK_TAPS * TAP_FLOATS),
          CHUNKED ? min (CHUNK_X, job->taps_x - chunk % chunks_x * CHUNK_X)
                  : CHUNK_X);

      UNROLL
      for (int k = 0; k < RESULTS * BLOCK * CHUNKED; k++) {
        if (chunk > 0 && SUMS_APART)
          sums[k / BLOCK][k % BLOCK] += totals[b][k / BLOCK][k % BLOCK];
        totals[b][k / BLOCK][k % BLOCK] = sums[k / BLOCK][k % BLOCK];
      }
      if (chunk == chunks - 1)
        finish_block (
            job, dst, centre, x, y, 1, BLOCK, sums[0], sums[RESULTS - 1]);
    }
    rejoin_group ();
  }
}
