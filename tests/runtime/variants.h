/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Settings and formats that between them build every variant of every kernel.
 * variants.sh lists those variants, and checks that all were launched. */

#pragma once

#include "common/reference.h"

enum {
  /* Rows that are multiples of 16 bytes, and of no more than a sample. */
  ALIGNED = 1 << 0,
  PADDED = 1 << 1,
  INTERLACED = 1 << 2,

  /* Otherwise the taps are random, along each axis. */
  BLOCK = 1 << 3,
  BOX = 1 << 4,
  GAUSSIAN = 1 << 5,
  ABS = 1 << 6,
  MAGNITUDE = 1 << 7,
  SHARPEN = 1 << 8,
  FULL = 1 << 9,
  OFF_CENTRE = 1 << 10,
  ONE_CHANNEL = 1 << 11,
  LARGE_GAIN = 1 << 12,
  REGIONS = 1 << 13,
  OUTSIDE = 1 << 14,
  /* Otherwise the cases take the borders in turn. */
  BLACK_BORDER = 1 << 15,

  PINHOLE = 1 << 16,
  FISHEYE = 1 << 17,
  SHRINK = 1 << 18,
  STEEP = 1 << 19,
  /* The tuned kernel is still being built. */
  UNTUNED = 1 << 20,
};

typedef struct {
  const gchar *formats;
  guint flags;
  /* Taps along x, y and time, or a Gaussian's sigmas. */
  gint size[3];
  TestInterpolation interpolation;
  /* Where the usual frame will not do. A filter's columns are samples. */
  gint columns, rows;
} Case;

/* Every depth, shift, step and pairing that a plane can have. */
#define PLANES "NV16 RGB RGBA YUY2 UYVY I422_10LE P010_10LE P016_LE RGBA64_LE"
/* Both sample types, and pairs. */
#define TYPES "GRAY8 GRAY16_LE YUY2"
/* Both sample types, where one channel leaves others in its plane. */
#define PACKED "RGB YUY2 UYVY RGBA64_LE"
/* A warp also tells padding from alpha, and minds where alpha is. */
#define LAYERS \
  "NV16 RGB RGBx RGBA ARGB YUY2 A420 I422_10LE P010_10LE P016_LE RGBA64_LE"

static const Case dense_cases[] = {
  { PLANES, BLOCK | ALIGNED, .size = { 3, 3 } },
  { PLANES, BLOCK, .size = { 2, 2, 2 } },
  { PLANES, BLOCK | ABS | PADDED, .size = { 5, 5 } },
  { PLANES, BLOCK | MAGNITUDE, .size = { 3, 3 } },
  { TYPES, BLOCK | MAGNITUDE, .size = { 2, 2, 2 } },
  { TYPES, BLOCK | FULL, .size = { 3, 3 } },
  { PACKED, BLOCK | ONE_CHANNEL, .size = { 3, 3 } },
  { PACKED, BLOCK | ONE_CHANNEL | FULL, .size = { 3, 3 } },
  { "GRAY8", BLOCK | INTERLACED | OFF_CENTRE, .size = { 3, 3 } },
  { "GRAY8", BLOCK | REGIONS, .size = { 9, 9 } },
  /* Groups side by side, and rows that are aligned but end early. */
  { "GRAY8 GRAY16_LE", BLOCK, .size = { 4, 3 }, .columns = 398, .rows = 9 },
  { "GRAY8 GRAY16_LE", BLOCK, .size = { 7, 2 }, .columns = 22 },
  { "GRAY16_LE", BLOCK, .size = { 3, 3 }, .columns = 19 },
  /* Chunks along x and along y, with each unrolling. */
  { "NV16 RGBA GRAY16_LE", BLOCK, .size = { 35, 2 } },
  { "GRAY8 GRAY16_LE", BLOCK, .size = { 2, 35 }, .rows = 41 },
  /* The largest chunks. */
  { "GRAY8", BLOCK, .size = { 32, 16 } },
  { "RGBA", BLOCK, .size = { 2, 32 }, .rows = 31 },
};

static const Case separable_cases[] = {
  { PLANES, ALIGNED, .size = { 3, 3 } },
  { PLANES, PADDED | SHARPEN, .size = { 5, 2 } },
  { PLANES, 0, .size = { 2, 2, 2 } },
  { PLANES, ABS, .size = { 2, 3 } },
  { PLANES, MAGNITUDE | ALIGNED, .size = { 3, 3 } },
  { TYPES, MAGNITUDE | SHARPEN, .size = { 2, 2, 2 } },
  { TYPES, FULL | SHARPEN, .size = { 3, 3 } },
  { PACKED, ONE_CHANNEL | ALIGNED, .size = { 3, 3 } },
  { PACKED, ONE_CHANNEL | FULL, .size = { 3, 3 } },
  { "GRAY8", INTERLACED | OFF_CENTRE, .size = { 3, 1 } },
  { "GRAY8", REGIONS, .size = { 9, 9 }, .rows = 29 },
  { "GRAY8", 0, .size = { 17, 17 }, .rows = 35 },
  { "GRAY8", GAUSSIAN, .size = { 5, 5 }, .rows = 49 },
  /* Groups side by side, and rows that are aligned but end early. */
  { "GRAY8 GRAY16_LE", 0, .size = { 7, 3 }, .columns = 1038, .rows = 3 },
  { "GRAY8 GRAY16_LE", 0, .size = { 3, 3 }, .columns = 22 },
  { "GRAY16_LE", 0, .size = { 3, 3 }, .columns = 19 },
  /* The longest that is unrolled whole, and the longest of all. */
  { "GRAY8", 0, .size = { 67, 35 }, .rows = 67 },
  { "NV16 RGB RGBA64_LE", 0, .size = { 143, 1 } },
  { "GRAY8", 0, .size = { 1, 143 }, .columns = 20 },
};

static const Case passes_cases[] = {
  /* Wide enough for a shortcut even in subsampled chroma. */
  { PLANES, GAUSSIAN, .size = { 16, 16 }, .columns = 20, .rows = 5 },
  { PLANES, BOX, .size = { 193, 193 }, .columns = 20, .rows = 5 },
  { PLANES, OUTSIDE | FULL, .size = { 3, 3 }, .columns = 40, .rows = 9 },
  /* Frames that are longer than the kernel, one way at a time. */
  { TYPES, GAUSSIAN | SHARPEN, .size = { 16, 1 }, .columns = 300, .rows = 3 },
  { TYPES, GAUSSIAN | ALIGNED, .size = { 1, 8 }, .columns = 20, .rows = 71 },
  { TYPES, BOX | ABS, .size = { 101, 1 }, .columns = 500, .rows = 3 },
  { "NV16 RGB RGBA", BOX, .size = { 193, 1 }, .columns = 900, .rows = 1 },
  { TYPES, BOX | PADDED, .size = { 1, 97 }, .columns = 20, .rows = 161 },
  /* The longest of all. */
  { "GRAY8", GAUSSIAN | MAGNITUDE, .size = { 256, 256 }, .columns = 20,
      .rows = 5 },
  { "GRAY8", BOX | INTERLACED, .size = { 2049, 2049 }, .columns = 20,
      .rows = 3 },
  { TYPES, BOX | REGIONS, .size = { 97, 97, 2 }, .columns = 20, .rows = 11 },
  { "YUY2", BOX | ONE_CHANNEL | FULL, .size = { 97, 3 }, .columns = 20,
      .rows = 5 },
  /* Too long for a tile, and too precise for floats. */
  { "GRAY8 GRAY16_LE", 0, .size = { 257, 3 }, .columns = 300, .rows = 1 },
  { "GRAY16_LE RGBA64_LE", BLOCK | LARGE_GAIN | BLACK_BORDER,
      .size = { 3, 3, 2 }, .rows = 5 },
  { "GRAY16_LE", LARGE_GAIN | BLACK_BORDER, .size = { 91, 91, 2 },
      .columns = 20, .rows = 3 },
};

/* For a device with short vectors, or with small groups and little memory. */
static const Case limits_cases[] = {
  { TYPES, BLOCK | ALIGNED, .size = { 3, 3 } },
  { "RGBA", BLOCK | MAGNITUDE, .size = { 9, 9 } },
  { TYPES, ALIGNED, .size = { 3, 3 } },
  { "RGBA", MAGNITUDE, .size = { 19, 19 } },
};

#define WITH(name) .interpolation = TEST_INTERPOLATION_##name

static const Case warp_cases[] = {
  { LAYERS, 0, WITH (NEAREST) },
  { LAYERS, PADDED, WITH (LOWER) },
  { LAYERS, ALIGNED, WITH (BILINEAR) },
  { LAYERS, 0, WITH (COSINE) },
  { LAYERS, 0, WITH (BICUBIC) },
  { LAYERS, 0, WITH (LANCZOS) },
  { TYPES, PINHOLE, WITH (NEAREST) },
  { TYPES, FISHEYE, WITH (LOWER) },
  { TYPES " RGBA", PINHOLE | SHRINK, WITH (BILINEAR) },
  { TYPES, FISHEYE, WITH (COSINE) },
  { TYPES, PINHOLE, WITH (BICUBIC) },
  { TYPES, FISHEYE, WITH (LANCZOS) },
  { "GRAY8 RGBA GRAY16_LE", STEEP, WITH (BILINEAR) },
  { "GRAY8", SHRINK | INTERLACED, WITH (BILINEAR) },
  { "GRAY8 RGBA GRAY16_LE", SHRINK, WITH (BILINEAR), .columns = 60,
      .rows = 45 },
  { "GRAY8", 0, WITH (BILINEAR), .columns = 1040, .rows = 3 },
  { LAYERS, UNTUNED, WITH (BILINEAR), .columns = 17, .rows = 5 },
  { "GRAY8", UNTUNED | PINHOLE, WITH (NEAREST), .columns = 17, .rows = 5 },
  { "GRAY8", UNTUNED | FISHEYE, WITH (COSINE), .columns = 17, .rows = 5 },
  { "GRAY8", UNTUNED | SHRINK, WITH (BICUBIC), .columns = 17, .rows = 5 },
  { "RGBA", UNTUNED, WITH (LANCZOS), .columns = 17, .rows = 5 },
};
