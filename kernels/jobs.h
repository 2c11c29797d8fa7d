/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernel arguments, read by both the host's compiler and the device's.
 *
 * Whatever users animate travels here; build options only shape loops. */

#ifdef __OPENCL_VERSION__
typedef long JobOffset;
#else
#pragma once
#include <gst/ocl/ocl-prelude.h>
typedef cl_long JobOffset;
#endif

enum {
  BORDER_CONSTANT,
  BORDER_REPLICATE,
  BORDER_REFLECT,
  BORDER_MIRROR,
  BORDER_WRAP
};

enum {
  RESPONSE_LINEAR,
  RESPONSE_ABS,
  RESPONSE_MAGNITUDE
};

enum {
  METHOD_NEAREST,
  METHOD_LOWER,
  METHOD_BILINEAR,
  METHOD_COSINE,
  METHOD_BICUBIC,
  METHOD_LANCZOS
};

enum {
  LENS_NONE,
  LENS_PINHOLE,
  LENS_FISHEYE
};

enum {
  PATTERN_X,
  PATTERN_Y,
  PATTERN_FRAME,
  PATTERN_CHANNEL,
  PATTERN_NOISE
};

enum {
  /* Any taps, to any output. */
  PASS_SUM,
  /* Taps along a line, to floats. */
  PASS_LINE,
  /* The same down the plane, where the other passes run across it. */
  PASS_COLUMN,
  PASS_SLIDE,
  PASS_EXPAND,
  PASS_PASTE
};

/* A running sum starts from the sums of blocks of so many values. */
#define SUM_BLOCK 32
/* The most passes in one launch across the rows. */
#define MAX_ROW_PASSES 4
/* The integers that describe a rectangle to PASS_PASTE. */
#define PASTE_INTS 6
/* The rows that a work-item pastes. */
#define PASTE_ROWS 8

/* A plane, or one field of it. Offset and stride are in bytes. */
typedef struct {
  JobOffset offset;
  int stride;
  int width, height;
  /* Between passes, samples are floats that count from black. */
  int is_float;
} JobView;

typedef struct {
  /* `centre` is the unfiltered picture. */
  JobView src, dst, centre;

  /* The part of dst to write, in samples and rows. */
  int left, top, right, bottom;
  /* From an output to its first tap, and to its centre (even and odd lanes). */
  int tap_x, tap_y, centre_x[2], centre_y;
  /* How many taps lie along each axis. */
  int taps_x, taps_y, taps_t;
  int border;

  /* Tap t reads slot (ring_start + clamp (t, oldest, newest)) % slots. */
  JobOffset slot_size;
  int ring_start, oldest, newest, slots;

  /* By lane. Gain and bias give a share of the largest code. */
  float black[4], gain[4], bias[4];
  float sharpen;
  int response;
  /* A bit for each lane that passes unfiltered, repeated to fill the word. */
  unsigned int kept;
} FilterJob;

/* A pass along the lines of a plane, which run down it or across. */
typedef struct {
  int kind;
  /* `blocks` holds a slide's block sums. */
  JobView src, dst, blocks;
  /* The part of dst to write. */
  int left, top, right, bottom;
  /* From an output to its first tap, and how many taps there are. */
  int first, count;
  int border;
  /* Inputs to an output when summing, outputs to an input when expanding. */
  int factor;
  float phase;
  /* How many outputs a slide makes before it starts afresh; else 1. */
  int length;
  /* A slide's tap, and its first two and last two. */
  float plateau, ends[4];
} LinePass;

typedef struct {
  FilterJob filter;
  LinePass pass;
  /* Steps along a row that one work-item takes. */
  int span;
  /* From a tap to the part of it that float lost; 0 for plain sums. */
  int remainders;
  /* The first of a magnitude's two results. */
  JobView first;
} PassJob;

typedef struct {
  LinePass passes[MAX_ROW_PASSES];
  /* For each: where its taps start, and whether an earlier one made its src. */
  int taps[MAX_ROW_PASSES], reads_scratch[MAX_ROW_PASSES];
  int count;
} RowsJob;

typedef struct {
  JobView src, dst, alpha;

  /* From output samples counted from `dst_origin` to input samples counted
   * from `src_origin`, or to the lens's units. Small numbers round less. */
  float matrix[9];
  int dst_origin[2], src_origin[2];

  int lens;
  float distortion[8], focal[2], principal[2], max_radius2;

  /* Each holds left, top, right and bottom. `picture` is the input's edge,
   * and inside `safe` no tap or pixel reaches it. `frame` is the output's
   * edge, and `cell` the area that a sample stands for, from the sample. */
  float picture[4], safe[4], frame[4], cell[4];
  /* A block of outputs is all safe if, at its top left, each of these four
   * gives a positive a * x + b * y + c. */
  float fences[4][3];
  /* Whether `safe` and the need to antialias vary too much to be known. */
  int check_each_pixel;
  /* Whether all samples have one grid of probes, which `safe` allows for. */
  int probes_evenly;
  /* A sample's width over its height, in luma pixels. */
  float aspect;
  /* The most probes in a footprint; 1 turns antialiasing off. */
  float max_probes;

  int method, border;
  float cubic_a;
  /* By lane, then alpha if that is in another plane. */
  float background[4];
} WarpJob;

typedef struct {
  JobView dst;
  int pattern;
  unsigned int frame;
  int component[4];
} PatternJob;
