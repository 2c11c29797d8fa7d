/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* General passes. They take any kernel on any device, and chained through
 * planes of floats they make blurs whose cost does not grow with their width.
 */

typedef struct {
  __global const uchar *src, *centre, *blocks, *first;
  __global uchar *dst;
  __global const float *table;
  JobView first_view;
  int remainders;
} Operands;

INLINE floatv
read_floats (__global const uchar *row, int x)
{
  return LOAD (__global, float, row + x * sizeof (float));
}

/* Reads one vector from anywhere. */
INLINE floatv
fetch (const FilterJob *job, __global const uchar *src, int x, int y)
{
  JobView view = job->src;
  __global const uchar *row = border_row (src, view, y, job->border);

  if (!view.is_float)
    return above_black (
        load_vector (job, src, view, x, y), BY_LANE (job->black));
  if (is_black_row (view, y, job->border))
    return 0.0f;
  if (columns_inside (view, x))
    return read_floats (row, x);
  return gather_floats (row, border_columns (view, x, job->border), 0.0f);
}

INLINE void
emit (const FilterJob *job, const Operands *io, int x, int y, floatv value)
{
  if (job->dst.is_float)
    write_floats (io->dst, job->dst, x, y, value);
  else
    finish_vector (job, io->dst, io->centre, x, y, value,
        RESPONSE == RESPONSE_MAGNITUDE
            ? read_floats (io->first + row_offset (io->first_view, y), x)
            : 0.0f);
}

/* Copies the part of a rectangle that this vector's column crosses. The table
 * gives left and right for even lanes and for odd ones, then top and bottom. */
INLINE void
paste (const FilterJob *job, const Operands *io, int column, int item)
{
  __global const int *box =
      (__global const int *) io->table + item * PASTE_INTS;
  int x = min (box[0], box[2]) / VEC * VEC + column * VEC;
  uint bits = 0;

  UNROLL
  for (int odd = 0; odd < 2; odd++) {
    int left = min (max (box[2 * odd] - x, 0), VEC);
    int right = min (max (box[2 * odd + 1] - x, left), VEC);

    bits |= ((1u << right) - (1u << left)) & 0x55555555u << odd;
  }
  for (int y = box[4]; y < box[5] && bits; y++) {
    __global uchar *p = io->dst + row_offset (job->dst, y) + x * SAMPLE_SIZE;
    rawv raw = load_centre (job, io->centre, x, y);

    if (bits == (1u << VEC) - 1)
      store_raw (p, raw, alignment_of (p));
    else
      store_lanes (p, raw, bits);
  }
}

/* Adds a product, and keeps in `lost` what the roundings dropped. */
INLINE void
add_exactly (floatv *sum, floatv *lost, floatv v, floatv tap, floatv rest)
{
#pragma OPENCL FP_CONTRACT OFF
  floatv product = v * tap;
  floatv total = *sum + product;
  floatv added = total - *sum;

  *lost += fma (v, tap, -product) + v * rest +
      ((*sum - (total - added)) + (product - added));
  *sum = total;
}

INLINE floatv
sum_taps (const FilterJob *job, const Operands *io, int x, int y)
{
  __global const float *taps = io->table;
  floatv sum = 0.0f, lost = 0.0f;
  int index = 0;

  x += job->tap_x;
  y += job->tap_y;

  /* The second half of a separable filter, clear of the border. */
  if (job->src.is_float && !io->remainders && job->taps_y == 1 && x >= 0 &&
      columns_inside (job->src, x + (job->taps_x - 1) * STEP)) {
    Line row = { io->src + row_offset (job->src, y) + x * sizeof (float),
      STEP * sizeof (float), job->taps_x, job->border, READ_UNALIGNED_FLOATS };

    return sum_run (&row, 0, 1, job->taps_x, true, taps);
  }

  for (int t = 0; t < job->taps_t; t++) {
    __global const uchar *frame = io->src + slot_offset (job, t);

    for (int j = 0; j < job->taps_y; j++) {
      NO_UNROLL
      for (int i = 0; i < job->taps_x; i++, index++) {
        floatv v = fetch (job, frame, x + i * STEP, y + j);

        if (io->remainders)
          add_exactly (&sum, &lost, v, read_tap (taps, index),
              read_tap (taps + io->remainders, index));
        else
          sum += v * read_tap (taps, index);
      }
    }
  }
  return sum + lost;
}

INLINE void
walk_down (const PassJob *job, const Operands *io, bool slides, int reading,
    int x, int y)
{
  const LinePass *pass = &job->pass;
  Line line = reading == READ_FLOATS
      ? line_through (io->src, pass->src, pass->border, x, y)
      : line_of_samples (
            &job->filter, io->src + slot_offset (&job->filter, 0), x, reading);

  walk_line (pass, slides, &line, io->table, io->blocks, io->dst, x, y);
}

INLINE void
run_step (const PassJob *job, const Operands *io, int kind, int column, int row)
{
  const LinePass *pass = &job->pass;
  int x = pass->left + column * VEC, y = pass->top + row * pass->length;
  int reading = reading_of (pass->src, x);

  if (x >= pass->right)
    return;
  if (kind == PASS_EXPAND)
    emit (&job->filter, io, x, y, expand (pass, io->src, x, y));
  else if (kind == PASS_SUM)
    emit (&job->filter, io, x, y, sum_taps (&job->filter, io, x, y));
  else if (reading == READ_FLOATS)
    walk_down (job, io, kind == PASS_SLIDE, READ_FLOATS, x, y);
  else if (reading == READ_VECTORS)
    walk_down (job, io, kind == PASS_SLIDE, READ_VECTORS, x, y);
  else
    walk_down (job, io, kind == PASS_SLIDE, READ_SAMPLES, x, y);
}

INLINE void
run_span (const PassJob *job, const Operands *io, int kind)
{
  int start = get_global_id (0) * job->span, row = get_global_id (1);

  NO_UNROLL
  for (int column = start; column < start + job->span; column++) {
    if (kind == PASS_PASTE)
      paste (&job->filter, io, column, row);
    else
      run_step (job, io, kind, column, row);
  }
}

__kernel void
passes (__global const uchar *restrict src, __global uchar *restrict dst,
    __global const uchar *restrict centre, __global const float *restrict table,
    __global const uchar *restrict blocks, __global const uchar *restrict first,
    PassJob job)
{
  Operands io = { src, centre, blocks, first, dst, table, job.first,
    job.remainders };

  /* A loop for each, so that what a row has in common is done once. */
  if (job.pass.kind == PASS_SUM)
    run_span (&job, &io, PASS_SUM);
  else if (job.pass.kind == PASS_LINE)
    run_span (&job, &io, PASS_LINE);
  else if (job.pass.kind == PASS_SLIDE)
    run_span (&job, &io, PASS_SLIDE);
  else if (job.pass.kind == PASS_EXPAND)
    run_span (&job, &io, PASS_EXPAND);
  else
    run_span (&job, &io, PASS_PASTE);
}
