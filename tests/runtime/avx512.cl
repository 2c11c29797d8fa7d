/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The two AVX-512 instructions that the kernels use, spelt out so that
 * Oclgrind can check the code around them. */

#define __AVX512F__ 1
#define __builtin_ia32_gathersiv16si(old, base, offsets, mask, scale) \
  gather_by_lane ((__global const uchar *) (size_t) (base), (offsets) * (scale))
#define __builtin_ia32_vpermi2vard512(low, index, high) \
  shuffle2 (low, high, as_uint16 (index) & 31)

static int16
gather_by_lane (__global const uchar *base, int16 offsets)
{
  int16 words;

  for (int i = 0; i < 16; i++)
    words[i] = as_int (vload4 (0, base + offsets[i]));
  return words;
}
