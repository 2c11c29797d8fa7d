/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the elements should make, sample by sample, in plain float64. It shares
 * no code with the plugin. */

#pragma once

#include "picture.h"

G_BEGIN_DECLS

typedef struct {
  gdouble low, high;
} TestRange;

/* It borrows its parameters' numbers and its input pictures. */
typedef struct TestReference TestReference;
struct TestReference {
  /* The output's size. */
  gint width, height;
  /* A sample's value, clamped but not rounded. */
  gdouble (*sample) (TestReference *self, gint component, gint x, gint y);
  /* The codes that the promised accuracy allows for it. */
  TestRange (*allow) (TestReference *self, gint component, gint x, gint y);
  void (*clear) (TestReference *self);
};

void test_reference_free (TestReference *reference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestReference, test_reference_free)

/* Describes what is wrong, or returns NULL. Checks every sample if `spots` is
 * 0, and else so many of each component, some of them on its edges. */
gchar *test_reference_check (
    TestReference *reference, const TestPicture *picture, guint spots);

typedef enum {
  TEST_BORDER_CONSTANT,
  TEST_BORDER_REPLICATE,
  TEST_BORDER_REFLECT,
  TEST_BORDER_MIRROR,
  TEST_BORDER_WRAP,
  TEST_N_BORDERS
} TestBorder;

typedef enum {
  TEST_RESPONSE_LINEAR,
  TEST_RESPONSE_ABS,
  TEST_RESPONSE_MAGNITUDE,
} TestResponse;

typedef enum {
  TEST_EXTENT_SAME,
  TEST_EXTENT_FULL,
  TEST_EXTENT_VALID,
} TestExtent;

typedef enum {
  TEST_CHANNEL_LUMA = 1 << 0,
  TEST_CHANNEL_CHROMA = 1 << 1,
  TEST_CHANNEL_RED = 1 << 2,
  TEST_CHANNEL_GREEN = 1 << 3,
  TEST_CHANNEL_BLUE = 1 << 4,
  TEST_CHANNEL_ALPHA = 1 << 5,
} TestChannels;

TestChannels test_channel_of (const GstVideoInfo *info, gint component);

/* The fields mean what the properties of the same names do. */
typedef struct {
  /* The taps along x, y and time. */
  gint size[3];
  /* Either oclconvolve's block, or oclsepconv's rows and Gaussians. */
  const gdouble *kernel;
  const gdouble *axes[3];
  gdouble sigma[2];

  gint anchor[2];
  gboolean flip, normalize;
  gdouble gain, bias, sharpen;
  TestResponse response;
  TestBorder border;
  TestExtent extent;
  TestChannels channels;
  gint lookahead;

  const GstVideoRectangle *regions;
  gint n_regions;
  gboolean outside;
} TestFilter;

/* The elements' defaults. */
TestFilter test_filter_default (void);
/* For frame `index` of a stream. */
TestReference *test_filter_reference_new (const TestFilter *filter,
    TestPicture *const *frames, gint n_frames, gint index);
/* The element and its properties, as gst-launch takes them. */
gchar *test_filter_describe (const TestFilter *filter);

typedef enum {
  TEST_INTERPOLATION_NEAREST,
  TEST_INTERPOLATION_LOWER,
  TEST_INTERPOLATION_BILINEAR,
  TEST_INTERPOLATION_COSINE,
  TEST_INTERPOLATION_BICUBIC,
  TEST_INTERPOLATION_LANCZOS,
  TEST_N_INTERPOLATIONS
} TestInterpolation;

/* As oclwarp's properties, but for `fit`. The numbers may be NULL. */
typedef struct {
  /* The output's size; 0 for the input's. */
  gint width, height;

  /* 9 and 8 values, of which a fisheye uses 4. */
  const gdouble *camera, *distortion;
  gboolean is_fisheye;
  /* 9, 8 and 8 values. */
  const gdouble *matrix, *src_corners, *dst_corners;
  gboolean inverse;
  gdouble zoom, scale[2], angle, translate[2];

  TestInterpolation interpolation;
  gdouble cubic_a;
  gboolean antialias;
  TestBorder border;
  guint32 background;
} TestWarp;

TestWarp test_warp_default (void);
TestReference *test_warp_reference_new (
    const TestWarp *warp, const TestPicture *in);
/* Followed by caps if it has a size. */
gchar *test_warp_describe (const TestWarp *warp);

G_END_DECLS
