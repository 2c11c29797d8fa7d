/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shrinking, judged against supersampling rather than against the method. */

#include "expect.h"

static constexpr gint SUPERSAMPLES = 16;

/* Its frequency reaches the Nyquist limit at the edges. */
static gdouble
zone_plate (gint x, gint y)
{
  return round (
      127.5 + 127.5 * cos (G_PI * pow (hypot (x - 255.5, y - 255.5), 2) / 512));
}

static gdouble
checks (gint x, gint y)
{
  return (x / 8 + y / 8) % 2 * 255;
}

static const struct {
  const gchar *name;
  gdouble (*draw) (gint x, gint y);
  gint in[2], out[2];
  /* From the output to the input. */
  gdouble matrix[9];
} scenes[] = {
  { "Zone plate", zone_plate, { 512, 512 }, { 128, 128 },
      { 4, 0, 1.5, 0, 4, 1.5, 0, 0, 1 } },
  { "Ground plane", checks, { 2048, 1024 }, { 160, 96 },
      { 70, 1024, 1024 * 12 - 70 * 80, 9, 0, 10000, 0, 1, 12 } },
};

static TestPicture *
draw (gdouble (*code_at) (gint x, gint y), gint width, gint height)
{
  TestPicture *picture = grey_new_flat (width, height, 0);

  for (gint y = 0; y < height; y++)
    for (gint x = 0; x < width; x++)
      *test_picture_at (picture, 0, x, y) = (gfloat) code_at (x, y);
  return picture;
}

/* The mean of plain bilinear samples over each output pixel. */
static TestPicture *
supersample (TestWarp warp, const TestPicture *in, gint side)
{
  TestPicture *result = grey_new_flat (warp.width, warp.height, 0);

  warp.antialias = FALSE;
  for (gint i = 0; i < side * side; i++) {
    g_autoptr (TestReference) shifted = NULL;
    gint row = i / side;

    warp.translate[0] = (i % side + 0.5) / side - 0.5;
    warp.translate[1] = (row + 0.5) / side - 0.5;
    shifted = test_warp_reference_new (&warp, in);
    for (gint y = 0; y < warp.height; y++)
      for (gint x = 0; x < warp.width; x++)
        *test_picture_at (result, 0, x, y) +=
            (gfloat) (shifted->sample (shifted, 0, x, y) / side / side);
  }
  return result;
}

static gdouble
psnr (const TestPicture *a, const TestPicture *b)
{
  gint count = a->info.width * a->info.height;
  gdouble squares = 0;

  for (gint i = 0; i < count; i++)
    squares += pow (a->planes[0].codes[i] - b->planes[0].codes[i], 2);
  return 10 * log10 (255.0 * 255 * count / squares);
}

GST_START_TEST (test_nearer_than_bilinear)
{
  g_autoptr (TestPicture) in =
      draw (scenes[__i__].draw, scenes[__i__].in[0], scenes[__i__].in[1]);
  g_autoptr (TestPicture) truth = NULL, plain = NULL, out = NULL;
  g_autofree gchar *line = NULL;
  TestWarp warp = test_warp_default ();

  warp.width = scenes[__i__].out[0];
  warp.height = scenes[__i__].out[1];
  warp.matrix = scenes[__i__].matrix;
  warp.inverse = TRUE;
  warp.border = TEST_BORDER_REPLICATE;
  line = test_warp_describe (&warp);
  truth = supersample (warp, in, SUPERSAMPLES);
  plain = supersample (warp, in, 1);
  out = test_run (in, "%s", line);

  g_print ("%s: %.1f dB, against %.1f dB for plain bilinear\n",
      scenes[__i__].name, psnr (out, truth), psnr (plain, truth));
  fail_unless (psnr (out, truth) >= psnr (plain, truth) + 10);
}
GST_END_TEST;

static gdouble
columns (gint x, gint y)
{
  return x % 2 * 200;
}

static gdouble
fine_checks (gint x, gint y)
{
  return (x + y) % 2 * 200;
}

GST_START_TEST (test_only_the_shrinking_direction_blurs)
{
  g_autoptr (TestPicture) in = draw (columns, 40, 93);
  g_autoptr (TestPicture) wanted = draw (columns, 40, 11);

  assert_same (
      test_run (in, "oclwarp ! capsfilter caps=video/x-raw,width=40,height=11"),
      wanted);
}
GST_END_TEST;

GST_START_TEST (test_finest_detail_turns_grey)
{
  g_autoptr (TestPicture) in = draw (fine_checks, 301, 301);

  for (gint side = 1; side < 100; side += 7) {
    g_autoptr (TestPicture) grey = grey_new_flat (side, side, 100);
    g_autoptr (TestPicture) out = test_run (in,
        "oclwarp ! capsfilter caps=video/x-raw,width=%d,height=%d", side, side);

    /* Even an exact mean has one check to spare. */
    assert_near (
        test_picture_distance (out, grey), 0, 100 * pow (side / 301.0, 2) + 1);
  }
}
GST_END_TEST;

static const gchar *const unshrunk[] = { "angle=33", "zoom=1.7 angle=-5",
  "scale-x=3", "zoom=0.3 interpolation=nearest" };

GST_START_TEST (test_no_effect_elsewhere)
{
  /* In the last two, samples are not square. */
  static const gchar *const formats[] = { "GRAY8", "YUY2",
    "GRAY8,interlace-mode=interleaved" };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (TestPicture) in =
        test_picture_new_noise (1, "format=%s,width=99,height=70", formats[i]);
    g_autoptr (TestPicture) plain =
        test_run (in, "oclwarp antialias=false %s", unshrunk[__i__]);

    assert_same (test_run (in, "oclwarp %s", unshrunk[__i__]), plain);
  }
}
GST_END_TEST;

static Suite *
antialias_suite (void)
{
  Suite *suite = suite_create ("antialias");
  TCase *tc = test_case_new (suite, "general");

  add_table_test (tc, test_nearer_than_bilinear, scenes);
  tcase_add_test (tc, test_only_the_shrinking_direction_blurs);
  tcase_add_test (tc, test_finest_detail_turns_grey);
  add_table_test (tc, test_no_effect_elsewhere, unshrunk);
  return suite;
}

GST_CHECK_MAIN (antialias);
