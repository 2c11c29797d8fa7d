/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the tuned filters share: a tile of floats that a group fills and then
 * reads at every tap, and the block of outputs that a work-item keeps in
 * registers.
 *
 * A GPU reads whole aligned vectors, so the tile starts SKEW samples before
 * the first tap. */

#define RESULTS (RESPONSE == RESPONSE_MAGNITUDE ? 2 : 1)
#define TUNED_KERNEL \
  __kernel __attribute__ ((reqd_work_group_size (GROUP, 1, 1))) void
/* Typed so that a GPU may load four taps at once. */
#define TABLE __global const float4 *restrict
#define LOCAL_ID (GROUP == 1 ? 0 : (int) get_local_id (0))
/* PoCL 7 adds barriers to loops that it knows a whole group to run, and a group
 * of one then runs parts of them twice. It knows less of global ids. */
#define GROUP_ID(axis) (GROUP == 1 ? get_global_id (axis) : get_group_id (axis))

/* Where branches that follow a barrier end the kernel, PoCL sends a whole group
 * the way of its first work-item. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define rejoin_group() group_barrier ()
#else
#define rejoin_group()
#endif

/* The vector that starts `shift` samples into a row of the tile, whose
 * vector c is at `slot (c)`. */
#if CPU
#define READ_SHIFTED(row, slot, shift) \
  LOAD (GROUP_SPACE, float, (GROUP_SPACE const float *) (row) + (shift))
#else
#define READ_SHIFTED(row, slot, shift) \
  straddle (row, slot ((shift) / 4), slot ((shift) / 4 + 1), (shift) % 4)

INLINE float4
straddle (__local const float4 *row, int first, int second, int shift)
{
  float4 a = row[first], b = shift ? row[second] : a;

  return shift == 0 ? a
      : shift == 1  ? (float4) (a.yzw, b.x)
      : shift == 2  ? (float4) (a.zw, b.xy)
                    : (float4) (a.w, b.xyz);
}
#endif

RARE void
finish_at_edge (const FilterJob *job, __global uchar *dst,
    __global const uchar *centre, int x, int y, int across, int down,
    const floatv sums[RESULTS][BLOCK])
{
  NO_UNROLL
  for (int i = 0; i < BLOCK; i++)
    finish_vector (job, dst, centre, x + i * across, y + i * down, sums[0][i],
        sums[RESULTS - 1][i]);
}

/* Finishes a block of `columns` vectors by `rows`, one of which is 1. */
INLINE void
finish_block (const FilterJob *job, __global uchar *dst,
    __global const uchar *centre, int x, int y, int columns, int rows,
    const floatv *sums, const floatv *transposed)
{
  int count = columns * rows;
  int across = rows == 1 ? VEC : 0, down = rows == 1 ? 0 : 1;

  if ((!MOVES || !NEEDS_CENTRE) && x + columns * VEC <= job->right &&
      y + rows <= job->bottom) {
    __global uchar *out = dst + row_offset (job->dst, y) + x * SAMPLE_SIZE;
    __global const uchar *in =
        centre + row_offset (job->centre, y) + x * SAMPLE_SIZE;
    rawv raw[BLOCK];

    UNROLL
    for (int i = 0; i < count; i++)
      raw[i] = shade (job, x + i * across, sums[i], transposed[i],
          NEEDS_CENTRE ? load_raw (in + i * across * SAMPLE_SIZE +
                                 (ulong) (uint) job->centre.stride * (i * down),
                             ALIGN)
                       : (rawv) 0);
#if !CPU && ALIGN >= 16
    if (rows == 1) {
      UNROLL
      for (int i = 0; i < count; i += 16 / VECTOR_SIZE)
        ((__global uint4 *) out)[i * VECTOR_SIZE / 16] =
#if DEPTH > 8
            (uint4) (raw[i], raw[i + 1]);
#else
            (uint4) (raw[i], raw[i + 1], raw[i + 2], raw[i + 3]);
#endif
      return;
    }
#endif
    UNROLL
    for (int i = 0; i < count; i++)
      store_raw (out + i * across * SAMPLE_SIZE +
              (ulong) (uint) job->dst.stride * (i * down),
          raw[i], ALIGN);
  } else if (x < job->right && y < job->bottom) {
    /* Copies, so that the call forces nothing out of registers. */
    FilterJob job_copy = *job;
    floatv copy[RESULTS][BLOCK];

    UNROLL
    for (int i = 0; i < BLOCK; i++) {
      copy[0][i] = sums[i];
      copy[RESULTS - 1][i] = transposed[i];
    }
    finish_at_edge (&job_copy, dst, centre, x, y, across, down, copy);
  }
}
