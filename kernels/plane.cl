/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plane as the filters see it: rows of samples whose taps lie STEP apart,
 * so that one kernel serves GRAY8, RGBA and NV12's chroma.
 *
 * Lanes repeat every PERIOD samples. Where that is twice STEP (YUY2), lanes
 * of parity LUMA_PARITY hold luma and the others chroma of half the width, and
 * each tap is a pair. ALIGN is the number of bytes that divides every row's
 * address. */

#define PAIRED (PERIOD != STEP)
#define TAP_FLOATS (PAIRED ? 2 : 1)
#define BY_LANE(a) ((floatv) REPEAT (a[0], a[1], a[2], a[3]))
/* More would cost a GPU the registers that hide its latency. */
#define EDGE_ROWS (CPU ? 1 : 4)
#define VECTOR_SIZE (VEC * SAMPLE_SIZE)

/* Samples as stored. A GPU would give each lane of a samplev a register. */
#if CPU
#define rawv samplev
#elif DEPTH > 8
#define rawv uint2
#else
#define rawv uint
#endif
#define as_rawv JOIN (as_, rawv)
#define as_samplev JOIN (as_, samplev)

INLINE uintv
unpack (rawv raw)
{
#if CPU
  return CONVERT (uintv, raw);
#elif DEPTH > 8
  return (uint4) (raw.x, raw.x >> 16, raw.y, raw.y >> 16) & 0xffff;
#else
  return (uint4) (raw, raw >> 8, raw >> 16, raw >> 24) & 0xff;
#endif
}

INLINE rawv
pack (uintv codes)
{
  return as_rawv (CONVERT (samplev, codes));
}

INLINE floatv
above_black (rawv raw, floatv black)
{
#if CPU
  return CONVERT (floatv, as_intv (unpack (raw) >> SHIFT)) - black;
#elif DEPTH > 8
  return extract ((uint4) (raw.x, raw.x >> 16, raw.y, raw.y >> 16), 0, black);
#else
  return extract (
      (uint4) (raw, raw, raw >> 16, raw >> 16), (uint4) (0, 8, 0, 8), black);
#endif
}

INLINE floatv
read_tap (__global const float *taps, int index)
{
#if PAIRED
  float even = taps[2 * index], odd = taps[2 * index + 1];

  return (floatv) REPEAT (even, odd, even, odd);
#else
  return taps[index];
#endif
}

INLINE bool
columns_inside (JobView view, int x)
{
  return x >= 0 && x + VEC <= view.width * STEP;
}

INLINE size_t
slot_offset (const FilterJob *job, int t)
{
  int slot = job->ring_start + min (max (t, job->oldest), job->newest);

  return (slot < job->slots ? slot : slot - job->slots) * job->slot_size;
}

/* Where the lanes from sample `x` on are found; -1 for black. */
INLINE intv
border_columns (JobView view, int x, int border)
{
  /* Larger than any reach, so that the divisions round down. */
  const int lift = 12 << 12;
  intv sample = x + LANE_INDEX;
  intv pixel = as_intv (as_uintv (sample + lift) / STEP) - lift / STEP;
  intv moved = border_indices (pixel, view.width, border) - pixel;

#if PAIRED
  pixel >>= 1;
  moved = (sample & 1) == LUMA_PARITY
      ? moved
      : (border_indices (pixel, (view.width + 1) / 2, border) - pixel) * 2;
#endif
  return border == BORDER_CONSTANT ? (moved != 0) | (sample + moved * STEP)
                                   : sample + moved * STEP;
}

#define DEFINE_GATHER(name, type) \
  INLINE JOIN (type, VEC) \
      name (__global const uchar *row, intv columns, JOIN (type, VEC) black) \
  { \
    int column[VEC]; \
    type lanes[VEC]; \
\
    STORE (__private, int, column, columns); \
    STORE (__private, type, lanes, black); \
    UNROLL_ON_GPU \
    for (int i = 0; i < VEC; i++) { \
      type value = \
          ((__global const type *) row)[column[i] < 0 ? 0 : column[i]]; \
\
      lanes[i] = column[i] < 0 ? lanes[i] : value; \
    } \
    return LOAD (__private, type, lanes); \
  }

DEFINE_GATHER (gather_samples, sample_t)
DEFINE_GATHER (gather_floats, float)

INLINE rawv
load_raw (__global const uchar *p, int alignment)
{
#if !CPU
  if (alignment >= VECTOR_SIZE)
    return *(__global const rawv *) p;
#if DEPTH > 8
  if (alignment >= 4)
    return vload2 (0, (__global const uint *) p);
#endif
#endif
  return as_rawv (LOAD (__global, sample_t, p));
}

INLINE int
alignment_of (__global const uchar *p)
{
  return ((size_t) p & (VECTOR_SIZE - 1)) == 0 ? VECTOR_SIZE : 1;
}

INLINE rawv
raw_black (const FilterJob *job)
{
  return pack (as_uintv (whole_to_int (BY_LANE (job->black))) << SHIFT);
}

INLINE bool
is_black_row (JobView view, int y, int border)
{
  return border == BORDER_CONSTANT && (uint) y >= (uint) view.height;
}

INLINE __global const uchar *
border_row (__global const uchar *src, JobView view, int y, int border)
{
  if ((uint) y >= (uint) view.height)
    y = border_index (y, view.height, border);
  return src + row_offset (view, y);
}

RARE void
load_column_at_edge (rawv *rows, int count, __global const uchar *src,
    JobView view, int x, int y, int border, rawv black)
{
  bool inside = columns_inside (view, x);
  intv columns = inside ? 0 : border_columns (view, x, border);

  /* A vector that is one whole pixel is mirrored whole. */
  if (STEP == VEC && !inside && border != BORDER_CONSTANT) {
    x = columns.s0;
    inside = true;
  }

  /* Several at a time, so that a GPU's loads overlap. */
  NO_UNROLL
  for (int first = 0; first < count; first += EDGE_ROWS) {
    __global const uchar *row[EDGE_ROWS];
    rawv raw[EDGE_ROWS];

    UNROLL
    for (int r = 0; r < EDGE_ROWS; r++)
      row[r] = border_row (src, view, y + first + r, border);
    if (inside) {
      UNROLL
      for (int r = 0; r < EDGE_ROWS; r++)
        raw[r] = load_raw (row[r] + x * SAMPLE_SIZE, ALIGN);
    } else {
      UNROLL
      for (int r = 0; r < EDGE_ROWS; r++)
        raw[r] = as_rawv (gather_samples (row[r], columns, as_samplev (black)));
    }
    UNROLL
    for (int r = 0; r < EDGE_ROWS; r++)
      rows[first + r] =
          is_black_row (view, y + first + r, border) ? black : raw[r];
  }
}

/* Fills the array `rows` with vectors, one under the other. Only those at an
 * edge pay for the border. */
#define LOAD_COLUMN(rows, count, job, src, x, y) \
  do { \
    rawv spare[DIV_UP (count, EDGE_ROWS) * EDGE_ROWS]; \
\
    load_column (rows, spare, count, job, src, x, y); \
  } while (0)

INLINE void
load_column (rawv *rows, rawv *spare, int count, const FilterJob *job,
    __global const uchar *src, int x, int y)
{
  JobView view = job->src;
  bool rows_inside = y >= 0 && y + count <= view.height;
  /* A GPU reads even beside the frame, from the nearest column. That brings all
   * the rows to its cache at once, where the border would wait for each. */
  int near = CPU ? x : clamp (x, 0, max (view.width * STEP / VEC - 1, 0) * VEC);

  if (rows_inside && columns_inside (view, near)) {
    __global const uchar *p = src + row_offset (view, y) + near * SAMPLE_SIZE;

    UNROLL
    for (int r = 0; r < count; r++)
      rows[r] = load_raw (p + (ulong) (uint) view.stride * r, ALIGN);
    if (near == x)
      return;
    UNROLL
    for (int r = 0; r < count; r++)
      spare[r] = rows[r];
  }

  load_column_at_edge (
      spare, count, src, view, x, y, job->border, raw_black (job));
  UNROLL
  for (int r = 0; r < count; r++)
    rows[r] = spare[r];
}

INLINE rawv
load_from_row (
    const FilterJob *job, __global const uchar *row, JobView view, int x)
{
  if (columns_inside (view, x))
    return load_raw (
        row + x * SAMPLE_SIZE, alignment_of (row + x * SAMPLE_SIZE));
  return as_rawv (gather_samples (row, border_columns (view, x, job->border),
      as_samplev (raw_black (job))));
}

/* Reads one vector from anywhere. */
INLINE rawv
load_vector (
    const FilterJob *job, __global const uchar *src, JobView view, int x, int y)
{
  __global const uchar *row = border_row (src, view, y, job->border);

  return is_black_row (view, y, job->border)
      ? raw_black (job)
      : load_from_row (job, row, view, x);
}

INLINE void
store_raw (__global uchar *p, rawv raw, int alignment)
{
#if !CPU
  if (alignment >= VECTOR_SIZE) {
    *(__global rawv *) p = raw;
    return;
  }
#endif
  STORE (__global, sample_t, p, as_samplev (raw));
}

/* Writes the lanes whose bits are set. */
INLINE void
store_lanes (__global uchar *p, rawv raw, uint bits)
{
  sample_t lanes[VEC];

  STORE (__private, sample_t, lanes, as_samplev (raw));
  UNROLL_ON_GPU
  for (int i = 0; i < VEC; i++)
    if (bits >> i & 1)
      ((__global sample_t *) p)[i] = lanes[i];
}
