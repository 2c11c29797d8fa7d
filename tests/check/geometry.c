/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Homographies, lenses and framing, without a device. */

#include "expect.h"

#include "maths/geometry.h"

static constexpr gint WIDTH = 640;
static constexpr gint HEIGHT = 480;

static void
assert_point (GstOclPoint point, GstOclPoint wanted, gdouble slack)
{
  assert_near (point.x, wanted.x, slack);
  assert_near (point.y, wanted.y, slack);
}

GST_START_TEST (test_quarter_turns_are_exact)
{
  for (gint quarters = -9; quarters <= 9; quarters++) {
    gdouble sine, cosine;

    gst_ocl_sincos_degrees (90 * quarters, &sine, &cosine);
    assert_near (sine, round (sin (quarters * G_PI_2)), 0);
    assert_near (cosine, round (cos (quarters * G_PI_2)), 0);
    gst_ocl_sincos_degrees (90 * quarters + 50, &sine, &cosine);
    assert_near (sine, sin ((90 * quarters + 50) * G_PI / 180), 1e-14);
  }
}
GST_END_TEST;

GST_START_TEST (test_corners_meet)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (__i__);
  const GstOclCanvas canvas = { 8000, 4000, 1 };
  GstOclPoint quads[2][4], p;
  GstOclMatrix map;

  for (gint side = 0; side < 2; side++) {
    gst_ocl_canvas_corners (&canvas, quads[side]);
    for (gint i = 0; i < 4; i++) {
      quads[side][i].x += g_rand_double_range (rand, -900, 900);
      quads[side][i].y += g_rand_double_range (rand, -900, 900);
      /* Every other case is mirrored. */
      quads[side][i].x *= side && __i__ % 2 ? -1 : 1;
    }
  }
  map = gst_ocl_matrix_between (quads[0], quads[1]);
  for (gint i = 0; i < 4; i++) {
    fail_unless (gst_ocl_matrix_apply (map, quads[0][i], &p) > 0);
    assert_point (p, quads[1][i], 1e-7);
    fail_unless (gst_ocl_matrix_apply (gst_ocl_matrix_invert (map), p, &p) > 0);
    assert_point (p, quads[0][i], 1e-7);
  }
}
GST_END_TEST;

static const struct {
  const gchar *text;
  gboolean has_inverse;
} matrices[] = {
  { "1e-6 0 0; 0 1e-6 0; 0 0 1e-6", TRUE },
  { "0.001 0 16000; 0 0.001 16000", TRUE },
  { "0 0 1; 0 1 0; 1 0 0", TRUE },
  { "0.1 0.2 0.3; 0.4 0.5 0.6; 0.7 0.8 0.9", FALSE },
  { "1 0 0; 0 1 0; 0 0 0", FALSE },
};

GST_START_TEST (test_singularity_ignores_scale)
{
  g_autoptr (GstOclNumbers) matrix =
      gst_ocl_matrix_read (matrices[__i__].text, NULL);

  fail_unless_equals_int (matrix != NULL, matrices[__i__].has_inverse);
}
GST_END_TEST;

static const struct {
  GstOclLensModel model;
  const gchar *distortion;
} lenses[] = {
  { GST_OCL_LENS_PINHOLE, NULL },
  { GST_OCL_LENS_PINHOLE, "-0.25 0.08 0.002 -0.001" },
  { GST_OCL_LENS_PINHOLE, "0.2 -0.02 0 0.003 0.01" },
  { GST_OCL_LENS_PINHOLE, "0.5 0.1 0.001 0.001 0.01 0.8 0.1 0.02" },
  { GST_OCL_LENS_FISHEYE, "-0.03 0.01 -0.004 0.001" },
};

static GstOclGeometry
make_geometry (GstOclLensModel model, const gchar *coefficients, GstOclFit fit)
{
  g_autoptr (GstOclNumbers) camera =
      gst_ocl_camera_read ("500 0.4 330; 0 510 235; 0 0 1", NULL);
  g_autoptr (GstOclNumbers) distortion =
      coefficients ? gst_ocl_distortion_read (coefficients, NULL) : NULL;
  GstOclFraming framing = { camera, distortion, model, .scale = { 1, 1 },
    .angle = fit == GST_OCL_FIT_NONE ? 0 : 20, .fit = fit };
  GstOclCanvas out = { .pixel_aspect = 1 };
  GstOclGeometry geometry;
  GstVideoInfo in;

  gst_video_info_set_format (&in, GST_VIDEO_FORMAT_GRAY8, WIDTH, HEIGHT);
  fail_unless (gst_ocl_framing_choose_size (&framing, &in, &out, NULL));
  fail_unless (gst_ocl_geometry_init (&geometry, &framing, &in, &out, NULL));
  return geometry;
}

GST_START_TEST (test_lens_round_trip)
{
  GstOclGeometry geometry = make_geometry (
      lenses[__i__].model, lenses[__i__].distortion, GST_OCL_FIT_NONE);

  for (gint y = 0; y <= HEIGHT; y += 60) {
    for (gint x = 0; x <= WIDTH; x += 80) {
      GstOclPoint seen = { x, y };
      GstOclPoint p = gst_ocl_lens_correct (&geometry.lens, seen);

      fail_unless (gst_ocl_lens_distort (&geometry.lens, &p));
      assert_point (p, seen, 1.0 / 500);
    }
  }
}
GST_END_TEST;

/* r - 0.3 r^3 turns back at r = 1.05, and is 0 again at 1.83. */
GST_START_TEST (test_lens_draws_no_ghost)
{
  GstOclGeometry geometry =
      make_geometry (GST_OCL_LENS_PINHOLE, "-0.3 0 0 0", GST_OCL_FIT_NONE);
  GstOclPoint near = { 330 + 500, 235 }, far = { 330 + 900, 235 };

  fail_unless (gst_ocl_geometry_to_input (&geometry, &near));
  assert_point (near, (GstOclPoint){ 330 + 350, 235 }, 1e-9);
  fail_if (gst_ocl_geometry_to_input (&geometry, &far));
}
GST_END_TEST;

/* r - 2 r^7 turns back at r = 0.64, which is well inside the frame. */
GST_START_TEST (test_lens_that_folds_in_the_frame)
{
  GstOclGeometry geometry =
      make_geometry (GST_OCL_LENS_PINHOLE, "0 0 0 0 -2", GST_OCL_FIT_NONE);

  for (gint x = 10; x < 640; x += 2) {
    GstOclPoint wanted = { x, 235 }, p = wanted;

    fail_unless (gst_ocl_lens_distort (&geometry.lens, &p));
    assert_point (gst_ocl_lens_correct (&geometry.lens, p), wanted, 1.0 / 500);
  }
}
GST_END_TEST;

/* How far inside the picture the output's rim comes, at least and at most. */
static TestRange
rim_depths (const GstOclGeometry *geometry)
{
  TestRange depths = { INFINITY, -INFINITY };
  GstOclPoint corners[4];

  gst_ocl_canvas_corners (&geometry->out, corners);
  for (gint i = 0; i < 4 * 4096; i++) {
    GstOclPoint a = corners[i % 4], b = corners[(i + 1) % 4];
    gdouble t = (i >> 2) / 4096.0, depth = -INFINITY;
    GstOclPoint p = { a.x + t * (b.x - a.x), a.y + t * (b.y - a.y) };

    if (gst_ocl_geometry_to_input (geometry, &p))
      depth = fmin (fmin (p.x + 0.5, WIDTH - 0.5 - p.x),
          fmin (p.y + 0.5, HEIGHT - 0.5 - p.y));
    depths = (TestRange){ fmin (depths.low, depth), fmax (depths.high, depth) };
  }
  return depths;
}

GST_START_TEST (test_fits_just_touch)
{
  GstOclLensModel model = lenses[__i__].model;
  const gchar *distortion = lenses[__i__].distortion;
  GstOclGeometry cover = make_geometry (model, distortion, GST_OCL_FIT_COVER);
  GstOclGeometry contain =
      make_geometry (model, distortion, GST_OCL_FIT_CONTAIN);
  GstOclGeometry expand = make_geometry (model, distortion, GST_OCL_FIT_EXPAND);

  assert_near (rim_depths (&cover).low, 0, 0.02);
  assert_near (rim_depths (&contain).high, 0, 0.1);
  assert_near (rim_depths (&expand).high, -0.25, 0.3);
}
GST_END_TEST;

GST_START_TEST (test_a_box_across_the_horizon)
{
  g_autoptr (GstOclNumbers) matrix =
      gst_ocl_matrix_read ("1 1.5 -60; 0 1.5 -50; 0 0.05 -1", NULL);
  GstOclFraming framing = { .matrix = matrix, .scale = { 1, 1 } };
  GstOclRect beyond = { 0, 0, 60, 15 }, across = { 25, 10, 11, 31 };
  GstOclGeometry geometry;
  GstVideoInfo in;

  gst_video_info_set_format (&in, GST_VIDEO_FORMAT_GRAY8, 60, 60);
  fail_unless (gst_ocl_geometry_init (
      &geometry, &framing, &in, &(GstOclCanvas){ 60, 60, 1 }, NULL));
  fail_if (gst_ocl_geometry_map_rect (&geometry, &beyond));

  /* Its lower edge lands at 10.49, and its sides leave at 21.6 and 38.4. */
  fail_unless (gst_ocl_geometry_map_rect (&geometry, &across));
  fail_unless_equals_int (across.x, 22);
  fail_unless_equals_int (across.y, 0);
  fail_unless_equals_int (across.width, 17);
  fail_unless_equals_int (across.height, 11);
}
GST_END_TEST;

static Suite *
geometry_suite (void)
{
  Suite *suite = suite_create ("geometry");
  TCase *tc = tcase_create ("general");

  suite_add_tcase (suite, tc);
  tcase_add_test (tc, test_quarter_turns_are_exact);
  tcase_add_loop_test (tc, test_corners_meet, 0, 8);
  add_table_test (tc, test_singularity_ignores_scale, matrices);
  tcase_add_loop_test (tc, test_lens_round_trip, 1, G_N_ELEMENTS (lenses));
  tcase_add_test (tc, test_lens_draws_no_ghost);
  tcase_add_test (tc, test_lens_that_folds_in_the_frame);
  add_table_test (tc, test_fits_just_touch, lenses);
  tcase_add_test (tc, test_a_box_across_the_horizon);
  return suite;
}

GST_CHECK_MAIN (geometry);
