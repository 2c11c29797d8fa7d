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
#if CPU && defined(__AVX512F__) && GATHER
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

/* The samples `byte` bytes on from each offset. Reading by words lets
 * neighbours share a load, but passes the sample by up to 3 bytes. */
INLINE floatv
gather (__global const uchar *base, uintv offsets, int byte, bool by_words)
{
#define SAMPLE_AT(at) *(__global const sample_t *) (base + at + byte)
  if (by_words)
    return extract (gather_words (base, offsets, byte & ~3) >> (byte & 2) * 8,
        (byte & 1) * 8, 0.0f);
  return CONVERT (
      floatv, as_intv ((uintv) EACH_LANE (SAMPLE_AT, offsets) >> SHIFT));
}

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
