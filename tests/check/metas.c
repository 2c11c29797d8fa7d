/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Coordinates that travel with the picture: metas down, navigation up. */

#include "expect.h"

#define BOX5 "oclsepconv kernel-x=\"box(5)\" kernel-y=\"box(5)\""
#define FISHEYE \
  "oclwarp lens=fisheye camera-matrix=\"50 0 19.5; 0 50 29.5; 0 0 1\""

static TestPicture *
new_input (void)
{
  return grey_new_flat (100, 60, 0);
}

static GstBuffer *
new_annotated (TestRig *rig, const TestPicture *in)
{
  GstBuffer *buffer = test_rig_prepare (rig, in);
  GstVideoRegionOfInterestMeta *face =
      gst_buffer_add_video_region_of_interest_meta (
          buffer, "face", 20, 10, 30, 20);

  face->id = 7;
  face->parent_id = 3;
  gst_video_region_of_interest_meta_add_param (
      face, gst_structure_new ("detection", "score", G_TYPE_INT, 98, NULL));
  gst_buffer_add_video_time_code_meta_full (
      buffer, 25, 1, NULL, 0, 1, 2, 3, 4, 0);
  gst_buffer_add_video_caption_meta (
      buffer, GST_VIDEO_CAPTION_TYPE_CEA608_RAW, (const guint8 *) "hi", 2);
  return buffer;
}

/* Where the face at 20,10 of 30x20 goes. No width means that it is gone. */
static const struct {
  const gchar *line;
  GstVideoRectangle face;
} faces[] = {
  { BOX5, { 20, 10, 30, 20 } },
  { BOX5 " extent=full", { 22, 12, 30, 20 } },
  { BOX5 " extent=valid", { 18, 8, 30, 20 } },
  { "oclsepconv kernel-y=\"box(31)\" extent=valid", { 20, 0, 30, 15 } },
  { "oclsepconv kernel-t=\"1 1\" lookahead=1", { 20, 10, 30, 20 } },
  { "oclwarp", { 20, 10, 30, 20 } },
  { "oclwarp scale-x=-1", { 50, 10, 30, 20 } },
  { "oclwarp translate-x=0.5", { 20, 10, 31, 20 } },
  { "oclwarp translate-x=-30 translate-y=45", { 0, 55, 20, 5 } },
  { "oclwarp translate-x=-50", {} },
  { "oclwarp angle=90 fit=expand", { 30, 20, 20, 30 } },
  { "oclwarp" SIZE (200, 30), { 40, 5, 60, 10 } },
  /* Its far corner, 30 right and 20 up, goes to 36.5 and 24.4. */
  { FISHEYE, { 20, 5, 37, 25 } },
};

static void
assert_face (GstBuffer *buffer, const GstVideoRectangle *wanted)
{
  GstVideoRegionOfInterestMeta *face =
      gst_buffer_get_video_region_of_interest_meta_id (buffer, 7);
  gint score = 0;

  fail_unless_equals_int (gst_buffer_get_n_meta (buffer,
                              GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
      wanted->w > 0);
  if (!face) {
    fail_if (wanted->w > 0);
    return;
  }
  fail_unless (memcmp (&(GstVideoRectangle){ (gint) face->x, (gint) face->y,
                           (gint) face->w, (gint) face->h },
                   wanted, sizeof *wanted) == 0,
      "the face is at %u,%u, %ux%u", face->x, face->y, face->w, face->h);
  fail_unless_equals_string (g_quark_to_string (face->roi_type), "face");
  fail_unless_equals_int (face->parent_id, 3);
  gst_structure_get_int (
      gst_video_region_of_interest_meta_get_param (face, "detection"), "score",
      &score);
  fail_unless_equals_int (score, 98);
}

GST_START_TEST (test_metas_follow)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", faces[__i__].line);
  g_autoptr (TestPicture) in = new_input ();
  g_autoptr (GstBuffer) out = NULL;
  g_autofree gchar *time = NULL;

  gst_harness_push (rig->harness, new_annotated (rig, in));
  test_rig_push (rig, in);
  out = gst_harness_try_pull (rig->harness);

  assert_face (out, &faces[__i__].face);
  time = gst_video_time_code_to_string (
      &gst_buffer_get_video_time_code_meta (out)->tc);
  fail_unless_equals_string (time, "01:02:03:04");
  fail_if (
      memcmp (gst_buffer_get_video_caption_meta (out)->data, "hi", 2) != 0);
}
GST_END_TEST;

static const struct {
  const gchar *line;
  gboolean keeps;
} overlays[] = {
  { BOX5, TRUE },
  { "oclwarp", TRUE },
  { BOX5 " extent=valid", FALSE },
  { "oclwarp angle=3", FALSE },
};

GST_START_TEST (test_stale_coordinates_are_dropped)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", overlays[__i__].line);
  g_autoptr (TestPicture) in = new_input ();
  g_autoptr (GstVideoOverlayComposition) composition =
      gst_video_overlay_composition_new (NULL);
  GstBuffer *buffer = test_rig_prepare (rig, in);
  g_autoptr (GstBuffer) out = NULL;

  gst_buffer_add_video_overlay_composition_meta (buffer, composition);
  out = gst_harness_push_and_pull (rig->harness, buffer);
  fail_unless_equals_int (
      gst_buffer_get_video_overlay_composition_meta (out) != NULL,
      overlays[__i__].keeps);
}
GST_END_TEST;

GST_START_TEST (test_a_later_filter_still_hits_the_face)
{
  g_autoptr (TestRig) rig =
      test_rig_new ("oclwarp angle=31 zoom=1.4 fit=contain ! " BOX5
                    "  extent=full ! oclconvolve gain=0 roi-type=face");
  g_autoptr (TestPicture) in = new_input ();
  g_autoptr (TestPicture) out = NULL;
  gdouble brightest = 0;

  /* Within the box by as far as the resampling and the blur spread it. */
  for (gint i = 0; i < 18 * 8; i++)
    *test_picture_at (in, 0, 26 + i % 18, 16 + i / 18) = 255;
  out = test_rig_process (rig, in);
  for (gint i = 0; i < out->info.width * out->info.height; i++)
    brightest = fmax (brightest, out->planes[0].codes[i]);
  fail_unless (brightest > 200);

  gst_harness_push (rig->harness, new_annotated (rig, in));
  assert_flat (test_rig_pull (rig), (gint[]){ 0 });
}
GST_END_TEST;

/* Where a pointer at 30,40 of the output is in the input. */
static const struct {
  const gchar *line;
  gdouble x, y;
} pointers[] = {
  { BOX5, 30, 40 },
  { BOX5 " extent=valid", 32, 42 },
  { "oclwarp scale-x=-1", 69, 40 },
  { "oclwarp angle=90 fit=expand", 40, 29 },
  { "oclwarp" SIZE (50, 120), 60.5, 19.75 },
  { "oclwarp matrix=\"1 0 0; 0 1 0; 0 0.025 1\" inverse=true", 15, 20 },
  { FISHEYE, 29.707, 39.707 },
};

GST_START_TEST (test_navigation_maps_back)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", pointers[__i__].line);
  g_autoptr (TestPicture) in = new_input ();
  GstEvent *const events[] = {
    gst_navigation_event_new_mouse_move (30, 40, 0),
    gst_navigation_event_new_mouse_button_press (1, 30, 40, 0),
    gst_navigation_event_new_touch_down (1, 30, 40, 1, 0),
  };

  test_picture_free (test_rig_process (rig, in));
  while (gst_harness_upstream_events_in_queue (rig->harness) > 0)
    gst_event_unref (gst_harness_pull_upstream_event (rig->harness));

  for (gsize i = 0; i < G_N_ELEMENTS (events); i++) {
    g_autoptr (GstEvent) event = NULL;
    gdouble x, y;

    gst_harness_push_upstream_event (rig->harness, events[i]);
    event = gst_harness_try_pull_upstream_event (rig->harness);
    fail_unless (gst_navigation_event_get_coordinates (event, &x, &y));
    assert_near (x, pointers[__i__].x, 1e-3);
    assert_near (y, pointers[__i__].y, 1e-3);
  }
}
GST_END_TEST;

static Suite *
metas_suite (void)
{
  Suite *suite = suite_create ("metas");
  TCase *tc = test_case_new (suite, "general");

  add_table_test (tc, test_metas_follow, faces);
  add_table_test (tc, test_stale_coordinates_are_dropped, overlays);
  tcase_add_test (tc, test_a_later_filter_still_hits_the_face);
  add_table_test (tc, test_navigation_maps_back, pointers);
  return suite;
}

GST_CHECK_MAIN (metas);
