/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* General passes. They take any kernel on any device, and chained through
 * planes of floats they make blurs whose cost does not grow with their width.
 *
 * Built with ACROSS 0, a value is a vector of samples and passes run down the
 * frame. With ACROSS 1, a value is one pixel of LANES floats that lie GAP
 * apart, passes run along the row, and x counts pixels. */

#define LOADS_AT_ONCE 8

typedef struct {
  __global const uchar *src, *centre, *extra, *first;
  __global uchar *dst;
  __global const float *table;
} Buffers;

#if ACROSS

#define value_t float4
#define X_STEP 1
#define TAP_STEP 1

INLINE bool
is_inside (JobView view, int x)
{
  return (uint) x < (uint) view.width;
}

INLINE value_t
fetch_inside (
    const FilterJob *job, __global const uchar *row, bool is_float, int x)
{
  __global const float *p = (__global const float *) row + x * STEP;

  return (float4) (p[0], LANES > 1 ? p[GAP] : 0, LANES > 2 ? p[2 * GAP] : 0,
      LANES > 3 ? p[3 * GAP] : 0);
}

INLINE value_t
fetch (
    const FilterJob *job, __global const uchar *src, JobView view, int x, int y)
{
  if (!is_inside (view, x)) {
    if (job->border == BORDER_CONSTANT)
      return 0.0f;
    x = border_index (x, view.width, job->border);
  }
  return fetch_inside (job, src + row_offset (view, y), true, x);
}

INLINE void
emit (const FilterJob *job, const Buffers *io, int x, int y, value_t value)
{
  __global float *p =
      (__global float *) (io->dst + row_offset (job->dst, y)) + x * STEP;
  float lanes[] = { value.x, value.y, value.z, value.w };

  UNROLL
  for (int i = 0; i < LANES; i++)
    p[i * GAP] = lanes[i];
}

#define fetch_aligned(job, row, x) ((value_t) 0.0f)
#define read_value_tap(taps, index) ((value_t) (*((taps) + (index))))

#else

#define value_t floatv
#define X_STEP VEC
#define TAP_STEP STEP
#define is_inside columns_inside
#define read_value_tap read_tap
#define fetch_aligned(job, row, x) \
  above_black ( \
      load_raw (row + x * SAMPLE_SIZE, VECTOR_SIZE), BY_LANE (job->black))

INLINE value_t
fetch_inside (
    const FilterJob *job, __global const uchar *row, bool is_float, int x)
{
  __global const uchar *p = row + x * SAMPLE_SIZE;

  if (is_float)
    return !CPU && x % VEC == 0
        ? *(__global const floatv *) (row + x * sizeof (float))
        : LOAD (__global, float, row + x * sizeof (float));
  return above_black (load_raw (p, alignment_of (p)), BY_LANE (job->black));
}

INLINE value_t
fetch (
    const FilterJob *job, __global const uchar *src, JobView view, int x, int y)
{
  __global const uchar *row = border_row (src, view, y, job->border);

  if (!view.is_float)
    return above_black (
        load_vector (job, src, view, x, y), BY_LANE (job->black));
  if (is_black_row (view, y, job->border))
    return 0.0f;
  if (is_inside (view, x))
    return fetch_inside (job, row, true, x);
  return gather_floats (row, border_columns (view, x, job->border), 0.0f);
}

/* Planes of floats have room for whole vectors. */
INLINE void
emit (const FilterJob *job, const Buffers *io, int x, int y, value_t value)
{
  if (job->dst.is_float)
    *(__global floatv *) (io->dst + row_offset (job->dst, y) +
        x * sizeof (float)) = value;
  else
    finish_vector (job, io->dst, io->centre, x, y, value,
        RESPONSE == RESPONSE_MAGNITUDE
            ? fetch_inside (
                  job, io->first + row_offset (job->first, y), true, x)
            : 0.0f);
}

/* Copies the part of a rectangle that this vector's column crosses. The table
 * gives left and right for even lanes and for odd ones, then top and bottom. */
INLINE void
paste (const FilterJob *job, const Buffers *io, int column, int item)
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

#endif

/* A place `distance` further along the pass's axis, as two arguments. */
#define ALONG(x, y, distance) \
  (x) + (ACROSS ? (distance) : 0), (y) + (ACROSS ? 0 : (distance))
/* The place whose index on that axis is `index`. */
#define AT(x, y, index) (ACROSS ? (index) : (x)), (ACROSS ? (y) : (index))

/* Adds a product, and keeps in `lost` what the roundings dropped. */
INLINE void
add_exactly (value_t *sum, value_t *lost, value_t v, value_t tap, value_t rest)
{
#pragma OPENCL FP_CONTRACT OFF
  value_t product = v * tap;
  value_t total = *sum + product;
  value_t added = total - *sum;

  *lost += fma (v, tap, -product) + v * rest +
      ((*sum - (total - added)) + (product - added));
  *sum = total;
}

/* A GPU has few work-items on a coarse grid, so each must keep many loads in
 * flight. This sums one line along the pass's axis without a branch. */
INLINE value_t
sum_long_line (
    const FilterJob *job, const Buffers *io, int x, int y, bool is_float)
{
  __global const uchar *src = io->src + slot_offset (job, 0);
  JobView view = job->src;
  int count = job->taps_x * job->taps_y;
  value_t sum = 0.0f;

  NO_UNROLL
  for (int first = 0; first < count; first += LOADS_AT_ONCE) {
    UNROLL
    for (int k = 0; k < LOADS_AT_ONCE; k++) {
      int i = min (first + k, count - 1), wanted = (ACROSS ? x : y) + i;
      int found =
          border_index (wanted, ACROSS ? view.width : view.height, job->border);
      int2 at = (int2) (AT (x & -VEC, y, found));
      __global const uchar *row = src + row_offset (view, at.y);
      bool counts = (first + k < count) &
          (job->border != BORDER_CONSTANT | found == wanted);

      sum += read_value_tap (io->table, i) * (counts ? 1.0f : 0.0f) *
          (is_float ? fetch_inside (job, row, true, at.x)
                    : fetch_aligned (job, row, at.x));
    }
  }
  return sum;
}

INLINE value_t
sum_taps (const FilterJob *job, const Buffers *io, int x, int y)
{
  __global const float *taps = io->table;
  JobView view = job->src;
  value_t sum = 0.0f, lost = 0.0f;
  int index = 0;

  x = (ACROSS ? x * job->factor : x) + job->tap_x;
  y = (ACROSS ? y : y * job->factor) + job->tap_y;

  if (!CPU && !job->remainders && job->taps_t == 1 &&
      (ACROSS ? job->taps_x : job->taps_y) > 2 * LOADS_AT_ONCE &&
      (ACROSS || (job->taps_x == 1 && x % VEC == 0 && is_inside (view, x)))) {
    if (ACROSS || view.is_float)
      return sum_long_line (job, io, x, y, true);
    if (((int) view.offset | view.stride) % VECTOR_SIZE == 0)
      return sum_long_line (job, io, x, y, false);
  }

  if (!job->remainders && job->taps_t == 1 &&
      min (job->taps_x, job->taps_y) == 1 && is_inside (view, x) &&
      is_inside (view, x + (job->taps_x - 1) * TAP_STEP) &&
      (ACROSS || (y >= 0 && y + job->taps_y <= view.height))) {
    /* One line of taps, clear of the border. */
    __global const uchar *row =
        io->src + slot_offset (job, 0) + row_offset (view, y);
    int count = job->taps_x * job->taps_y;
    int right = ACROSS || job->taps_y == 1 ? TAP_STEP : 0;
    int down = ACROSS || job->taps_y == 1 ? 0 : view.stride;

    value_t odd = 0.0f;
    int i = 0;

    /* Two sums, so that neither waits for its last addition. */
    for (; i + 1 < count; i += 2, row += 2 * down, x += 2 * right) {
      sum +=
          read_value_tap (taps, i) * fetch_inside (job, row, view.is_float, x);
      odd += read_value_tap (taps, i + 1) *
          fetch_inside (job, row + down, view.is_float, x + right);
    }
    if (i < count)
      sum +=
          read_value_tap (taps, i) * fetch_inside (job, row, view.is_float, x);
    sum += odd;
    return sum;
  }

  for (int t = 0; t < job->taps_t; t++) {
    __global const uchar *frame = io->src + slot_offset (job, t);

    for (int j = 0; j < job->taps_y; j++) {
      NO_UNROLL
      for (int i = 0; i < job->taps_x; i++, index++) {
        value_t v = fetch (job, frame, view, x + i * TAP_STEP, y + j);

        if (job->remainders)
          add_exactly (&sum, &lost, v, read_value_tap (taps, index),
              read_value_tap (taps + job->remainders, index));
        else
          sum += v * read_value_tap (taps, index);
      }
    }
  }
  return sum + lost;
}

/* A quadratic B-spline through coarse samples, `factor` outputs apart. */
INLINE value_t
expand (const FilterJob *job, const Buffers *io, int x, int y)
{
  float place = ((ACROSS ? x : y) + job->phase) * (1.0f / job->factor);
  int nearest = (int) (place + 0.5f);
  float t = place - nearest;
  value_t near[3];

  UNROLL
  for (int i = 0; i < 3; i++) {
    int2 at = (int2) (AT (x, y, nearest - 1 + i));

    near[i] =
        fetch_inside (job, io->src + row_offset (job->src, at.y), true, at.x);
  }
  /* As differences, so that flat stays flat. */
  return near[1] + 0.5f * (0.5f - t) * (0.5f - t) * (near[0] - near[1]) +
      0.5f * (0.5f + t) * (0.5f + t) * (near[2] - near[1]);
}

/* The running sum under output (x, y), which starts block number `block`. */
INLINE value_t
start_slide (const FilterJob *job, const Buffers *io, int x, int y, int block)
{
  int count = job->taps_x * job->taps_y, whole = count / SLIDE_BLOCK;
  value_t sum = 0.0f;

  for (int i = 0; i < whole; i++) {
    int2 at = (int2) (AT (x, y, block + i));

    sum += fetch_inside (
        job, io->extra + row_offset (job->extra, at.y), true, at.x);
  }
  NO_UNROLL
  for (int i = whole * SLIDE_BLOCK; i < count; i++)
    sum += fetch (job, io->src + slot_offset (job, 0), job->src,
        ALONG (x + job->tap_x, y + job->tap_y, i));
  return sum;
}

INLINE value_t
slide (const FilterJob *job, const Buffers *io, int x, int y, value_t *sum)
{
  __global const uchar *src = io->src + slot_offset (job, 0);
  int count = job->taps_x * job->taps_y;
  value_t result = *sum * job->plateau;

  x += job->tap_x;
  y += job->tap_y;
  if (job->ends[0] != 0 || job->ends[3] != 0) {
    NO_UNROLL
    for (int i = 0; i < 4; i++)
      result += (i == 0          ? job->ends[0]
                        : i == 1 ? job->ends[1]
                        : i == 2 ? job->ends[2]
                                 : job->ends[3]) *
          fetch (job, src, job->src, ALONG (x, y, i < 2 ? i : count - 4 + i));
  }
  *sum += fetch (job, src, job->src, ALONG (x, y, count)) -
      fetch (job, src, job->src, x, y);
  return result;
}

INLINE void
run_step (
    const FilterJob *job, const Buffers *io, int pass, int column, int row)
{
  int length = pass == PASS_SLIDE ? SLIDE_BLOCK : 1;
  int x = job->left + column * (ACROSS ? length : X_STEP);
  int y = job->top + row * (ACROSS ? 1 : length);
  value_t sum = 0.0f;

  if (x >= job->right)
    return;
  if (pass == PASS_SLIDE)
    sum = start_slide (job, io, x, y, ACROSS ? column : row);

  length = min (length, ACROSS ? job->right - x : job->bottom - y);
  NO_UNROLL
  for (int i = 0; i < length; i++)
    emit (job, io, ALONG (x, y, i),
        pass == PASS_SUM          ? sum_taps (job, io, x, y)
            : pass == PASS_EXPAND ? expand (job, io, x, y)
                                  : slide (job, io, ALONG (x, y, i), &sum));
}

INLINE void
run_span (const FilterJob *job, const Buffers *io, int pass)
{
  int start = get_global_id (0) * job->span, row = get_global_id (1);

  NO_UNROLL
  for (int column = start; column < start + job->span; column++) {
#if !ACROSS
    if (pass == PASS_PASTE) {
      paste (job, io, column, row);
      continue;
    }
#endif
    run_step (job, io, pass, column, row);
  }
}

__kernel void
passes (__global const uchar *restrict src, __global uchar *restrict dst,
    __global const uchar *restrict centre, __global const float *restrict table,
    __global const uchar *restrict extra, __global const uchar *restrict first,
    FilterJob job)
{
  Buffers io = { src, centre, extra, first, dst, table };

  /* A loop for each, so that what a row has in common is done once. */
  if (job.pass == PASS_SUM)
    run_span (&job, &io, PASS_SUM);
  else if (job.pass == PASS_SLIDE)
    run_span (&job, &io, PASS_SLIDE);
  else if (job.pass == PASS_EXPAND)
    run_span (&job, &io, PASS_EXPAND);
  else if (!ACROSS)
    run_span (&job, &io, PASS_PASTE);
}
