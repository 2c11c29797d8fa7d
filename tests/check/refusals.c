/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Bad values and limits: an error at the start, a warning while playing. */

#include "expect.h"

/* Settings that show, so that losing one shows too. */
#define CONVOLVE "oclconvolve kernel=\"1 0 0\""
#define SEPCONV "oclsepconv kernel-x=\"1 0 0\""
#define WARP "oclwarp matrix=\"1 0 1; 0 1 0\""
#define CORNERS "oclwarp translate-x=1"
#define LENS WARP " camera-matrix=\"9 0 4; 0 9 2; 0 0 1\""

typedef struct {
  const gchar *line, *property;
  /* The value is `text`, so many times over. */
  const gchar *text;
  gint repeats;
  const gchar *words;
} Refusal;

static const Refusal refusals[] = {
  { CONVOLVE, "kernel", "1 2 3; 4 5", 1, "kernel,row 2" },
  { CONVOLVE, "kernel", "0,25 0,5 0,25", 1, "kernel,decimal comma" },
  { CONVOLVE, "kernel", "0,25;0,5;0,25", 1, "kernel,decimal comma" },
  { CONVOLVE, "kernel", "1 nan 1", 1, "kernel,nan" },
  { CONVOLVE, "kernel", "[1 2 ... 8 9]", 1, "kernel,..." },
  { CONVOLVE, "kernel", "1 1e30", 1, "kernel,1e+30,limit" },
  { CONVOLVE, "kernel", "sobol", 1, "kernel,sobol,sobel" },
  { CONVOLVE, "kernel", "box(128)", 1, "kernel,128,127" },
  { CONVOLVE, "kernel", "disc(1e9)", 1, "kernel,127" },
  { CONVOLVE, "kernel", "motion(9)", 1, "kernel,degrees" },
  { CONVOLVE, "kernel", "1 ", 128, "kernel,128,127" },
  { CONVOLVE, "kernel", "1;", 128, "kernel,128,127" },
  { CONVOLVE, "kernel", "[[1]]", 33, "kernel,33,32" },
  { CONVOLVE, "kernel", "1       ", (1 << 19) + 1, "kernel,4 MiB" },
  { CONVOLVE, "kernel-file", "no-such-kernel.csv", 1,
      "kernel-file,no-such-kernel.csv" },
  { CONVOLVE, "anchor-x", "3", 1, "anchor-x,3" },
  { CONVOLVE, "anchor-y", "-2", 1, "anchor-y,-2" },
  { CONVOLVE, "lookahead", "1", 1, "lookahead,fewer" },
  { CONVOLVE, "lookahead", "32", 1, "lookahead,32" },
  { CONVOLVE, "gain", "1e300", 1, "gain,limit" },
  { CONVOLVE, "regions", "1,2,3", 1, "regions,3 values" },
  { CONVOLVE, "regions", "0,0,4,4; 1,2,-3,4", 1, "regions,row 2,negative" },
  { CONVOLVE " extent=valid", "kernel", "box(5)", 1, "extent,empty" },
  { CONVOLVE " response=magnitude", "extent", "full", 1, "extent,oblong" },
  { SEPCONV, "kernel-x", "1 ", 2050, "kernel-x,2050,2049" },
  { SEPCONV, "kernel-y", "box(2050)", 1, "kernel-y,2050,2049" },
  { SEPCONV, "kernel-y", "1 2; 3 4", 1, "kernel-y,one row" },
  { SEPCONV, "kernel-t", "1 ", 33, "kernel-t,33,32" },
  { SEPCONV, "sigma", "256.5", 1, "sigma,256.5" },
  { SEPCONV, "sigma", "-3", 1, "sigma,-3" },
  { SEPCONV, "sigma-y", "300", 1, "sigma-y,300,256" },
  { WARP, "matrix", "1 0 0 0 1", 1, "matrix,5 values" },
  { WARP, "matrix", "1 3 5; 2 6 0", 1, "matrix,no inverse" },
  { WARP, "src-corners", "0,0; 4,0; 4,4; 0,4", 1, "matrix,src-corners" },
  { WARP, "zoom", "0", 1, "zoom,no inverse" },
  { WARP, "cubic-a", "99", 1, "cubic-a,99" },
  { WARP, "distortion", "0.1 0 0 0", 1, "distortion,camera-matrix" },
  { LENS, "distortion", "0.1 0 0", 1, "distortion,3 values" },
  { LENS " lens=fisheye", "distortion", "0 0 0 0 0", 1, "distortion,4 values" },
  { WARP, "camera-matrix", "9 0 0; 0 9 0; 4 2 1", 1, "camera-matrix,form" },
  { WARP " fit=expand", "zoom", "5000", 1, "40000,16384" },
  { WARP " fit=contain", "matrix", "1 0 0; 0 1 0; -1 0 3", 1, "fit,horizon" },
  { WARP " fit=cover", "translate-x", "99", 1, "fit,outside" },
  { CORNERS, "src-corners", "0,0; 4,4; 4,0; 0,4", 1, "src-corners,cross" },
  { CORNERS, "dst-corners", "0,0; 2,2; 4,4; 0,4", 1, "dst-corners,line" },
  { CORNERS, "dst-corners", "0,0; 9,0; 1,1; 0,9", 1, "dst-corners,convex" },
  { CORNERS, "src-corners", "0,0; 4,0; 4,4", 1, "src-corners,6 values" },
};

static void
set_bad_value (TestRig *rig, const Refusal *refusal)
{
  g_autoptr (GString) value = g_string_new (NULL);

  for (gint i = 0; i < refusal->repeats; i++)
    g_string_append (value, refusal->text);
  test_rig_set (rig, refusal->property, value->str);
}

static TestPicture *
new_input (void)
{
  return test_picture_new_noise (1, "format=GRAY8,width=8,height=4");
}

static void
assert_refused (TestRig *rig, const TestPicture *in, const gchar *words)
{
  fail_unless (test_rig_push (rig, in) < GST_FLOW_EOS);
  assert_message (rig, GST_MESSAGE_ERROR, words);
  fail_unless_equals_int (gst_harness_buffers_received (rig->harness), 0);
}

GST_START_TEST (test_error_at_the_start)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", refusals[__i__].line);
  g_autoptr (TestPicture) in = new_input ();

  set_bad_value (rig, &refusals[__i__]);
  assert_refused (rig, in, refusals[__i__].words);
}
GST_END_TEST;

GST_START_TEST (test_warning_while_playing)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", refusals[__i__].line);
  g_autoptr (TestPicture) in = new_input ();
  g_autoptr (TestPicture) good = test_rig_process (rig, in);

  set_bad_value (rig, &refusals[__i__]);
  assert_same (test_rig_process (rig, in), good);
  assert_message (rig, GST_MESSAGE_WARNING, refusals[__i__].words);
  assert_same (test_rig_process (rig, in), good);
  fail_if (test_rig_pop_message (rig, GST_MESSAGE_WARNING | GST_MESSAGE_ERROR));
}
GST_END_TEST;

static const struct {
  const gchar *line, *size, *words;
} large_frames[] = {
  { "oclconvolve", "width=16385,height=1", "16385,16384" },
  { "oclwarp", "width=1,height=16385", "16385,16384" },
  { "oclwarp ! capsfilter caps=video/x-raw,width=20000,height=1",
      "width=1,height=1", "20000,16384" },
  { CONVOLVE " extent=full", "width=16384,height=1", "16386,16384" },
};

GST_START_TEST (test_frame_past_the_limit)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", large_frames[__i__].line);
  g_autoptr (TestPicture) in =
      test_picture_new_noise (1, "format=GRAY8,%s", large_frames[__i__].size);

  assert_refused (rig, in, large_frames[__i__].words);
  fail_if (test_rig_pop_message (rig, GST_MESSAGE_ERROR));
}
GST_END_TEST;

GST_START_TEST (test_frame_at_the_limit)
{
  g_autoptr (TestPicture) in = test_picture_new_noise (1,
      "format=GRAY8,width=%d,height=%d", __i__ ? 16384 : 3, __i__ ? 3 : 16384);
  TestFilter filter = test_filter_default ();
  TestWarp warp = test_warp_default ();

  filter.sigma[0] = filter.sigma[1] = 0.5;
  assert_right (test_run (in, "oclsepconv sigma=0.5"),
      test_filter_reference_new (&filter, &in, 1, 0));
  warp.zoom = 1.3;
  assert_right (
      test_run (in, "oclwarp zoom=1.3"), test_warp_reference_new (&warp, in));
}
GST_END_TEST;

/* Combinations are checked when a frame comes, so the order is free. */
GST_START_TEST (test_changes_count_together)
{
  g_autoptr (TestRig) rig = test_rig_new ("oclconvolve kernel=1");
  g_autoptr (TestPicture) in = grey_new ("1 2 3");

  assert_grey (test_rig_process (rig, in), "1 2 3");
  test_rig_set (rig, "anchor-x", "2");
  test_rig_set (rig, "kernel", "0 1 0");
  assert_grey (test_rig_process (rig, in), "2 1 2");
  fail_if (test_rig_pop_message (rig, GST_MESSAGE_WARNING));

  test_rig_set (rig, "lookahead", "5");
  test_rig_set (rig, "gain", "10");
  assert_grey (test_rig_process (rig, in), "20 10 20");
  assert_message (rig, GST_MESSAGE_WARNING, "lookahead");
}
GST_END_TEST;

static void
note_name (GObject *object, GParamSpec *pspec, gpointer names)
{
  g_string_append_printf (names, "%s ", pspec->name);
}

GST_START_TEST (test_lost_values_are_notified)
{
  g_autoptr (GString) names = g_string_new (NULL);
  g_autoptr (TestRig) rig = test_rig_new ("oclconvolve kernel-file=lost.csv");
  g_autoptr (TestPicture) in = grey_new ("1 2 3");

  g_signal_connect (
      rig->element, "notify::kernel-file", G_CALLBACK (note_name), names);
  test_rig_set (rig, "kernel", "2");
  assert_grey (test_rig_process (rig, in), "2 4 6");

  test_rig_set (rig, "lookahead", "5");
  g_signal_connect (
      rig->element, "notify::lookahead", G_CALLBACK (note_name), names);
  assert_grey (test_rig_process (rig, in), "2 4 6");
  fail_unless_equals_string (names->str, "kernel-file lookahead ");
}
GST_END_TEST;

static Suite *
refusals_suite (void)
{
  Suite *suite = suite_create ("refusals");
  TCase *tc = test_case_new (suite, "general");

  add_table_test (tc, test_error_at_the_start, refusals);
  add_table_test (tc, test_warning_while_playing, refusals);
  add_table_test (tc, test_frame_past_the_limit, large_frames);
  tcase_add_loop_test (tc, test_frame_at_the_limit, 0, 2);
  tcase_add_test (tc, test_changes_count_together);
  tcase_add_test (tc, test_lost_values_are_notified);
  return suite;
}

GST_CHECK_MAIN (refusals);
