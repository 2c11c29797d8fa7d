/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Passes along a line of values, as down.cl or across.cl defines one. */

/* A GPU has few work-items on a coarse grid, so each keeps many in flight. */
#define LOADS_AT_ONCE (CPU ? 4 : 8)
/* Summing in parts keeps rounding from building up. */
#define LONGEST_SUM 128

/* The index of a place on the pass's axis. */
#define INDEX(x, y) (ACROSS ? (x) : (y))
/* A place `distance` further along that axis, as two arguments. */
#define ALONG(x, y, distance) \
  (x) + (ACROSS ? (distance) : 0), (y) + (ACROSS ? 0 : (distance))

INLINE __global const uchar *
place_of (const Line *line, int index)
{
  return line->start + (long) index * line->pitch;
}

/* Values that lie evenly in memory, `step` places apart. A line and its border
 * are a few of these, so a tap costs the same beyond the frame as in it. */
typedef struct {
  int first, step, length;
  /* 0 in a constant border, else 1. */
  float weight;
} Run;

/* The run that starts at `index` of the line with its border. */
INLINE Run
run_from (const Line *line, int index, int most)
{
  int n = line->size, border = line->border;
  Run run = { index, 1, n - index, 1.0f };

  if ((uint) index >= (uint) n) {
    run.first = border_index (index, n, border);
    if (border <= BORDER_REPLICATE) {
      run.step = 0;
      run.length = index < 0 ? -index : most;
      run.weight = border == BORDER_REPLICATE;
    } else {
      run.step = border_index (index + 1, n, border) - run.first;
      run.length = run.step == 1 ? n - run.first
          : run.step == -1       ? run.first + 1
                                 : 1;
    }
  }
  run.length = AT_MOST (run.length, most);
  return run;
}

/* Sums `count` values from index `first` on, `step` apart, each times its tap
 * if `has_taps`. */
INLINE value_t
sum_run (const Line *line, int first, int step, int count, bool has_taps,
    __global const float *taps)
{
  __global const uchar *p = place_of (line, first);
  long pitch = (long) step * line->pitch;
  /* Two sums, so that neither waits for its last addition. */
  value_t sums[2] = { (value_t) 0.0f, (value_t) 0.0f };
  int done = 0;

#define TERM(k) \
  (read_value (line, p + (k) * pitch) * \
      (has_taps ? read_value_tap (taps, done + (k)) : 1.0f))

  if (is_read_quickly (line)) {
    NO_UNROLL
    for (; done + LOADS_AT_ONCE <= count;
        done += LOADS_AT_ONCE, p += LOADS_AT_ONCE * pitch) {
      UNROLL
      for (int k = 0; k < LOADS_AT_ONCE; k++)
        sums[k % 2] += TERM (k);
    }
  }
  if (CPU || !is_read_quickly (line)) {
    NO_UNROLL
    for (int k = 0; k < count - done; k++)
      sums[0] += TERM (k);
  } else if (done < count) {
    UNROLL
    for (int k = 0; k < LOADS_AT_ONCE - 1; k++)
      sums[k % 2] +=
          TERM (min (k, count - done - 1)) * (k < count - done ? 1.0f : 0.0f);
  }
  return sums[0] + sums[1];
}

/* Kahan's sum. On a tiny frame the same few runs come hundreds of times, and
 * their roundings would all go one way. */
INLINE void
add_run (value_t *sum, value_t *excess, value_t run)
{
  value_t wanted = run - *excess, total = *sum + wanted;

  *excess = (total - *sum) - wanted;
  *sum = total;
}

/* Sums taps times values, from `index` of the line with its border on. */
INLINE value_t
sum_line (const Line *line, int index, int count, __global const float *taps)
{
  value_t sum = 0.0f, excess = 0.0f;

  NO_UNROLL
  for (int done = 0; done < count;) {
    Run run =
        run_from (line, index + done, AT_MOST (count - done, LONGEST_SUM));

    if (run.weight != 0)
      add_run (&sum, &excess,
          sum_run (line, run.first, run.step, run.length, true,
              taps + done * TAP_FLOATS));
    done += run.length;
  }
  return sum;
}

/* Sums the values from `low` up to `high`, by whole blocks where it can. */
INLINE value_t
sum_by_blocks (const Line *line, const Line *blocks, int low, int high)
{
  int first = DIV_UP (low, SUM_BLOCK),
      last = AT_LEAST (high / SUM_BLOCK, first);
  value_t sum = sum_run (blocks, first, 1, last - first, false, 0);

  NO_UNROLL
  for (int end = 0; end < 2; end++) {
    int from = end ? last * SUM_BLOCK : low;
    int to = end ? high : AT_MOST (first * SUM_BLOCK, high);

    sum += sum_run (line, from, 1, to - from, false, 0);
  }
  return sum;
}

/* Sums values from `index` of the line with its border on. */
INLINE value_t
sum_box (const Line *line, const Line *blocks, int index, int count)
{
  value_t sum = 0.0f, excess = 0.0f;

  NO_UNROLL
  for (int done = 0; done < count;) {
    Run run = run_from (line, index + done, count - done);
    int low = run.step < 0 ? run.first - (run.length - 1) : run.first;
    int repeats = run.step == 0 ? run.length : 1;

    add_run (&sum, &excess,
        run.weight * repeats *
            sum_by_blocks (
                line, blocks, low, low + (run.step == 0 ? 1 : run.length)));
    done += run.length;
  }
  return sum;
}

/* A quadratic B-spline through coarse samples, `factor` outputs apart. */
INLINE value_t
expand (const LinePass *pass, __global const uchar *src, int x, int y)
{
  Line line = line_through (src, pass->src, pass->border, x, y);
  float place = (INDEX (x, y) + pass->phase) * (1.0f / pass->factor);
  int nearest = (int) (place + 0.5f);
  float t = place - nearest;
  value_t near[3];

  UNROLL
  for (int i = 0; i < 3; i++)
    near[i] = read_value (&line, place_of (&line, nearest - 1 + i));
  /* As differences, so that flat stays flat. */
  return near[1] + 0.5f * (0.5f - t) * (0.5f - t) * (near[0] - near[1]) +
      0.5f * (0.5f + t) * (0.5f + t) * (near[2] - near[1]);
}

/* Makes a run of a box's outputs, each from the last. The sum leaves out two
 * taps at each end, which may differ from the rest. */
INLINE void
slide (const LinePass *pass, const Line *line, __global const uchar *block_sums,
    __global uchar *dst, int x, int y)
{
  Line blocks = line_through (block_sums, pass->blocks, pass->border, x, y);
  int first = INDEX (x, y) + pass->first, count = pass->count;
  int length =
      AT_MOST (pass->length, INDEX (pass->right - x, pass->bottom - y));
  /* Apart from the start, the changes are small and round less. */
  value_t start = pass->plateau * sum_box (line, &blocks, first, count - 2),
          change = 0.0f;
  value_t ends[4] = { (value_t) 0.0f, (value_t) 0.0f, (value_t) 0.0f,
    (value_t) 0.0f };

  /* The step before the first fills the ends. */
  NO_UNROLL
  for (int i = -1; i < length;) {
    Run behind = run_from (line, first + i + 1, length - i);
    Run ahead = run_from (line, first + i + count - 1, behind.length);
    __global const uchar *tail = place_of (line, behind.first);
    __global const uchar *head = place_of (line, ahead.first);

    NO_UNROLL
    for (int last = i + ahead.length; i < last; i++) {
      ends[0] = ends[1];
      ends[1] = behind.weight * read_value (line, tail);
      change += ends[2] - ends[1];
      ends[2] = ends[3];
      ends[3] = ahead.weight * read_value (line, head);
      tail += (long) behind.step * line->pitch;
      head += (long) ahead.step * line->pitch;
      if (i >= 0)
        write_floats (dst, pass->dst, ALONG (x, y, i),
            start +
                (pass->ends[0] * ends[0] + pass->ends[1] * ends[1] +
                    pass->ends[2] * ends[2] + pass->ends[3] * ends[3] +
                    pass->plateau * change));
    }
  }
}

/* What one work-item does for PASS_LINE or PASS_SLIDE, from output (x, y). */
INLINE void
walk_line (const LinePass *pass, bool slides, const Line *line,
    __global const float *taps, __global const uchar *block_sums,
    __global uchar *dst, int x, int y)
{
  if (slides)
    slide (pass, line, block_sums, dst, x, y);
  else
    write_floats (dst, pass->dst, x, y,
        sum_line (line, INDEX (x, y) * pass->factor + pass->first, pass->count,
            taps));
}
