/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs each example on its test source, and checks what it makes. */

#include "shell.h"

#define EXAMPLE "\"$BUILD_DIR\"/examples/"
static constexpr gint WIDTH = 640;
static constexpr gint HEIGHT = 360;
static constexpr gint FRAMES = 60;
/* The stabiliser loses this much at the edges. */
static constexpr gint MARGIN = 8;

/* Each example's last frame, as the test source and other elements make it. */
static const struct {
  const gchar *name, *keys, *equivalent;
} pictures[] = {
  { "animate", "", "videoflip video-direction=180" },
  { "camera", "bmBe",
      "oclconvolve kernel=emboss ! videoflip video-direction=horiz" },
  { "privacy", "",
      "videoflip video-direction=horiz "
      "! oclsepconv sigma=20 regions=244,100,120,160" },
  { "stabilise", "", "identity" },
};

static GBytes *
record (const gchar *name, const gchar *keys)
{
  g_free (shell ("echo %s | EXAMPLE_SINK='filesink location=out' " EXAMPLE "%s",
      keys, name));
  return read_bytes ("out");
}

static const guint8 *
last_luma (GBytes *video, gsize frame_size)
{
  fail_unless_equals_int (g_bytes_get_size (video), FRAMES * frame_size);
  return (const guint8 *) g_bytes_get_data (video, NULL) +
      (FRAMES - 1) * frame_size;
}

static gint
number_after (const gchar *text, const gchar *label)
{
  const gchar *place = strstr (text, label);

  fail_unless (place, "no \"%s\" in:\n%s", label, text);
  return (gint) g_ascii_strtoll (place + strlen (label), NULL, 10);
}

GST_START_TEST (test_picture)
{
  g_autoptr (GBytes) made = record (pictures[__i__].name, pictures[__i__].keys);
  g_autoptr (GBytes) expected =
      render ("videotestsrc num-buffers=%d "
              "! video/x-raw,format=NV12,width=%d,height=%d ! %s",
          FRAMES, WIDTH, HEIGHT, pictures[__i__].equivalent);
  const guint8 *a = last_luma (made, WIDTH * HEIGHT * 3 / 2);
  const guint8 *b = last_luma (expected, WIDTH * HEIGHT * 3 / 2);
  gint worst = 0;

  for (gint y = MARGIN; y < HEIGHT - MARGIN; y++)
    for (gint i = y * WIDTH + MARGIN; i < (y + 1) * WIDTH - MARGIN; i++)
      worst = MAX (worst, ABS (a[i] - b[i]));
  fail_unless (worst <= 1, "%s is %d codes off", pictures[__i__].name, worst);
}
GST_END_TEST;

GST_START_TEST (test_own_kernel)
{
  g_autofree gchar *stats = shell (EXAMPLE "own-kernel");
  g_autoptr (GBytes) made = record ("own-kernel", "");
  const guint8 *row = last_luma (made, WIDTH * HEIGHT);

  fail_unless_equals_int (number_after (stats, "uploads=(guint64)"), 0);
  fail_unless_equals_int (number_after (stats, "downloads=(guint64)"), 0);
  /* A blur leaves a ramp as it is, away from its ends. */
  for (gint x = 16; x < 240; x++)
    fail_unless_equals_int (row[WIDTH - 1 - x], 255 - x);
}
GST_END_TEST;

GST_START_TEST (test_many_cameras)
{
  g_autofree gchar *output =
      shell ("POCL_DEVICES='pthread pthread' " EXAMPLE "many-cameras");
  g_auto (GStrv) devices = g_strsplit (output, "x-ocl-stats", -1);
  gint count = (gint) g_strv_length (devices) - 1;

  fail_unless (count > 0);
  for (gint i = 0; i < count; i++) {
    gint cameras = (4 - i + count - 1) / count;

    fail_unless_equals_int (
        number_after (devices[i + 1], "uploads=(guint64)"), cameras * FRAMES);
  }
}
GST_END_TEST;

/* More frames than the demo takes. */
#define FILM \
  "videotestsrc num-buffers=130 ! video/x-raw,width=320,height=160 ! "

/* The argument, a pipeline that writes it, and the height of demo.png. */
static const struct {
  const gchar *input, *maker, *height;
} demos[] = {
  { "", NULL, "360" },
  { "coffee.jpg", NULL, "[426,428]" },
  { "'with sound.avi'",
      "audiotestsrc num-buffers=200 ! mux. " FILM "jpegenc ! avimux name=mux",
      "320" },
  { "libav.avi", FILM "avenc_mpeg4 ! avimux", "320" },
  { "late.mkv",
      "videotestsrc num-buffers=130 timestamp-offset=1000000000000000 ! vp8enc "
      "deadline=1 ! matroskamux",
      "480" },
};

GST_START_TEST (test_demo)
{
  g_autofree gchar *output = NULL;
  g_autoptr (GBytes) picture = NULL;

  if (demos[__i__].maker)
    g_free (shell ("gst-launch-1.0 -f %s ! filesink location=%s",
        demos[__i__].maker, demos[__i__].input));
  output = shell (EXAMPLE "demo %s", demos[__i__].input);
  fail_unless (strstr (output, "Device: ") && strstr (output, "100 frames at"),
      "%s", output);
  picture = render ("filesrc location=demo.png ! pngdec "
                    "! 'video/x-raw,width=1280,height=%s'",
      demos[__i__].height);
  fail_unless (g_bytes_get_size (picture) > 0);
}
GST_END_TEST;

static const struct {
  const gchar *command, *words;
} refusals[] = {
  { EXAMPLE "demo missing.mp4", "missing.mp4" },
  { EXAMPLE "demo psf.csv", "decodebin" },
  { "GST_OCL_DEVICE=abacus " EXAMPLE "demo", "abacus" },
};

GST_START_TEST (test_demo_refuses)
{
  gboolean succeeded;
  g_autofree gchar *output = try_shell (refusals[__i__].command, &succeeded);

  fail_if (succeeded || !strstr (output, refusals[__i__].words) ||
          strstr (output, "CRITICAL"),
      "%s", output);
  fail_if (g_file_test ("demo.png", G_FILE_TEST_EXISTS));
}
GST_END_TEST;

GST_START_TEST (test_python)
{
  g_autofree gchar *output = shell ("\"$SOURCE_DIR/examples/numpy_opencv.py\"");

  fail_unless (number_after (output, "from OpenCV: ") <= 2, "%s", output);
}
GST_END_TEST;

static gboolean
has_python_opencv (void)
{
  gint status;

  return g_spawn_command_line_sync ("/usr/bin/python3 -c 'import cv2, gi'",
             NULL, NULL, &status, NULL) &&
      status == 0;
}

static Suite *
examples_suite (void)
{
  Suite *suite = suite_create ("examples");
  TCase *tc = tcase_create ("general");

  suite_add_tcase (suite, tc);
  tcase_set_timeout (tc, 0);
  tcase_add_checked_fixture (tc, enter_scratch, leave_scratch);
  tcase_add_loop_test (tc, test_picture, 0, G_N_ELEMENTS (pictures));
  tcase_add_test (tc, test_own_kernel);
  tcase_add_test (tc, test_many_cameras);
  tcase_add_loop_test (tc, test_demo, 0, G_N_ELEMENTS (demos));
  tcase_add_loop_test (tc, test_demo_refuses, 0, G_N_ELEMENTS (refusals));
  if (has_python_opencv ())
    tcase_add_test (tc, test_python);
  else
    g_print ("Skipping numpy_opencv.py, which needs python3-opencv\n");
  return suite;
}

GST_CHECK_MAIN (examples);
