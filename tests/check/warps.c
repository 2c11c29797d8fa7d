/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* oclwarp's conventions: direction, framing, colour and the horizon. */

#include "expect.h"

#define SIX "1 2 3;4 5 6"
#define WHITE " background=0xffffffff"

static const GreyCase moves[] = {
  { "oclwarp matrix=\"1 0 1; 0 1 0\"", RAMP, "0 10 20 40" },
  { "oclwarp matrix=\"1 0 1; 0 1 0\" inverse=true", RAMP, "20 40 80 0" },
  { "oclwarp matrix=\"-2 0 -2 0 -2 0 0 0 -2\"", RAMP, "0 10 20 40" },
  { "oclwarp scale-x=-1", RAMP, "80 40 20 10" },
  { "oclwarp translate-y=1" WHITE, SIX, "255 255 255;1 2 3" },
  { "oclwarp translate-x=2 border=replicate", RAMP, "10 10 10 20" },
  { "oclwarp translate-x=2 border=reflect", RAMP, "20 10 10 20" },
  { "oclwarp translate-x=2 border=mirror", RAMP, "40 20 10 20" },
  { "oclwarp translate-x=2 border=wrap", RAMP, "40 80 10 20" },
  { "oclwarp translate-x=0.2", RAMP, "8 18 36 72" },
  { "oclwarp translate-x=-0.5 interpolation=nearest border=wrap", RAMP,
      "20 40 80 10" },
  { "oclwarp translate-x=0.4 interpolation=nearest" WHITE, RAMP, RAMP },
  { "oclwarp translate-x=0.4 interpolation=lower", RAMP, "10 10 20 40" },
  { "oclwarp translate-x=-0.333333 interpolation=cosine border=wrap", "0 200",
      "50 150" },
  { "oclwarp translate-x=-0.5 interpolation=bicubic border=wrap",
      "100 180 100 100", "145 145 95 95" },
  { "oclwarp translate-x=-0.5 interpolation=bicubic cubic-a=-1 border=wrap",
      "100 180 100 100", "150 150 90 90" },
  { "oclwarp translate-x=-0.5 interpolation=lanczos border=wrap",
      "50 50 250 50 50 50 50 50", "23 172 172 23 55 50 50 55" },
  { "oclwarp" WHITE SIZE (4, 1), "40 80", "40 50 70 80" },
  { "oclwarp" SIZE (2, 1), RAMP, "15 60" },
  { "oclwarp antialias=false" SIZE (1, 1), "0 0 90", "0" },
  { "oclwarp" SIZE (1, 1), "0 0 90", "30" },
  { "oclwarp angle=90", "1 2;3 4", "3 1;4 2" },
  /* Scale, then angle, then translation. */
  { "oclwarp scale-x=-1 angle=90 translate-x=1", "1 2;3 4", "0 4;0 3" },
  { "oclwarp src-corners=\"0.5,-0.5; 2.5,-0.5; 2.5,1.5; 0.5,1.5\"" SIZE (2, 2),
      SIX, "2 3;5 6" },
  { "oclwarp dst-corners=\"2.5,-0.5; 2.5,2.5; 0.5,2.5; 0.5,-0.5\"" SIZE (3, 3),
      SIX, "0 4 1;0 5 2;0 6 3" },
  { "oclwarp angle=90 fit=expand", SIX, "4 1;5 2;6 3" },
  { "oclwarp translate-x=50 fit=expand", SIX, SIX },
  { "oclwarp fit=contain" SIZE (5, 2), SIX, "0 1 2 3 0;0 4 5 6 0" },
  { "oclwarp fit=expand" SIZE (4, 3), "8 8", "4 4 4 4;8 8 8 8;4 4 4 4" },
  { "oclwarp fit=cover" SIZE (1, 2), SIX, "2;5" },
};

GST_START_TEST (test_moves)
{
  assert_grey_case (&moves[__i__]);
}
GST_END_TEST;

GST_START_TEST (test_whole_pixel_moves_are_exact)
{
  g_autoptr (TestPicture) in =
      test_picture_new_noise (1, "format=GRAY16_LE,width=333,height=71");
  g_autoptr (TestPicture) turned = NULL;
  TestWarp warp = test_warp_default ();
  g_autofree gchar *line = NULL;

  warp.interpolation = __i__;
  line = test_warp_describe (&warp);
  turned = test_run (in, "%s angle=90 fit=expand", line);
  for (gint y = 0; y < 71; y++)
    for (gint x = 0; x < 333; x++)
      assert_near (*test_picture_at (turned, 0, 70 - y, x),
          *test_picture_at (in, 0, x, y), 0);
  assert_same (test_run (turned, "%s angle=270 fit=expand", line), in);
}
GST_END_TEST;

GST_START_TEST (test_positions_are_not_quantised)
{
  g_autoptr (TestPicture) in =
      test_picture_new_noise (0, "format=GRAY16_LE,width=2,height=1");
  g_autoptr (TestPicture) out = NULL;

  test_picture_fill (in, 0, 0);
  *test_picture_at (in, 0, 1, 0) = 50000;
  out = test_run (in, "oclwarp translate-x=-0.007");
  assert_near (*test_picture_at (out, 0, 0, 0), 350, 50000.0 / 500);
}
GST_END_TEST;

static const struct {
  const gchar *format;
  guint32 background;
  gint codes[4];
} backgrounds[] = {
  { "NV12", 0, { 16, 128, 128 } },
  { "NV12,colorimetry=bt601", 0xffff0000, { 81, 90, 240 } },
  { "NV12,colorimetry=bt709", 0xffff0000, { 63, 102, 240 } },
  { "NV12,colorimetry=1:4:0:0", 0xffff0000, { 76, 85, 255 } },
  { "P010_10LE,colorimetry=bt2020", 0xffff0000, { 294, 387, 960 } },
  { "A420,colorimetry=bt709", 0x8000ff00, { 173, 42, 26, 128 } },
  { "ARGB", 0x80336699, { 0x33, 0x66, 0x99, 0x80 } },
  { "ARGB", 0x00336699, { 0x33, 0x66, 0x99, 0 } },
  { "ARGB,colorimetry=2:1:0:0", 0xffff0000, { 235, 16, 16, 255 } },
  { "GRAY16_LE", 0xff808080, { 0x8080 } },
};

GST_START_TEST (test_backgrounds)
{
  g_autoptr (TestPicture) in = test_picture_new_noise (
      1, "format=%s,width=9,height=7", backgrounds[__i__].format);

  assert_flat (test_run (in, "oclwarp translate-x=40 background=%u",
                   backgrounds[__i__].background),
      backgrounds[__i__].codes);
}
GST_END_TEST;

GST_START_TEST (test_resize_shows_no_background)
{
  static const gint sides[] = { 1, 2, 3, 8, 37, 250 }, codes[] = { 200, 9, 77 };
  static const gchar *const sites[] = { "jpeg", "mpeg2", "cosited",
    "mpeg2,interlace-mode=interleaved" };
  const gint n = G_N_ELEMENTS (sides);

  for (gint i = 0; i < n * n; i++) {
    g_autoptr (TestPicture) in = test_picture_new_noise (0,
        "format=NV12,width=%d,height=%d,chroma-site=%s", sides[i % n],
        sides[(i + 2) % n], sites[__i__]);

    for (gint c = 0; c < 3; c++)
      test_picture_fill (in, c, codes[c]);
    assert_flat (test_run (in,
                     "oclwarp ! capsfilter caps=video/x-raw,width=%d,height=%d",
                     sides[i / n], sides[(i / n + 3) % n]),
        codes);
  }
}
GST_END_TEST;

GST_START_TEST (test_invisible_colour_stays_out)
{
  g_autoptr (TestPicture) in = test_picture_new_noise (
      0, "format=%s,width=8,height=2", __i__ ? "A420" : "ARGB");
  g_autoptr (TestPicture) out = NULL;

  for (gint c = 0; c < 4; c++) {
    const TestPlane *plane = &in->planes[c];

    for (gint i = 0; i < plane->width * plane->height; i++)
      plane->codes[i] = i % plane->width < plane->width / 2 ? 200
          : c < 3                                           ? 30
                                                            : 0;
  }
  out = test_run (in, "oclwarp translate-x=0.5");
  assert_near (*test_picture_at (out, 3, 4, 0), 100, 0);
  for (gint c = 0; c < 3; c++) {
    gint middle = out->planes[c].width / 2;

    assert_near (*test_picture_at (out, c, middle, 0), 200, 0);
    assert_near (*test_picture_at (out, c, middle + 1, 0), 30, 0);
  }
}
GST_END_TEST;

static gdouble
sum_of (const TestPicture *picture, gint top, gint bottom)
{
  gdouble sum = 0;

  for (gint y = top; y < bottom; y++)
    for (gint x = 0; x < picture->info.width; x++)
      sum += *test_picture_at (picture, 0, x, y);
  return sum;
}

/* Edges are blended by coverage, so the sum of the codes is the area. */
GST_START_TEST (test_fits)
{
  gint angle = 7 + 41 * __i__;
  gdouble c = fabs (cos (angle * G_PI / 180)),
          s = fabs (sin (angle * G_PI / 180));
  gdouble width = 200 * c + 90 * s, height = 200 * s + 90 * c;
  gdouble whole = 200 * 90 * 250, zoom = fmin (200 / width, 90 / height);
  g_autoptr (TestPicture) in = grey_new_flat (200, 90, 250);
  g_autoptr (TestPicture) noise =
      test_picture_new_noise (1, "format=GRAY8,width=200,height=90");
  g_autoptr (TestPicture) expanded =
      test_run (in, "oclwarp angle=%d fit=expand", angle);
  g_autoptr (TestPicture) contained =
      test_run (in, "oclwarp angle=%d fit=contain", angle);
  TestWarp cover = test_warp_default ();

  assert_near (expanded->info.width, ceil (width), 0);
  assert_near (expanded->info.height, ceil (height), 0);
  assert_near (sum_of (expanded, 0, expanded->info.height) / whole, 1, 1e-4);
  assert_near (sum_of (contained, 0, 90) / whole, zoom * zoom, 1e-4);

  assert_flat (
      test_run (in, "oclwarp angle=%d fit=cover", angle), (gint[]){ 250 });
  cover.angle = angle;
  cover.zoom = fmax (width / 200, height / 90);
  assert_right (test_run (noise, "oclwarp angle=%d fit=cover", angle),
      test_warp_reference_new (&cover, noise));
}
GST_END_TEST;

#define GROUND "matrix=\"1 1.5 -60; 0 1.5 -50; 0 0.05 -1\""

/* Each horizon crosses the input at y = 20 and the output at y = 30. */
static const struct {
  const gchar *setting;
  gboolean draws_top;
} horizons[] = {
  { GROUND, TRUE },
  { "matrix=\"-1 -1.5 60; 0 -1.5 50; 0 -0.05 1\"", TRUE },
  { GROUND " border=wrap", TRUE },
  { GROUND " scale-x=-1", TRUE },
  { GROUND " scale-y=-1", FALSE },
  /* These two differ only in the side that their corners are on. */
  { "src-corners=\"10,40; 50,40; 50,60; 10,60\" "
    "dst-corners=\"10,10; 50,10; 40,20; 20,20\"",
      TRUE },
  { "src-corners=\"10,-20; 50,-20; 50,0; 10,0\" "
    "dst-corners=\"40,40; 20,40; 10,50; 50,50\"",
      FALSE },
};

GST_START_TEST (test_one_side_of_the_horizon)
{
  g_autoptr (TestPicture) in = grey_new_flat (60, 60, 100);
  g_autoptr (TestPicture) out =
      test_run (in, "oclwarp %s", horizons[__i__].setting);
  gdouble top = sum_of (out, 0, 29), bottom = sum_of (out, 32, 60);

  fail_unless ((horizons[__i__].draws_top ? top : bottom) > 100 * 100);
  assert_near (horizons[__i__].draws_top ? bottom : top, 0, 0);
}
GST_END_TEST;

static GstPadProbeReturn
stabilise (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  guint64 n = GST_BUFFER_PTS (buffer) / GST_BUFFER_DURATION (buffer);
  g_autofree gchar *matrix =
      g_strdup_printf ("1 0 %d; 0 1 0; %de-3 0 1", (gint) n % 7, (gint) n % 3);

  g_object_set (data, "matrix", matrix, NULL);
  return GST_PAD_PROBE_OK;
}

/* From the identity, by way of shifts, to perspectives. */
GST_START_TEST (test_matrix_from_a_probe)
{
  g_autoptr (TestPicture) in =
      test_picture_new_noise (1, "format=NV12,width=96,height=32");
  g_autoptr (TestRig) rig = test_rig_new ("oclwarp");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (rig->element, "sink");
  guint64 builds = 0, allocations = 0;

  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, stabilise, rig->element, NULL);
  for (gint n = 0; n < 40; n++) {
    TestWarp warp = test_warp_default ();

    warp.matrix = (gdouble[]){ 1, 0, n % 7, 0, 1, 0, n % 3 * 1e-3, 0, 1 };
    assert_right (
        test_rig_process (rig, in), test_warp_reference_new (&warp, in));
    if (n == 0)
      builds = test_context_count ("builds");
    /* By now the pools are full. */
    if (n == 8)
      allocations = test_context_count ("allocations");
  }
  fail_unless_equals_uint64 (test_context_count ("builds"), builds);
  fail_unless_equals_uint64 (test_context_count ("allocations"), allocations);
}
GST_END_TEST;

static Suite *
warps_suite (void)
{
  Suite *suite = suite_create ("warps");
  TCase *tc = test_case_new (suite, "general");

  tcase_add_test (tc, test_matrix_from_a_probe);
  add_table_test (tc, test_moves, moves);
  tcase_add_loop_test (
      tc, test_whole_pixel_moves_are_exact, 0, TEST_N_INTERPOLATIONS);
  tcase_add_test (tc, test_positions_are_not_quantised);
  add_table_test (tc, test_backgrounds, backgrounds);
  tcase_add_loop_test (tc, test_resize_shows_no_background, 0, 4);
  tcase_add_loop_test (tc, test_invisible_colour_stays_out, 0, 2);
  tcase_add_loop_test (tc, test_fits, 0, 5);
  add_table_test (tc, test_one_side_of_the_horizon, horizons);
  return suite;
}

GST_CHECK_MAIN (warps);
