/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The elements among others, and under the hands of other threads. */

#include "pipe.h"

static constexpr gint FRAMES = 8;
static constexpr gint CHANGES = 200;
#define ENDLESS \
  "ocltestsrc pattern=x ! video/x-raw,format=GRAY8,width=64,height=48 ! "
#define TIGHT_OUT TEST_OUT " max-buffers=2"

/* The same frames must come of `line` whether they are given our memory
 * or the system's. */
static void
assert_indifferent (const gchar *line)
{
  static const gchar source[] = "videotestsrc num-buffers=8 pattern=ball ! "
                                "video/x-raw,format=NV12,width=64,height=48";
  g_autoptr (TestPipe) plain =
      test_pipe_new ("%s ! %s ! " TEST_OUT, source, line);
  g_autoptr (TestPipe) ours = test_pipe_new (
      "%s ! " TEST_CONVOLVE "! oclwarp border=wrap translate-x=2 ! %s ! "
      "oclconvolve ! " TEST_OUT,
      source, line);

  test_pipe_play (plain);
  test_pipe_play (ours);
  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr (TestPicture) wanted = test_pipe_pull (plain);
    g_autoptr (TestPicture) out = test_pipe_pull (ours);

    fail_unless (out && test_picture_distance (out, wanted) == 0,
        "frame %u differs with %s", i, line);
  }
  test_pipe_finish (ours);
}

static const struct {
  const gchar *needs, *line;
} neighbours[] = {
  { "queue", "queue ! queue max-size-buffers=1" },
  { "videocrop", "videocrop left=6 top=4 right=10 bottom=12" },
  { "videoconvert", "videoconvert ! video/x-raw,format=GRAY8" },
  { "compositor", "compositor sink_0::xpos=8 ! video/x-raw,format=NV12" },
  { "timeoverlay", "timeoverlay font-desc=\"Sans 60\"" },
  { "timeoverlay",
      "tee name=t t. ! queue ! timeoverlay shaded-background=true "
      "! fakesink t. ! queue" },
  { "x264enc avdec_h264", "x264enc threads=1 ! avdec_h264" },
  { "jpegenc jpegdec", "jpegenc ! jpegdec" },
};

GST_START_TEST (test_neighbours_see_ordinary_frames)
{
  if (test_has_elements (neighbours[__i__].needs))
    assert_indifferent (neighbours[__i__].line);
}
GST_END_TEST;

static void
configure_source (GstElement *playbin, GstElement *source, TestPicture *frame)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&frame->info);
  g_autoptr (GstBuffer) buffer = test_picture_pack (frame, 0);
  GstFlowReturn flow;

  g_object_set (source, "caps", caps, "format", GST_FORMAT_TIME, NULL);
  GST_BUFFER_PTS (buffer) = 0;
  g_signal_emit_by_name (source, "push-buffer", buffer, &flow);
}

GST_START_TEST (test_playbin_video_filter)
{
  g_autoptr (TestPicture) in = test_frame_new (0), out = NULL;
  g_autoptr (TestPipe) pipe = NULL;
  g_autoptr (GstElement) sink = NULL;
  g_autoptr (GstSample) sample = NULL;

  if (!test_has_elements ("playbin"))
    return;
  pipe = test_pipe_new_alone ("playbin uri=appsrc:// flags=video "
                              "video-sink=appsink video-filter=\"oclwarp "
                              "border=wrap translate-x=-2\"");
  g_signal_connect (
      pipe->pipeline, "source-setup", G_CALLBACK (configure_source), in);
  fail_unless (test_pipe_reach (pipe, GST_STATE_PLAYING));
  g_object_get (pipe->pipeline, "video-sink", &sink, NULL);
  g_signal_emit_by_name (sink, "pull-sample", &sample);
  out = test_sample_unpack (sample);
  fail_unless (test_is_moved (out, in, 1));
}
GST_END_TEST;

/* Puts a move between "before" and "after", or takes it out again. */
static GstPadProbeReturn
toggle_element (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  TestPipe *pipe = data;
  GstBin *bin = GST_BIN (pipe->pipeline);
  GstElement *before = test_pipe_get (pipe, "before");
  GstElement *after = test_pipe_get (pipe, "after");
  g_autoptr (GstElement) extra = gst_bin_get_by_name (bin, "extra");

  if (extra) {
    gst_bin_remove (bin, extra);
    gst_element_set_state (extra, GST_STATE_NULL);
    gst_element_link (before, after);
  } else {
    extra =
        gst_object_ref_sink (gst_parse_launch (TEST_WARP "name=extra", NULL));
    gst_element_unlink (before, after);
    gst_bin_add (bin, extra);
    gst_element_link_many (before, extra, after, NULL);
    gst_element_sync_state_with_parent (extra);
  }
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (test_elements_come_and_go_while_playing)
{
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (
      TEST_IN " ! " TEST_CONVOLVE "name=before ! " TEST_CONVOLVE
              "name=after ! " TEST_OUT);
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (test_pipe_get (pipe, "in"), "src");

  test_pipe_play (pipe);
  for (guint turn = 0; turn < FRAMES; turn++) {
    test_pipe_push_frames (pipe, 3 * turn, 3);
    test_pipe_expect_frames (pipe, "out", 3 * turn, 3, 2 + (gint) turn % 2);
    gst_pad_add_probe (
        pad, GST_PAD_PROBE_TYPE_BUFFER, toggle_element, pipe, NULL);
  }
  fail_unless_equals_int (
      test_element_count (test_pipe_get (pipe, "after"), "uploads"),
      3 * FRAMES);
}
GST_END_TEST;

typedef struct {
  GstElement *element;
  const gchar *property, *values[3];
  gint stop;
} Meddler;

static gpointer
meddle (gpointer data)
{
  Meddler *meddler = data;

  for (guint turn = 0; !g_atomic_int_get (&meddler->stop); turn++) {
    gst_util_set_object_arg (G_OBJECT (meddler->element), meddler->property,
        meddler->values[turn % G_N_ELEMENTS (meddler->values)]);
    test_element_count (meddler->element, "builds");
    g_usleep (100);
  }
  return NULL;
}

/* How far the x pattern has moved left, or -1 if not all of it alike. */
static gint
shift_of (const TestPicture *picture)
{
  const TestPlane *plane = &picture->planes[0];
  gint shift = (gint) plane->codes[0];

  for (gint i = 0; i < plane->width * plane->height; i++)
    if ((gint) plane->codes[i] != (i + shift) % plane->width)
      return -1;
  return shift;
}

GST_START_TEST (test_each_frame_sees_one_whole_setting)
{
  g_autoptr (TestPipe) pipe = test_pipe_new (ENDLESS TEST_CONVOLVE
      "name=a ! queue ! oclwarp border=wrap name=b ! " TIGHT_OUT);
  Meddler meddlers[] = {
    { test_pipe_get (pipe, "a"), "kernel",
        { "0 0 0 0 1", "0 0 0 1 0", "1 2; 3" }, FALSE },
    { test_pipe_get (pipe, "b"), "matrix",
        { "1 0 -4; 0 1 0", "1 0 -8; 0 1 0", "0 0 0; 0 0 0" }, FALSE },
  };
  g_autoptr (TestPicture) start = NULL;
  GThread *threads[G_N_ELEMENTS (meddlers)];
  gint last = 0, changes = 0;

  test_pipe_play (pipe);
  start = test_pipe_pull (pipe);
  fail_unless_equals_int (shift_of (start), 2);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("meddler", meddle, &meddlers[i]);
  while (changes < CHANGES && last >= 0) {
    g_autoptr (TestPicture) out = test_pipe_pull (pipe);
    gint shift = shift_of (out);

    changes += shift != last;
    last = shift <= 10 && (shift % 4 == 1 || shift % 4 == 2) ? shift : -1;
  }
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++) {
    g_atomic_int_set (&meddlers[i].stop, TRUE);
    g_thread_join (threads[i]);
  }
  fail_unless (last >= 0, "a frame mixes two settings");
  fail_unless (g_atomic_int_get (&pipe->warnings) > 0);
}
GST_END_TEST;

/* It waits, since GstBin can lose a change of state that overtakes another. */
static gpointer
start_and_stop (gpointer pipe)
{
  static const GstState rests[] = { GST_STATE_NULL, GST_STATE_READY,
    GST_STATE_PAUSED };

  for (guint turn = 0; turn < 3 * G_N_ELEMENTS (rests); turn++) {
    g_autoptr (TestPicture) out = NULL;

    test_pipe_reach (pipe, GST_STATE_PLAYING);
    out = test_pipe_pull (pipe);
    if (!out || shift_of (out) != 4)
      return NULL;
    test_pipe_reach (pipe, rests[turn % G_N_ELEMENTS (rests)]);
  }
  return pipe;
}

GST_START_TEST (test_pipelines_start_and_stop_side_by_side)
{
  TestPipe *pipes[3];
  GThread *threads[G_N_ELEMENTS (pipes)];

  for (gsize i = 0; i < G_N_ELEMENTS (pipes); i++) {
    /* A full appsink that blocks can deadlock on its way back from PAUSED. */
    pipes[i] = test_pipe_new_alone (ENDLESS TEST_CONVOLVE
        "! queue ! " TEST_WARP "! " TIGHT_OUT " drop=true");
    threads[i] = g_thread_new ("starter", start_and_stop, pipes[i]);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (pipes); i++) {
    fail_unless (g_thread_join (threads[i]) != NULL);
    test_pipe_free (pipes[i]);
  }
}
GST_END_TEST;

static Suite *
pipelines_suite (void)
{
  Suite *suite = suite_create ("pipelines");
  TCase *tc = test_case_new (suite, "neighbours");

  tcase_add_loop_test (
      tc, test_neighbours_see_ordinary_frames, 0, G_N_ELEMENTS (neighbours));
  tcase_add_test (tc, test_playbin_video_filter);

  tc = test_case_new (suite, "threads");
  tcase_add_test (tc, test_elements_come_and_go_while_playing);
  tcase_add_test (tc, test_each_frame_sees_one_whole_setting);
  tcase_add_test (tc, test_pipelines_start_and_stop_side_by_side);
  test_case_add_leak_check (tc);
  return suite;
}

GST_CHECK_MAIN (pipelines)
