/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lines that run across a plane of floats, on which x counts pixels. A pixel is
 * LANES floats that lie GAP apart, and a value holds one from each of ROWS
 * rows. */

#define ACROSS 1
#define TAP_FLOATS 1
#define value_t float4
#define read_value_tap(taps, index) (taps)[index]
#define PIXEL_SIZE (STEP * (int) sizeof (float))
#define LANE_OFFSET(stride, i) \
  ((i) / LANES * (stride) + (i) % LANES * GAP * (int) sizeof (float))

typedef struct {
  __global const uchar *start;
  int pitch, size, border, stride;
} Line;

#define is_read_quickly(line) true

INLINE Line
line_through (__global const uchar *src, JobView view, int border, int x, int y)
{
  return (Line) { src + row_offset (view, y), PIXEL_SIZE, view.width, border,
    view.stride };
}

INLINE value_t
read_value (const Line *line, __global const uchar *p)
{
  float lanes[4] = { 0 };

  /* Such pixels are aligned. */
  if (LANES == 4)
    return *(__global const float4 *) p;
  if (LANES == 2 && GAP == 1)
    return (float4) (*(__global const float2 *) p,
        ROWS > 1 ? *(__global const float2 *) (p + line->stride) : 0.0f);

  UNROLL
  for (int i = 0; i < ROWS * LANES; i++)
    lanes[i] = *(__global const float *) (p + LANE_OFFSET (line->stride, i));
  return (float4) (lanes[0], lanes[1], lanes[2], lanes[3]);
}

INLINE void
write_floats (__global uchar *dst, JobView view, int x, int y, value_t value)
{
  __global uchar *p = dst + row_offset (view, y) + x * PIXEL_SIZE;
  float lanes[] = { value.x, value.y, value.z, value.w };

  if (LANES == 4) {
    *(__global float4 *) p = value;
  } else if (LANES == 2 && GAP == 1) {
    *(__global float2 *) p = value.lo;
    if (ROWS > 1)
      *(__global float2 *) (p + view.stride) = value.hi;
  } else {
    UNROLL
    for (int i = 0; i < ROWS * LANES; i++)
      *(__global float *) (p + LANE_OFFSET (view.stride, i)) = lanes[i];
  }
}
