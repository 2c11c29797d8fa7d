/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One resampling of a layer. A work-item makes RUNS vectors of ROWS rows, and
 * a group is GROUP_X work-items wide. */

/* Positions are clamped to where round_down() works. */
#define FAR 4.0e6f

/* How many probes lie along one side of a footprint, and how far apart. They
 * spread as widely as its pixels do, so the blur has no step where one more
 * is needed. */
INLINE floatv
count_probes (floatv length2, floatv most, floatv *spacing)
{
  floatv count = -round_down (
      -limit (sqrt (AT_LEAST (length2, (floatv) 1.0f)) - (SHRINKING - 1.0f) / 2,
          1.0f, FAR));

  count = AT_MOST (count, most);
  *spacing =
      count > 1.0f ? sqrt ((length2 - 1.0f) / (count * count - 1.0f)) : 0.0f;
  return count;
}

/* A grid of them, whose long side has the direction (along_u, along_v). */
typedef struct {
  floatv n_long, n_short, d_long, d_short, along_u, along_v;
} Probes;

INLINE Probes
find_probes (const WarpJob *job, Place p)
{
  Probes g = { 1.0f, 1.0f, 0.0f, 0.0f, 0.0f, 0.0f };

  if (job->max_probes > 1 && any_lane (shrinks (job, p))) {
    Footprint f = find_footprint (job, p);

    g.n_short = count_probes (
        f.short2, round_down ((floatv) sqrt (job->max_probes)), &g.d_short);
    g.n_long = count_probes (
        f.long2, round_down (job->max_probes / g.n_short), &g.d_long);
    g.along_u = f.along_u;
    g.along_v = f.along_v;
  }
  return g;
}

/* Moves (u, v) from the middle of the grid to one of its probes. */
INLINE void
move_to_probe (Probes g, float i, float j, floatv *u, floatv *v)
{
  floatv a = (i - 0.5f * (g.n_long - 1.0f)) * g.d_long;
  floatv b = (j - 0.5f * (g.n_short - 1.0f)) * g.d_short;

  *u += a * g.along_u - b * g.along_v;
  *v += a * g.along_v + b * g.along_u;
}

INLINE void
add_footprint (floatv sums[VALUES], floatv share, const WarpJob *job,
    Source source, Place p)
{
  Probes g = find_probes (job, p);
  floatv n_long = share > 0.0f ? g.n_long : 0.0f;
  floatv n_short = share > 0.0f ? g.n_short : 0.0f;

  share /= n_long * n_short;

  NO_UNROLL
  for (float j = 0; any_lane (j < n_short); j++) {
    NO_UNROLL
    for (float i = 0; any_lane (i < n_long); i++) {
      intv active = (i < n_long) & (j < n_short);
      floatv weight = active ? share : 0.0f, u = p.u, v = p.v;

      move_to_probe (g, i, j, &u, &v);
      /* Idle lanes read the middle of the picture. */
      u = active ? u : 0.0f;
      v = active ? v : 0.0f;
      if (TUNED && !any_lane (~is_safe (job, u, v, 0.0f)))
        add_sample (sums, weight, job, source, u, v, true);
      else
        add_sample (sums, weight, job, source, limit (u, -FAR, FAR),
            limit (v, -FAR, FAR), false);
    }
  }
}

INLINE void
add_background (floatv sums[VALUES], floatv share, const WarpJob *job)
{
  if (ALPHA_LANE >= 0)
    share *= max (job->background[ALPHA], LEAST_ALPHA);
  UNROLL
  for (int i = 0; i < VALUES; i++)
    sums[i] += i == ALPHA_LANE ? share : share * job->background[i];
}

INLINE void
clear_sums (floatv sums[VALUES])
{
  /* Adding to minus zero is no work at all. */
  UNROLL
  for (int i = 0; i < VALUES; i++)
    sums[i] = -0.0f;
}

INLINE void
store_sums (const WarpJob *job, __global uchar *dst, int column, int row,
    const floatv sums[VALUES], bool is_whole)
{
  floatv unweight = ALPHA_LANE >= 0 ? reciprocal (sums[ALPHA]) : 1.0f;
  uintv codes[LANES];

  UNROLL
  for (int i = 0; i < LANES; i++) {
    floatv value = i == ALPHA_LANE ? sums[i] : sums[i] * unweight;

    /* Only negative weights overshoot. */
    codes[i] =
        as_uintv ((TAPS > 2 ? limit (value, 0.0f, MAX_CODE) : value) + ROUNDER);
  }
  store_pixels (dst, job->dst, column, row, codes, is_whole);
}

/* Whether a column's samples all have the same probes, and those are clear of
 * the picture's edge. */
INLINE bool
is_plain (const WarpJob *job, floatv x, float y)
{
  bool plain = true;

  if (!job->check_each_pixel) {
    UNROLL
    for (int i = 0; i < 4; i++)
      plain &= job->fences[i][0] * x.s0 +
              (job->fences[i][1] * y + job->fences[i][2]) >
          0.0f;
    return plain;
  }

  NO_UNROLL
  for (int r = 0; r < ROWS && plain; r++) {
    Place p = locate (job, x, y + r * GROUP_Y);
    intv clear = is_clear (job, p) & (p.depth > 0.0f);

    plain =
        !any_lane (job->max_probes > 1 ? ~clear | shrinks (job, p) : ~clear);
  }
  return plain;
}

INLINE void
warp_anywhere (const WarpJob *job, Source source, __global uchar *dst, floatv x,
    int column, int row)
{
  float y = row - job->dst_origin[1];
  Place p = locate (job, x, y);
  floatv sums[VALUES], share = 1.0f;

  if (job->border == BORDER_CONSTANT && any_lane (~is_clear (job, p)))
    share = any_lane (is_near (job, p))
        ? coverage (job, p, x, y, METHOD <= METHOD_LOWER)
        : 0.0f;
  share = (p.depth > 0.0f) & (p.depth < FLT_MAX) ? share : 0.0f;

  clear_sums (sums);
  if (any_lane (share > 0.0f))
    add_footprint (sums, share, job, source, p);
  add_background (sums, 1.0f - share, job);
  store_sums (job, dst, column, row, sums, false);
}

/* A CPU cannot guess where a slanted row leads. */
INLINE void
fetch_ahead (const WarpJob *job, Source source, __global uchar *dst, Place p,
    int column, int row)
{
#if CPU && defined(__clang__)
  const int ahead = 4 * VEC;
  int x = job->src_origin[0] + (int) (p.u.s0 + ahead * p.ux.s0);
  int y = job->src_origin[1] + (int) (p.v.s0 + ahead * p.vx.s0);

  __builtin_prefetch ((const void *) (size_t) (source.src +
      row_offset (job->src, y) + x * PIXEL_SIZE));
  __builtin_prefetch (
      (const void *) (size_t) (dst + row_offset (job->dst, row) +
          (column + ahead) * PIXEL_SIZE),
      1);
#endif
}

/* As the plain path, where every sample has the same grid of probes. */
INLINE void
warp_evenly (const WarpJob *job, Source source, __global uchar *dst, floatv x,
    float y, int column, int top)
{
  Probes g = find_probes (job, locate (job, x, y));
  floatv share = 1.0f / (g.n_long * g.n_short);

  NO_UNROLL
  for (int r = 0; r < ROWS; r++) {
    Place p = locate (job, x, y + r * GROUP_Y);
    floatv sums[VALUES];

    fetch_ahead (job, source, dst, p, column, top + r * GROUP_Y);
    clear_sums (sums);
    NO_UNROLL
    for (float j = 0; j < g.n_short.s0; j++) {
      NO_UNROLL
      for (float i = 0; i < g.n_long.s0; i++) {
        floatv u = p.u, v = p.v;

        move_to_probe (g, i, j, &u, &v);
        add_sample (sums, share, job, source, u, v, true);
      }
    }
    store_sums (job, dst, column, top + r * GROUP_Y, sums, true);
  }
}

/* One vector of ROWS rows. */
INLINE void
warp_column (
    const WarpJob *job, Source source, __global uchar *dst, int column, int top)
{
  floatv x = CONVERT (floatv, column - job->dst_origin[0] + LANE_INDEX);
  float y = top - job->dst_origin[1];
  int last = (ROWS - 1) * GROUP_Y;

  if (TUNED && column + VEC <= job->dst.width && top + last < job->dst.height &&
      is_plain (job, x, y)) {
    floatv u[ROWS], v[ROWS];

    if (CPU && job->probes_evenly) {
      warp_evenly (job, source, dst, x, y, column, top);
      return;
    }

    /* All at once, so that no load waits for a division. */
    UNROLL_ON_GPU
    for (int r = 0; r < ROWS; r++) {
      Place p = locate (job, x, y + r * GROUP_Y);

      u[r] = p.u;
      v[r] = p.v;
      fetch_ahead (job, source, dst, p, column, top + r * GROUP_Y);
    }
    UNROLL_ON_GPU
    for (int r = 0; r < ROWS; r++) {
      floatv sums[VALUES];

      clear_sums (sums);
      add_sample (sums, 1.0f, job, source, u[r], v[r], true);
      store_sums (job, dst, column, top + r * GROUP_Y, sums, true);
    }
    return;
  }

  NO_UNROLL
  for (int row = top; row <= top + last && row < job->dst.height;
      row += GROUP_Y)
    warp_anywhere (job, source, dst, x, column, row);
}

__kernel void
warp (__global const uchar *restrict src, __global uchar *restrict dst,
    __global const uchar *restrict alpha, WarpJob job)
{
  Source source = { src, alpha };
  uint item = get_global_id (0), group = item / (GROUP_X * GROUP_Y);
  int left = (group * GROUP_X * RUNS + item % GROUP_X) * VEC;
  int top = get_global_id (1) * (GROUP_Y * ROWS) + item / GROUP_X % GROUP_Y;

  NO_UNROLL
  for (int run = 0; run < RUNS; run++) {
    int column = left + run * (GROUP_X * VEC);

    if (column < job.dst.width)
      warp_column (&job, source, dst, column, top);
  }
}
