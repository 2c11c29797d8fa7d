/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Streams that change: caps, flushes, seeks, gaps, lateness and latency. */

#include "pipe.h"

/* Shows the frame before, or with a lookahead of 1 the frame after. */
#define PREVIOUS TEST_SEPCONV "kernel-t=\"1 0\" "
#define NEXT TEST_SEPCONV "kernel-t=\"0 1\" lookahead=1 "
#define COUNTER \
  "ocltestsrc pattern=frame ! video/x-raw,format=GRAY8,width=64,height=48," \
  "framerate=25/1 ! "

static void
push (TestRig *rig, guint number)
{
  g_autoptr (TestPicture) in = test_frame_new (number);

  fail_unless_equals_int (test_rig_push (rig, in), GST_FLOW_OK);
}

static void
expect (TestRig *rig, guint number, guint stamp)
{
  g_autoptr (GstBuffer) buffer = gst_harness_try_pull (rig->harness);
  g_autoptr (TestPicture) in = test_frame_new (number), out = NULL;

  fail_unless (buffer != NULL, "frame %u is missing", stamp);
  out = test_picture_unpack (buffer, &in->info);
  fail_unless (
      test_is_moved (out, in, 1), "%u does not show %u", stamp, number);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (buffer), stamp * TEST_FRAME);
}

static void
expect_no_more (TestRig *rig)
{
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
}

static void
send_segment (TestRig *rig)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
}

GST_START_TEST (test_size_and_format_change)
{
  static const gchar *const shapes[] = { "GRAY8,width=64,height=48",
    "GRAY8,width=128,height=16", "NV12,width=64,height=48",
    "GRAY8,width=48,height=64", "GRAY8,width=64,height=48" };
  g_autoptr (TestRig) rig = test_rig_new (TEST_CHAIN);

  for (guint i = 0; i < 3 * G_N_ELEMENTS (shapes); i++) {
    g_autoptr (TestPicture) in =
        test_picture_new_noise (i, "format=%s", shapes[i / 3]);
    g_autoptr (TestPicture) out = test_rig_process (rig, in);

    fail_unless (test_is_moved (out, in, 3), "frame %u is wrong", i);
  }
}
GST_END_TEST;

GST_START_TEST (test_downstream_changes_the_output_size)
{
  g_autoptr (TestRig) rig = test_rig_new ("oclwarp interpolation=nearest");
  g_autoptr (TestPicture) in = test_frame_new (0);

  for (gint factor = 1; factor <= 3; factor++) {
    g_autoptr (TestPicture) out = NULL;

    gst_harness_set_sink_caps (rig->harness,
        gst_caps_new_simple (
            "video/x-raw", "width", G_TYPE_INT, 64 * factor, NULL));
    out = test_rig_process (rig, in);
    fail_unless_equals_int (out->info.width, 64 * factor);
    fail_unless_equals_int (out->info.height, 48 * factor);
    fail_unless (*test_picture_at (out, 0, 60 * factor, 40 * factor) ==
        *test_picture_at (in, 0, 60, 40));
  }
}
GST_END_TEST;

GST_START_TEST (test_extent_changes_the_size_if_downstream_can)
{
  gboolean is_fixed = __i__;
  g_autoptr (TestRig) rig =
      test_rig_new (TEST_CONVOLVE "! capsfilter caps=video/x-raw%s",
          is_fixed ? ",width=64" : "");
  g_autoptr (TestPicture) in = test_frame_new (0), out = NULL;
  g_autofree gchar *warning = NULL;

  push (rig, 0);
  expect (rig, 0, 0);
  test_rig_set (rig, "extent", "valid");
  out = test_rig_process (rig, in);
  warning = test_rig_pop_message (rig, GST_MESSAGE_WARNING);
  fail_unless_equals_int (out->info.width, is_fixed ? 64 : 60);
  fail_unless (is_fixed ? warning && strstr (warning, "extent") : !warning);
}
GST_END_TEST;

GST_START_TEST (test_new_caps_drain_and_forget)
{
  g_autoptr (TestRig) rig = test_rig_new (NEXT);
  g_autoptr (TestPicture) other =
      test_picture_new_noise (9, "format=GRAY8,width=128,height=16");
  g_autoptr (TestPicture) out = NULL;

  push (rig, 0);
  push (rig, 1);
  test_rig_push (rig, other);
  expect (rig, 1, 0);
  expect (rig, 1, 1);
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  out = test_rig_pull (rig);
  fail_unless (test_is_moved (out, other, 1));
  expect_no_more (rig);
}
GST_END_TEST;

GST_START_TEST (test_flush_drops_what_waits)
{
  g_autoptr (TestRig) rig = test_rig_new (NEXT "! oclsepconv kernel-t=\"1 0\"");

  push (rig, 0);
  push (rig, 1);
  expect (rig, 1, 0);
  gst_harness_push_event (rig->harness, gst_event_new_flush_start ());
  gst_harness_push_event (rig->harness, gst_event_new_flush_stop (TRUE));
  send_segment (rig);
  push (rig, 2);
  expect_no_more (rig);
  push (rig, 3);
  expect (rig, 3, 2);
}
GST_END_TEST;

GST_START_TEST (test_segment_empties_the_history)
{
  g_autoptr (TestRig) rig = test_rig_new (PREVIOUS);

  push (rig, 0);
  push (rig, 1);
  send_segment (rig);
  push (rig, 2);
  push (rig, 3);
  expect (rig, 0, 0);
  expect (rig, 0, 1);
  expect (rig, 2, 2);
  expect (rig, 2, 3);
}
GST_END_TEST;

GST_START_TEST (test_gap_does_not_overtake_frames)
{
  g_autoptr (TestRig) rig = test_rig_new (NEXT);

  push (rig, 0);
  gst_harness_push_event (
      rig->harness, gst_event_new_gap (TEST_FRAME, TEST_FRAME));
  expect (rig, 0, 0);
  rig->pushed++;
  push (rig, 2);
  push (rig, 3);
  expect (rig, 3, 2);
  expect_no_more (rig);
}
GST_END_TEST;

GST_START_TEST (test_seeks_forward_and_in_reverse)
{
  static const struct {
    gdouble rate;
    gint start, stop;
  } seeks[] = { { 1, 50, 60 }, { -1, 10, 20 }, { 2, 3, 9 }, { -1, 0, 4 } };
  g_autoptr (TestPipe) pipe = test_pipe_new (
      COUNTER NEXT "! " TEST_WARP "! queue ! " TEST_OUT " max-buffers=2");

  fail_unless (test_pipe_reach (pipe, GST_STATE_PLAYING));
  for (gsize i = 0; i < G_N_ELEMENTS (seeks); i++) {
    gint start = seeks[i].start, last = seeks[i].stop - 1;
    gint step = seeks[i].rate < 0 ? -1 : 1;

    fail_unless (gst_element_seek (pipe->pipeline, seeks[i].rate,
        GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
        start * TEST_FRAME, GST_SEEK_TYPE_SET, seeks[i].stop * TEST_FRAME));
    for (gint n = step > 0 ? start : last; n >= start && n <= last; n += step) {
      g_autoptr (GstSample) sample = test_pipe_pull_from (pipe, "out");
      g_autoptr (TestPicture) out = NULL;

      fail_unless (sample != NULL, "frame %d is missing", n);
      out = test_sample_unpack (sample);
      fail_unless_equals_uint64 (
          GST_BUFFER_PTS (gst_sample_get_buffer (sample)), n * TEST_FRAME);
      fail_unless_equals_int (
          test_flat_code (out), CLAMP (n + step, start, last));
    }
    fail_if (test_pipe_pull (pipe));
  }
}
GST_END_TEST;

GST_START_TEST (test_late_frames_cost_nothing)
{
  g_autoptr (TestRig) rig = test_rig_new (__i__ ? TEST_WARP : TEST_CONVOLVE);
  g_autoptr (GstMessage) message = NULL;
  guint64 uploads;

  push (rig, 0);
  expect (rig, 0, 0);
  uploads = test_context_count ("uploads");
  gst_harness_push_upstream_event (rig->harness,
      gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, 1, 5 * TEST_FRAME));
  for (guint number = 1; number <= 6; number++)
    push (rig, number);
  expect (rig, 6, 6);
  expect_no_more (rig);
  fail_unless_equals_int (test_context_count ("uploads") - uploads, 1);
  message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_QOS);
  fail_unless (message != NULL);
}
GST_END_TEST;

/* Each frame that passes holds up ten more. */
GST_START_TEST (test_overloaded_live_stream_drops_frames)
{
  g_autoptr (TestPipe) pipe = test_pipe_new (
      "ocltestsrc is-live=true num-buffers=100 ! video/x-raw,format=GRAY8,"
      "width=64,height=48,framerate=200/1 ! " TEST_CONVOLVE
      "! identity sleep-time=50000 ! fakesink sync=true qos=true");

  test_pipe_play (pipe);
  test_pipe_finish (pipe);
  fail_unless (g_atomic_int_get (&pipe->qos_messages) >= 50);
}
GST_END_TEST;

GST_START_TEST (test_latency_follows_the_lookahead)
{
  g_autoptr (TestRig) rig = test_rig_new (PREVIOUS "! " NEXT "! " TEST_WARP);
  GstClockTime upstream = 7 * GST_MSECOND;

  gst_harness_set_live (rig->harness, TRUE);
  gst_harness_set_upstream_latency (rig->harness, upstream);
  push (rig, 0);
  fail_unless_equals_uint64 (
      gst_harness_query_latency (rig->harness), upstream + TEST_FRAME);

  gst_bus_set_flushing (rig->bus, TRUE);
  gst_bus_set_flushing (rig->bus, FALSE);
  test_rig_set (rig, "lookahead", "1");
  push (rig, 1);
  fail_unless_equals_uint64 (
      gst_harness_query_latency (rig->harness), upstream + 2 * TEST_FRAME);
  gst_message_unref (gst_bus_pop_filtered (rig->bus, GST_MESSAGE_LATENCY));
}
GST_END_TEST;

static Suite *
events_suite (void)
{
  Suite *suite = suite_create ("events");
  TCase *tc = test_case_new (suite, "events");

  tcase_add_test (tc, test_size_and_format_change);
  tcase_add_test (tc, test_downstream_changes_the_output_size);
  tcase_add_loop_test (
      tc, test_extent_changes_the_size_if_downstream_can, 0, 2);
  tcase_add_test (tc, test_new_caps_drain_and_forget);
  tcase_add_test (tc, test_flush_drops_what_waits);
  tcase_add_test (tc, test_segment_empties_the_history);
  tcase_add_test (tc, test_gap_does_not_overtake_frames);
  tcase_add_test (tc, test_seeks_forward_and_in_reverse);
  tcase_add_loop_test (tc, test_late_frames_cost_nothing, 0, 2);
  tcase_add_test (tc, test_overloaded_live_stream_drops_frames);
  tcase_add_test (tc, test_latency_follows_the_lookahead);
  test_case_add_leak_check (tc);
  return suite;
}

GST_CHECK_MAIN (events)
