/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Passes across a plane of floats. Rows do not depend on each other, so a group
 * takes its own through all the passes, and a blur needs few launches. */

INLINE void
run_pass (const LinePass *pass, int kind, __global const uchar *src,
    __global const float *taps, __global const uchar *scratch,
    __global uchar *dst)
{
  int y = pass->top + get_group_id (1) * ROWS;
  Line line = line_through (src, pass->src, pass->border, 0, y);

  NO_UNROLL
  for (int x = pass->left + get_local_id (0) * pass->length; x < pass->right;
      x += get_local_size (0) * pass->length) {
    if (kind == PASS_EXPAND) {
      write_floats (dst, pass->dst, x, y, expand (pass, src, x, y));
    } else if (kind == PASS_COLUMN) {
      Line column = { line.start + x * PIXEL_SIZE, line.stride, pass->count,
        pass->border, line.stride };

      write_floats (dst, pass->dst, x, y,
          sum_run (&column, 0, 1, pass->count, true, taps));
    } else {
      walk_line (pass, kind == PASS_SLIDE, &line, taps, scratch, dst, x, y);
    }
  }
}

__kernel void
rows (__global const uchar *src, __global uchar *dst, __global uchar *scratch,
    __global const float *restrict table, RowsJob job)
{
  NO_UNROLL
  for (int i = 0; i < job.count; i++) {
    LinePass pass = job.passes[i];
    __global const uchar *from = job.reads_scratch[i] ? scratch : src;
    __global uchar *to = i + 1 < job.count ? scratch : dst;
    __global const float *taps = table + job.taps[i];

    /* A loop for each, so that what a row has in common is done once. */
    if (pass.kind == PASS_LINE)
      run_pass (&pass, PASS_LINE, from, taps, scratch, to);
    else if (pass.kind == PASS_SLIDE)
      run_pass (&pass, PASS_SLIDE, from, taps, scratch, to);
    else if (pass.kind == PASS_EXPAND)
      run_pass (&pass, PASS_EXPAND, from, taps, scratch, to);
    else if (!CPU)
      run_pass (&pass, PASS_COLUMN, from, taps, scratch, to);
#if !CPU
    barrier (CLK_GLOBAL_MEM_FENCE);
#endif
  }
}
