/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels and their stencils, without a device. */

#include "expect.h"

#include "maths/filter.h"
#include "maths/taps.h"

static GstOclNumbers *
read_kernel (const gchar *text)
{
  g_autoptr (GError) error = NULL;
  GstOclNumbers *taps = gst_ocl_taps_read_kernel (text, &error);

  fail_unless (taps != NULL, "%s", error ? error->message : "");
  return taps;
}

static void
assert_taps (const GstOclNumbers *taps, const gchar *text)
{
  g_autoptr (GstOclNumbers) wanted = read_kernel (text);

  fail_unless_equals_int (taps->width, wanted->width);
  fail_unless_equals_int (taps->height, wanted->height);
  fail_unless_equals_int (taps->frames, wanted->frames);
  for (gint i = 0; i < gst_ocl_numbers_count (taps); i++)
    assert_near (taps->values[i], wanted->values[i], 1e-12);
}

static const gchar *const spellings[][2] = {
  { "1 2 3 4 5 6 7 8 9", "1 2 3; 4 5 6; 7 8 9" },
  { "' Box (2) '", "1/4 1/4; 1/4 1/4" },
  { "motion(4,0)", "1/8 1/4 1/4 1/4 1/8" },
  { "motion(3,-270)", "1/3; 1/3; 1/3" },
  { "matrix([[1, 2],\n        [3, 4]])", "1 2; 3 4" },
  { "disc(0.5)", "1" },
};

GST_START_TEST (test_spellings)
{
  g_autoptr (GstOclNumbers) taps = read_kernel (spellings[__i__][0]);

  assert_taps (taps, spellings[__i__][1]);
}
GST_END_TEST;

static gboolean
is_in_disc (gdouble x, gdouble y)
{
  return hypot (x, y) <= 3.3;
}

/* Clockwise on screen, where y runs down. */
static gboolean
is_in_stroke (gdouble x, gdouble y)
{
  gdouble c = sqrt (3) / 2, s = 0.5;

  return fabs (c * x + s * y) <= 4.5 && fabs (c * y - s * x) <= 0.5;
}

GST_START_TEST (test_shapes_are_weighted_by_coverage)
{
  g_autoptr (GstOclNumbers) taps =
      read_kernel (__i__ ? "motion(9,30)" : "disc(3.3)");
  gdouble area = __i__ ? 9 : G_PI * 3.3 * 3.3, sum = 0;
  const gint fine = 200;

  for (gint i = 0; i < gst_ocl_numbers_count (taps); i++) {
    gint column = i % taps->width, row = i / taps->width, covered = 0;

    for (gint y = 0; y < fine; y++)
      for (gint x = 0; x < fine; x++)
        covered += (__i__ ? is_in_stroke : is_in_disc) (
            column + (x + 0.5) / fine - taps->width / 2.0,
            row + (y + 0.5) / fine - taps->height / 2.0);
    assert_near (taps->values[i] * area, (gdouble) covered / fine / fine, 3e-3);
    sum += taps->values[i];
  }
  assert_near (sum, 1, 1e-12);
}
GST_END_TEST;

GST_START_TEST (test_gaussian)
{
  gint first;
  g_autoptr (GstOclNumbers) bell = gst_ocl_taps_gaussian (2, 0.5, 16, &first);
  g_autoptr (GstOclNumbers) narrow = NULL;
  gdouble moments[3] = {};

  for (gint i = 0; i < bell->width; i++)
    for (gint k = 0; k < 3; k++)
      moments[k] += bell->values[i] * pow (first + i - 0.5, k);
  assert_near (moments[0], 1, 1e-12);
  assert_near (moments[1], 0, 1e-12);
  assert_near (moments[2], 4, 1e-9);

  narrow = gst_ocl_taps_gaussian (1e-200, 0.5, 1, &first);
  assert_taps (narrow, "0 0.5 0.5 0");
}
GST_END_TEST;

GST_START_TEST (test_normalize)
{
  g_autoptr (GstOclNumbers) negative = read_kernel ("-1 -3");
  g_autoptr (GstOclNumbers) nearly_zero = read_kernel ("1 -1.000001");

  gst_ocl_taps_normalize (negative);
  assert_taps (negative, "0.25 0.75");
  gst_ocl_taps_normalize (nearly_zero);
  assert_taps (nearly_zero, "1 -1.000001");
}
GST_END_TEST;

GST_START_TEST (test_reshaping)
{
  g_autoptr (GstOclNumbers) taps = read_kernel ("1 2 3; 4 5 6 | 7 8 9; 0 1 2");
  g_autoptr (GstOclNumbers) transposed = gst_ocl_taps_transpose (taps);
  g_autoptr (GstOclNumbers) reversed =
      gst_ocl_taps_reshape (taps, 3, 2, 2, TRUE);

  assert_taps (transposed, "1 4; 2 5; 3 6 | 7 0; 8 1; 9 2");
  assert_taps (reversed, "2 1 0; 9 8 7 | 6 5 4; 3 2 1");
}
GST_END_TEST;

GST_START_TEST (test_subsampling_keeps_sum_and_shift)
{
  g_autoptr (GstOclNumbers) taps = read_kernel ("3 -1 4 1; 5 9 -2 6; 5 3 5 8");
  const gint scale[] = { 1 + __i__ % 2, 1 << __i__ % 3 };
  gint first[] = { __i__ - 7, 3 - __i__ };
  gdouble moments[3] = {};
  g_autoptr (GstOclNumbers) coarse = NULL;

  for (gint i = 0; i < 12; i++) {
    gint x = first[0] + i % 4, y = first[1] + i / 4;

    for (gint k = 0; k < 3; k++)
      moments[k] += taps->values[i] * (gint[]){ 1, x, y }[k];
  }
  coarse = gst_ocl_taps_subsample (taps, scale, first);
  for (gint i = 0; i < gst_ocl_numbers_count (coarse); i++) {
    gint x = first[0] + i % coarse->width, y = first[1] + i / coarse->width;

    for (gint k = 0; k < 3; k++)
      moments[k] -=
          coarse->values[i] * (gint[]){ 1, x * scale[0], y * scale[1] }[k];
  }
  for (gint k = 0; k < 3; k++)
    assert_near (moments[k], 0, 1e-12);
}
GST_END_TEST;

#define BINOMIAL "1 4 6 4 1; 2 8 12 8 2; 1 4 6 4 "

static const struct {
  const gchar *kernel;
  gdouble gain;
  gint depth;
  gboolean is_factored, needs_precision;
} stencils[] = {
  { BINOMIAL "1", 1.0 / 64, 8, TRUE, FALSE },
  { BINOMIAL "1.001", 1.0 / 64, 8, TRUE, FALSE },
  { BINOMIAL "1.001", 1.0 / 64, 16, FALSE, FALSE },
  { BINOMIAL "2", 1.0 / 64, 8, FALSE, FALSE },
  { "1 2; 2 4; 3 6 | -2 -4; -4 -8; -6 -12", 1, 8, TRUE, FALSE },
  { "0 0 0 0; 0 0 0 0; 0 0 0 0", 1, 8, TRUE, FALSE },
  { "sobel", 1000, 16, FALSE, FALSE },
  { "0.3 -0.6 0.3", 1000, 16, FALSE, TRUE },
  { "500 -1000 500", 1, 16, FALSE, TRUE },
};

GST_START_TEST (test_stencils)
{
  g_autoptr (GstOclFilter) filter = gst_ocl_filter_new ();
  const GstOclLayer luma = { .scale = { 1, 1 } };
  GstOclStencil stencil;

  *filter = (GstOclFilter){ .kernel = read_kernel (stencils[__i__].kernel),
    .anchor = { -1, -1 },
    .gain = stencils[__i__].gain };
  fail_unless (gst_ocl_filter_resolve (filter, NULL));
  gst_ocl_stencil_init (&stencil, filter, stencils[__i__].depth, &luma, FALSE);
  fail_unless_equals_int (!stencil.dense, stencils[__i__].is_factored);
  fail_unless_equals_int (
      stencil.needs_precision, stencils[__i__].needs_precision);
  if (!stencil.dense) {
    g_autoptr (GstOclNumbers) product = gst_ocl_taps_multiply (stencil.axes);

    for (gint i = 0; i < gst_ocl_numbers_count (product); i++)
      assert_near (product->values[i], filter->kernel->values[i], 0.0011);
  }
  gst_ocl_stencil_clear (&stencil);
}
GST_END_TEST;

/* Each lane must lie where GStreamer's own table puts its component. */
GST_START_TEST (test_layouts)
{
  g_autoptr (TestPicture) picture = test_picture_new_noise (
      1, "format=%s,width=7,height=5", test_formats[__i__]);
  g_autoptr (GstBuffer) buffer =
      test_picture_pack (picture, TEST_PACKING_DEFAULT);
  GstOclLayout layout;
  guint seen = 0;

  gst_ocl_layout_init (&layout, &picture->info);
  for (gint p = 0; p < layout.n_planes; p++) {
    const GstOclPlane *plane = &layout.planes[p];

    for (gint i = 0; i < plane->period; i++) {
      const GstOclLane *lane = &plane->lanes[i];
      const GstOclLayer *layer = &plane->layers[lane->layer];
      guint8 bytes[2] = {};

      if (!lane->channel)
        continue;
      gst_buffer_extract (buffer,
          layout.info.offset[p] + layout.info.stride[p] +
              (gsize) (plane->period + i) * layout.sample_size,
          bytes, layout.sample_size);
      assert_near (GST_READ_UINT16_LE (bytes) >> layout.shift,
          *test_picture_at (
              picture, lane->component, (plane->period + i) / layer->step, 1),
          0);
      fail_unless_equals_int (gst_ocl_layer_size (&layout, layer, GST_OCL_X),
          picture->planes[lane->component].width);
      fail_unless_equals_int (gst_ocl_plane_rows (&layout, p),
          picture->planes[lane->component].height);
      seen |= 1U << lane->component;
    }
  }
  fail_unless_equals_int (seen, (1 << picture->n_components) - 1);
}
GST_END_TEST;

static Suite *
taps_suite (void)
{
  Suite *suite = suite_create ("taps");
  TCase *tc = tcase_create ("general");

  suite_add_tcase (suite, tc);
  add_table_test (tc, test_spellings, spellings);
  tcase_add_loop_test (tc, test_shapes_are_weighted_by_coverage, 0, 2);
  tcase_add_test (tc, test_gaussian);
  tcase_add_test (tc, test_normalize);
  tcase_add_test (tc, test_reshaping);
  tcase_add_loop_test (tc, test_subsampling_keeps_sum_and_shift, 0, 12);
  add_table_test (tc, test_stencils, stencils);
  add_table_test (tc, test_layouts, test_formats);
  return suite;
}

GST_CHECK_MAIN (taps);
