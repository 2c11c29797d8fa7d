/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lines that run down a plane. A value is a vector of samples. */

#define ACROSS 0
#define value_t floatv
#define read_value_tap read_tap

/* How a line is read. Callers pass constants, to keep branches out of loops. */
enum {
  READ_FLOATS,
  READ_UNALIGNED_FLOATS,
  READ_VECTORS,
  READ_SAMPLES
};

typedef struct {
  __global const uchar *start;
  int pitch, size, border, reading;
  /* For samples: their filter, and the column. */
  const FilterJob *job;
  int x;
} Line;

#define is_read_quickly(line) ((line)->reading != READ_SAMPLES)

/* The quickest way to read the column at `x`, a multiple of VEC. */
INLINE int
reading_of (JobView view, int x)
{
  if (view.is_float)
    return READ_FLOATS;
  return columns_inside (view, x) &&
          (CPU || ((int) view.offset | view.stride) % VECTOR_SIZE == 0)
      ? READ_VECTORS
      : READ_SAMPLES;
}

INLINE Line
line_through (__global const uchar *src, JobView view, int border, int x, int y)
{
  return (Line) { src + view.offset + x * sizeof (float), view.stride,
    view.height, border, READ_FLOATS };
}

INLINE Line
line_of_samples (
    const FilterJob *job, __global const uchar *src, int x, int reading)
{
  return (Line) { src + job->src.offset + x * SAMPLE_SIZE, job->src.stride,
    job->src.height, job->border, reading, job, x };
}

/* Planes of floats are aligned, and have room for whole vectors. */
INLINE value_t
read_value (const Line *line, __global const uchar *p)
{
  const FilterJob *job = line->job;

  if (line->reading == READ_FLOATS)
    return *(__global const floatv *) p;
  if (line->reading == READ_UNALIGNED_FLOATS)
    return LOAD (__global, float, p);
  return above_black (line->reading == READ_VECTORS
          ? load_raw (p, VECTOR_SIZE)
          : load_from_row (job, p - line->x * SAMPLE_SIZE, job->src, line->x),
      BY_LANE (job->black));
}

INLINE void
write_floats (__global uchar *dst, JobView view, int x, int y, value_t value)
{
  *(__global floatv *) (dst + row_offset (view, y) + x * sizeof (float)) =
      value;
}
