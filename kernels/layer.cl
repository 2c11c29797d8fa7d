/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pixels of one layer, VEC of them side by side: LANES samples each, GAP
 * apart, with STEP samples from one pixel to the next. ALIGN is the number of
 * bytes that divides every row's address. */

#define PIXEL_SIZE (STEP * SAMPLE_SIZE)
/* Whether the layer owns every byte of its pixels, and they fill a word. */
#define IS_PACKED (LANES == STEP && STEP != 3)

#if VEC == 16
#define EACH_LANE(f, v) \
  (f (v.s0), f (v.s1), f (v.s2), f (v.s3), f (v.s4), f (v.s5), f (v.s6), \
      f (v.s7), f (v.s8), f (v.s9), f (v.sa), f (v.sb), f (v.sc), f (v.sd), \
      f (v.se), f (v.sf))
#elif VEC == 4
#define EACH_LANE(f, v) (f (v.s0), f (v.s1), f (v.s2), f (v.s3))
#else
#define EACH_LANE(f, v) (f (v.s0), f (v.s1))
#endif

typedef struct __attribute__ ((packed)) {
  uint bits;
} UnalignedWord;

INLINE uintv
gather_words (__global const uchar *base, uintv offsets, int byte)
{
#if CPU && defined(__AVX512F__)
  return as_uintv (__builtin_ia32_gathersiv16si ((int16) 0,
      (const void *) (size_t) (base + byte), as_intv (offsets), 0xffff, 1));
#else
#if CPU
#define WORD_AT(at) ((__global const UnalignedWord *) (base + at + byte))->bits
#else
#define WORD_AT(at) *(__global const uint *) (base + at + byte)
#endif
  return (uintv) EACH_LANE (WORD_AT, offsets);
#endif
}

INLINE floatv
sample_in (uintv words, int byte)
{
  return extract (words >> (byte & 2) * 8, (byte & 1) * 8, 0.0f);
}

/* The samples `byte` bytes on from each offset. Reading by words lets
 * neighbours share a load, but passes the sample by up to 3 bytes. */
INLINE floatv
gather (__global const uchar *base, uintv offsets, int byte, bool by_words)
{
#define SAMPLE_AT(at) *(__global const sample_t *) (base + at + byte)
  if (by_words)
    return sample_in (gather_words (base, offsets, byte & ~3), byte);
  return CONVERT (
      floatv, as_intv ((uintv) EACH_LANE (SAMPLE_AT, offsets) >> SHIFT));
}

/* With AVX-512, pixels that lie close together are picked out of whole rows
 * several times as fast as they are gathered. */
#if CPU && defined(__AVX512F__) && (STEP * (DEPTH > 8 ? 2 : 1)) <= 4 && \
    STEP != 3
#define PICKS 1
#define PICK_COLUMNS 32
#define PICK_ROWS 6

INLINE int16
load_pixels (__global const uchar *p)
{
  return PIXEL_SIZE == 1 ? CONVERT (int16, LOAD (__global, uchar, p))
      : PIXEL_SIZE == 2  ? CONVERT (int16, LOAD (__global, ushort, p))
                         : LOAD (__global, int, p);
}

/* The square of `size` pixels from each lane's `left` and `top` on, row by
 * row, with each pixel in the low bits of a word. */
INLINE void
pick_pixels (uintv *pixels, int size, __global const uchar *src, JobView view,
    intv left, intv top)
{
  int x = AT_MOST (AT_MOST (left.s0, left.sf), view.width - PICK_COLUMNS - 1);
  int first = AT_MOST (top.s0, top.sf), last = AT_LEAST (top.s0, top.sf);

  if (x < 0 || last - first >= PICK_ROWS ||
      any_lane ((as_uintv (left - x) > (uint) (PICK_COLUMNS - size)) |
          (as_uintv (top - first) > (uint) (last - first)))) {
    uintv offsets =
        as_uintv (top) * (uint) view.stride + as_uintv (left) * PIXEL_SIZE;

    UNROLL
    for (int k = 0; k < size * size; k++) {
      int byte = k % size * PIXEL_SIZE;

      pixels[k] = gather_words (
                      src + row_offset (view, k / size), offsets, byte & ~3) >>
          (byte & 3) * 8;
    }
    return;
  }

  UNROLL
  for (int k = 0; k < size * size; k++)
    pixels[k] = 0;
  NO_UNROLL
  for (int y = first; y <= last; y++) {
    UNROLL
    for (int k = 0; k < size * size; k++) {
      __global const uchar *p =
          src + row_offset (view, y + k / size) + x * PIXEL_SIZE;
      int16 picked = __builtin_ia32_vpermi2vard512 (load_pixels (p),
          left - x + k % size, load_pixels (p + VEC * PIXEL_SIZE));

      pixels[k] = top == y ? as_uintv (picked) : pixels[k];
    }
  }
}
#else
#define PICKS 0
#endif

/* Writes the pixels from column `x` on, as far as the row goes, which a
 * caller may know `is_whole`. Only the low DEPTH bits of a code count. */
INLINE void
store_pixels (__global uchar *dst, JobView view, int x, int y,
    const uintv codes[LANES], bool is_whole)
{
  __global uchar *p = dst + row_offset (view, y) + x * PIXEL_SIZE;
  sample_t samples[LANES][VEC];

#if IS_PACKED
#if STEP * DEPTH > 32
#define pixel_t ulong
#elif STEP * DEPTH > 16
#define pixel_t uint
#elif STEP * DEPTH > 8
#define pixel_t ushort
#else
#define pixel_t uchar
#endif
#define pixelv JOIN (pixel_t, VEC)

  if ((CPU || ALIGN >= PIXEL_SIZE) && (is_whole || x + VEC <= view.width)) {
    pixelv pixels = 0;

    UNROLL
    for (int i = 0; i < LANES; i++)
      pixels |= CONVERT (pixelv, codes[i] & MAX_CODE)
          << (pixel_t) (SHIFT + i * 8 * SAMPLE_SIZE);
    if (ALIGN >= sizeof (pixelv))
      *(__global pixelv *) p = pixels;
    else
      STORE (__global, pixel_t, p, pixels);
    return;
  }
#endif

  UNROLL
  for (int i = 0; i < LANES; i++)
    STORE (__private, sample_t, samples[i],
        CONVERT (samplev, (codes[i] & MAX_CODE) << SHIFT));
  UNROLL
  for (int k = 0; k < VEC; k++) {
    if (!is_whole && x + k >= view.width)
      break;
    UNROLL
    for (int i = 0; i < LANES; i++)
      ((__global sample_t *) p)[k * STEP + i * GAP] = samples[i][k];
  }
}
