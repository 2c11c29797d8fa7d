/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ocltestsrc's patterns, in every format. */

#include "expect.h"

static constexpr gint FRAMES = 3;
static constexpr GstClockTime FRAME = GST_SECOND / 50;

/* Runs a source to its end. */
static GPtrArray *
make_frames (const gchar *setting, const gchar *format, const gchar *tail)
{
  g_autofree gchar *line = g_strdup_printf (
      "ocltestsrc num-buffers=%d %s ! video/x-raw,format=%s,width=1101,"
      "height=9,framerate=50/1 %s ! appsink name=sink sync=false",
      FRAMES, setting, format, tail);
  g_autoptr (GstElement) pipeline =
      gst_object_ref_sink (gst_parse_launch (line, NULL));
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstContext) context =
      gst_context_new_ocl_context (test_context_get ());
  GPtrArray *frames = g_ptr_array_new_with_free_func (test_picture_free);

  gst_element_set_context (pipeline, context);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (;;) {
    g_autoptr (GstSample) sample = NULL;
    GstVideoInfo info;
    GstBuffer *buffer;

    g_signal_emit_by_name (sink, "try-pull-sample", 300 * GST_SECOND, &sample);
    if (!sample)
      break;
    buffer = gst_sample_get_buffer (sample);
    fail_unless_equals_uint64 (GST_BUFFER_DURATION (buffer), FRAME);
    gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
    g_ptr_array_add (frames, test_picture_unpack (buffer, &info));
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  fail_unless_equals_int (frames->len, FRAMES);
  return frames;
}

static void
assert_ramp (const TestPicture *picture, gint dimension, gint frame)
{
  gint codes = 1 << GST_VIDEO_INFO_COMP_DEPTH (&picture->info, 0);
  TestPicture *wanted = test_picture_new (&picture->info);

  for (gint c = 0; c < picture->n_components; c++)
    for (gint y = 0; y < picture->planes[c].height; y++)
      for (gint x = 0; x < picture->planes[c].width; x++)
        *test_picture_at (wanted, c, x, y) =
            (gfloat) ((gint[]){ x, y, frame, c }[dimension] % codes);
  assert_same (wanted, picture);
}

/* Uniform, and unlike its neighbours in x, y, time and component. */
static void
assert_noise (const TestPicture *now, const TestPicture *before, gint c)
{
  const TestPlane *plane = &now->planes[c];
  gdouble codes = 1 << GST_VIDEO_INFO_COMP_DEPTH (&now->info, 0);
  const gfloat *others[] = { plane->codes + 1, plane->codes + plane->width,
    before->planes[c].codes, now->planes[0].codes + (c ? 0 : 2) };
  gint count = plane->width * (plane->height - 1);

  for (gsize k = 0; k < G_N_ELEMENTS (others); k++) {
    gdouble sum = 0, apart = 0;

    for (gint i = 0; i < count; i++) {
      sum += plane->codes[i];
      apart += fabsf (plane->codes[i] - others[k][i]);
    }
    assert_near (sum / count / codes, 1.0 / 2, 0.03);
    assert_near (apart / count / codes, 1.0 / 3, 0.03);
  }
}

GST_START_TEST (test_patterns)
{
  static const gchar *const ramps[] = { "pattern=x", "pattern=y",
    "pattern=frame", "pattern=channel" };
  g_autoptr (GPtrArray) noise =
      make_frames ("pattern=noise", test_formats[__i__], "");

  for (gint c = 0; c < ((TestPicture *) noise->pdata[0])->n_components; c++)
    assert_noise (noise->pdata[1], noise->pdata[0], c);
  for (gint dimension = 0; dimension < 4; dimension++) {
    g_autoptr (GPtrArray) frames =
        make_frames (ramps[dimension], test_formats[__i__], "");

    for (gint frame = 0; frame < FRAMES; frame++)
      assert_ramp (frames->pdata[frame], dimension, frame);
  }
}
GST_END_TEST;

GST_START_TEST (test_live)
{
  g_autoptr (GPtrArray) frames =
      make_frames ("pattern=frame is-live=true", "GRAY8", "");

  for (gint frame = 0; frame < FRAMES; frame++)
    assert_ramp (frames->pdata[frame], 2, frame);
}
GST_END_TEST;

GST_START_TEST (test_coordinate_map_needs_no_upload)
{
  guint64 uploads = test_context_count ("uploads");
  g_autoptr (GPtrArray) frames =
      make_frames ("pattern=x", "GRAY16_LE", "! oclwarp scale-x=-1");

  for (gint x = 0; x < 1101; x++)
    assert_near (*test_picture_at (frames->pdata[0], 0, x, 4), 1100 - x, 0);
  fail_unless_equals_uint64 (test_context_count ("uploads"), uploads);
}
GST_END_TEST;

static Suite *
testsrc_suite (void)
{
  Suite *suite = suite_create ("testsrc");
  TCase *tc = test_case_new (suite, "general");

  add_table_test (tc, test_patterns, test_formats);
  tcase_add_test (tc, test_live);
  tcase_add_test (tc, test_coordinate_map_needs_no_upload);
  return suite;
}

GST_CHECK_MAIN (testsrc);
