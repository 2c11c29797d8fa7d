/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels across frames: their order, their delay and their history. */

#include "expect.h"

static constexpr GstClockTime FRAME = GST_SECOND / 25;
/* Each frame's code becomes one digit of the result. */
#define DIGITS "oclsepconv kernel-t=\"100 10 1\""

static void
push_codes (TestRig *rig, const gchar *digits)
{
  for (const gchar *digit = digits; *digit; digit++) {
    g_autoptr (TestPicture) in =
        test_picture_new_noise (0, "format=GRAY16_LE,width=1,height=1");

    test_picture_fill (in, 0, *digit - '0');
    fail_unless_equals_int (test_rig_push (rig, in), GST_FLOW_OK);
  }
}

/* Takes all that has come out, as "number:code", the number by timestamp. */
static void
assert_out (TestRig *rig, const gchar *wanted)
{
  g_autoptr (GString) got = g_string_new (NULL);

  while (gst_harness_buffers_in_queue (rig->harness) > 0) {
    g_autoptr (GstBuffer) buffer = gst_harness_pull (rig->harness);
    g_autoptr (TestPicture) out = test_rig_unpack (rig, buffer);

    fail_unless_equals_uint64 (GST_BUFFER_DURATION (buffer), FRAME);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (buffer) % FRAME, 0);
    g_string_append_printf (got, "%s%u:%g", got->len ? " " : "",
        (guint) (GST_BUFFER_PTS (buffer) / FRAME), out->planes[0].codes[0]);
  }
  fail_unless_equals_string (got->str, wanted);
}

/* Only a live stream has any. */
static void
assert_latency (TestRig *rig, GstClockTime wanted)
{
  gst_harness_set_live (rig->harness, TRUE);
  fail_unless_equals_uint64 (gst_harness_query_latency (rig->harness), wanted);
}

static void
send_segment (TestRig *rig)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
}

static const struct {
  const gchar *line, *at_once, *at_end;
  GstClockTime latency;
} orders[] = {
  { DIGITS, "0:111 1:112 2:123 3:234", "", 0 },
  { DIGITS " flip=true", "0:111 1:211 2:321 3:432", "", 0 },
  { DIGITS " lookahead=1", "0:112 1:123 2:234", "3:344", FRAME },
  { DIGITS " lookahead=2", "0:123 1:234", "2:344 3:444", 2 * FRAME },
  { "oclconvolve kernel=\"100|10|1\" lookahead=1 flip=true",
      "0:211 1:321 2:432", "3:443", FRAME },
  { "oclsepconv kernel-t=\"box(32)\" gain=32 lookahead=31", "",
      "0:122 1:125 2:127 3:128", 31 * FRAME },
};

GST_START_TEST (test_order_latency_and_drain)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", orders[__i__].line);

  push_codes (rig, "1234");
  assert_out (rig, orders[__i__].at_once);
  assert_latency (rig, orders[__i__].latency);
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  assert_out (rig, orders[__i__].at_end);
}
GST_END_TEST;

GST_START_TEST (test_flush_forgets)
{
  g_autoptr (TestRig) rig = test_rig_new (DIGITS " lookahead=1");

  push_codes (rig, "123");
  gst_harness_push_event (rig->harness, gst_event_new_flush_start ());
  gst_harness_push_event (rig->harness, gst_event_new_flush_stop (TRUE));
  send_segment (rig);
  push_codes (rig, "78");
  assert_out (rig, "0:112 1:123 3:778");
}
GST_END_TEST;

GST_START_TEST (test_segment_drains_and_forgets)
{
  g_autoptr (TestRig) rig = test_rig_new (DIGITS " lookahead=1");

  push_codes (rig, "123");
  send_segment (rig);
  push_codes (rig, "78");
  assert_out (rig, "0:112 1:123 2:233 3:778");
}
GST_END_TEST;

GST_START_TEST (test_caps_drain_and_forget)
{
  g_autoptr (TestRig) rig = test_rig_new (DIGITS " lookahead=1");
  g_autoptr (TestPicture) wider =
      test_picture_new_noise (0, "format=GRAY16_LE,width=2,height=1");

  push_codes (rig, "123");
  assert_out (rig, "0:112 1:123");
  test_picture_fill (wider, 0, 7);
  test_rig_push (rig, wider);
  test_rig_push (rig, wider);
  assert_out (rig, "2:233 3:777");
}
GST_END_TEST;

GST_START_TEST (test_depth_changes_lose_no_frame)
{
  g_autoptr (TestRig) rig = test_rig_new (DIGITS);

  push_codes (rig, "123");
  assert_out (rig, "0:111 1:112 2:123");
  test_rig_set (rig, "kernel-t", "1000 100 10 1");
  push_codes (rig, "45");
  assert_out (rig, "3:1234 4:2345");

  test_rig_set (rig, "lookahead", "2");
  push_codes (rig, "678");
  assert_out (rig, "5:5678");
  assert_latency (rig, 2 * FRAME);

  /* Frames that wait keep the setting with which they came. */
  g_object_set (rig->element, "kernel-t", NULL, "lookahead", 0, NULL);
  push_codes (rig, "912");
  assert_out (rig, "6:6789 7:7891 8:9 9:1 10:2");
  assert_latency (rig, 0);
}
GST_END_TEST;

GST_START_TEST (test_delayed_frames_use_their_own_regions)
{
  g_autoptr (TestRig) rig =
      test_rig_new ("oclsepconv kernel-t=\"0 1\" lookahead=1 roi-type=face");

  for (gint i = 0; i < 3; i++) {
    g_autoptr (TestPicture) in = grey_new_flat (3, 1, i + 1);
    GstBuffer *buffer = test_rig_prepare (rig, in);

    gst_buffer_add_video_region_of_interest_meta (buffer, "face", i, 0, 1, 1);
    gst_harness_push (rig->harness, buffer);
  }
  assert_grey (test_rig_pull (rig), "2 1 1");
  assert_grey (test_rig_pull (rig), "2 3 2");
}
GST_END_TEST;

GST_START_TEST (test_input_is_not_kept)
{
  g_autoptr (TestRig) rig = test_rig_new (DIGITS " lookahead=2");
  g_autoptr (TestPicture) in =
      test_picture_new_noise (0, "format=GRAY16_LE,width=1,height=1");

  for (gint i = 1; i <= 3; i++) {
    g_autoptr (GstBuffer) buffer = NULL;

    test_picture_fill (in, 0, i);
    buffer = test_rig_prepare (rig, in);
    gst_harness_push (rig->harness, gst_buffer_ref (buffer));
    fail_unless (gst_buffer_is_writable (buffer));
    fail_unless (gst_buffer_is_all_memory_writable (buffer));
    gst_buffer_memset (buffer, 0, 0xff, gst_buffer_get_size (buffer));
  }
  assert_out (rig, "0:123");
}
GST_END_TEST;

/* Notes each frame's number, with D for a discontinuity, and ! for our event.
 */
static GstPadProbeReturn
note_order (GstPad *pad, GstPadProbeInfo *info, gpointer order)
{
  if (GST_IS_BUFFER (info->data))
    g_string_append_printf (order, "%u%s ",
        (guint) (GST_BUFFER_PTS (info->data) / FRAME),
        GST_BUFFER_IS_DISCONT (info->data) ? "D" : "");
  else if (gst_event_has_name (info->data, "mark"))
    g_string_append (order, "! ");
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_events_and_flags_keep_their_place)
{
  g_autoptr (GString) order = g_string_new (NULL);
  g_autoptr (TestRig) rig = test_rig_new (DIGITS " lookahead=2");
  g_autoptr (TestPicture) in = grey_new ("1");

  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM,
      note_order, order, NULL);
  for (gint i = 0; i < 8; i++) {
    GstBuffer *buffer = test_rig_prepare (rig, in);

    if (i == 4)
      GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
    gst_harness_push (rig->harness, buffer);
    if (i == 2 || i == 7)
      gst_harness_push_event (rig->harness,
          gst_event_new_custom (
              GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty ("mark")));
  }
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  fail_unless_equals_string (order->str, "0 1 2 ! 3 4D 5 6 7 ! ");
}
GST_END_TEST;

static Suite *
temporal_suite (void)
{
  Suite *suite = suite_create ("temporal");
  TCase *tc = test_case_new (suite, "general");

  add_table_test (tc, test_order_latency_and_drain, orders);
  tcase_add_test (tc, test_flush_forgets);
  tcase_add_test (tc, test_segment_drains_and_forgets);
  tcase_add_test (tc, test_caps_drain_and_forget);
  tcase_add_test (tc, test_depth_changes_lose_no_frame);
  tcase_add_test (tc, test_delayed_frames_use_their_own_regions);
  tcase_add_test (tc, test_input_is_not_kept);
  tcase_add_test (tc, test_events_and_flags_keep_their_place);
  return suite;
}

GST_CHECK_MAIN (temporal);
