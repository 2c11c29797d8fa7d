/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Vectors of VEC lanes: 16 on a CPU, which has one work-item to a group, and
 * a few on a GPU, which has many. */

#pragma OPENCL FP_CONTRACT ON

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_ (a, b)
#define INLINE static inline __attribute__ ((always_inline))
/* Keeps a rare path from costing the common one registers. */
#define RARE static __attribute__ ((noinline))
#define UNROLL _Pragma ("unroll")
#define NO_UNROLL _Pragma ("unroll 1")
#define DIV_UP(n, d) (((n) + (d) - 1) / (d))

#define floatv JOIN (float, VEC)
#define intv JOIN (int, VEC)
#define uintv JOIN (uint, VEC)
#define as_floatv JOIN (as_float, VEC)
#define as_intv JOIN (as_int, VEC)
#define as_uintv JOIN (as_uint, VEC)

#if DEPTH > 8
#define sample_t ushort
#else
#define sample_t uchar
#endif
#define samplev JOIN (sample_t, VEC)
#define SAMPLE_SIZE ((int) sizeof (sample_t))
#define SAMPLE_MASK ((sample_t) ~0 >> SHIFT << SHIFT)
#define MAX_CODE ((1 << DEPTH) - 1)

#if VEC == 16
#define LANE_INDEX \
  ((intv) (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define REPEAT(a, b, c, d) (a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d)
#elif VEC == 4
#define LANE_INDEX ((intv) (0, 1, 2, 3))
#define REPEAT(a, b, c, d) (a, b, c, d)
#else
#define LANE_INDEX ((intv) (0, 1))
#endif

/* Some CPU runtimes convert and load a lane at a time, at a third of the
 * speed of what clang itself makes. */
#if CPU && defined(__clang__)
#define CONVERT(type, v) __builtin_convertvector (v, type)
#define LOAD(space, type, p) \
  (((const space struct __attribute__ ((packed, may_alias)) { \
    JOIN (type, VEC) v; \
  } *) (p)) \
          ->v)
#define STORE(space, type, p, value) \
  (((space struct __attribute__ ((packed, may_alias)) { \
    JOIN (type, VEC) v; \
  } *) (p)) \
          ->v = (value))
#else
#define CONVERT(type, v) JOIN (convert_, type) (v)
#define LOAD(space, type, p) JOIN (vload, VEC) (0, (const space type *) (p))
#define STORE(space, type, p, value) \
  JOIN (vstore, VEC) (value, 0, (space type *) (p))
#endif

/* A GPU indexes no registers, and a CPU's rare paths should stay small. */
#if CPU
#define UNROLL_ON_GPU NO_UNROLL
#define GROUP_SPACE __private
#define group_barrier()
#else
#define UNROLL_ON_GPU UNROLL
#define GROUP_SPACE __local
#define group_barrier() barrier (CLK_LOCAL_MEM_FENCE)
#endif

/* Each gives `b` where `a` is not a number. */
#if CPU
#define AT_LEAST(a, b) ((a) > (b) ? (a) : (b))
#define AT_MOST(a, b) ((a) < (b) ? (a) : (b))
#else
#define AT_LEAST(a, b) max (a, b)
#define AT_MOST(a, b) min (a, b)
#endif

/* Added to a float, this rounds it and leaves the integer in its low bits. */
#define ROUNDER 12582912.0f
#define ROUNDER_BITS 0x4b400000

/* The samples at `bit` (under 16) of each word, less `base`. Dropping them into
 * a float's mantissa is quicker than a shift and a conversion. */
INLINE floatv
extract (uintv words, uintv bit, floatv base)
{
  /* Launches are 2D. NVIDIA masks and merges in one instruction only if it
   * cannot see that both values are constants. */
  uintv carrier = (127 + 23 - SHIFT - bit + (CPU ? 0 : get_work_dim () - 2))
      << 23;

  return as_floatv ((words & (uintv) SAMPLE_MASK << bit) | carrier) -
      (as_floatv (carrier) + base);
}

/* Whole-pixel moves need 1/1 to be 1, which not every native_recip() gives. */
INLINE floatv
reciprocal (floatv v)
{
#ifdef __NV_CL_C_VERSION
  return native_recip (v);
#else
  return 1.0f / v;
#endif
}

INLINE floatv
limit (floatv v, float low, float high)
{
#if CPU
  v = AT_LEAST (v, (floatv) low);
  return AT_MOST (v, (floatv) high);
#else
  return fmin (fmax (v, low), high);
#endif
}

INLINE floatv
absolute (floatv v)
{
  return as_floatv (as_intv (v) & 0x7fffffff);
}

/* For magnitudes under 2^22. */
INLINE floatv
round_down (floatv v)
{
  floatv nearest = (v + ROUNDER) - ROUNDER;

  return nearest > v ? nearest - 1.0f : nearest;
}

INLINE intv
whole_to_int (floatv whole)
{
  return as_intv (whole + ROUNDER) - ROUNDER_BITS;
}

INLINE bool
any_lane (intv mask)
{
#if VEC == 16
  ulong2 bits = as_ulong2 (CONVERT (char16, mask));

  return (bits.x | bits.y) != 0;
#else
  return any (mask);
#endif
}

INLINE size_t
row_offset (JobView view, int y)
{
  return view.offset + (long) y * view.stride;
}

/* Brings index `i` of any size inside 0..n-1. A constant border clamps, and
 * its caller looks for itself at what was outside. */
#define DEFINE_BORDER(name, int_t, to_float, to_int) \
  INLINE int_t name (int_t i, int n, int border) \
  { \
    int fold = border == BORDER_MIRROR ? 2 * n - 2 : 2 * n - 1; \
    int period = border == BORDER_WRAP ? n \
        : border == BORDER_MIRROR      ? (n > 1 ? fold : 1) \
                                       : 2 * n; \
    int_t phase = i - period * to_int (to_float (i) * (1.0f / period)); \
\
    phase = phase < 0 ? phase + period : phase; \
    phase = phase >= period ? phase - period : phase; \
    phase = phase >= n ? fold - phase : phase; \
    i = border <= BORDER_REPLICATE ? i : phase; \
    i = i < 0 ? (int_t) 0 : i; \
    return i >= n ? (int_t) (n - 1) : i; \
  }

#define TO_FLOATV(v) CONVERT (floatv, v)
#define TO_INTV(v) CONVERT (intv, v)
DEFINE_BORDER (border_index, int, (float), (int) )
DEFINE_BORDER (border_indices, intv, TO_FLOATV, TO_INTV)
