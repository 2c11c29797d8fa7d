/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sizes, shapes and colours that the elements negotiate. */

#include "expect.h"

#define TO(fields) " ! capsfilter caps=video/x-raw," fields
#define GREY "format=GRAY8,width=80,height=40"
#define ANAMORPHIC GREY ",pixel-aspect-ratio=2/1"

static void
assert_caps (TestRig *rig, const gchar *fields)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  g_autofree gchar *text = g_strconcat ("video/x-raw,", fields, NULL);
  g_autoptr (GstCaps) wanted = gst_caps_from_string (text);
  g_autofree gchar *got = gst_caps_to_string (caps);

  fail_unless (gst_caps_is_subset (caps, wanted), "%s made %s, not %s",
      rig->line, got, fields);
}

static const struct {
  const gchar *in, *line, *out;
} negotiations[] = {
  { GREY, "oclwarp angle=30", GREY },
  { GREY, "oclwarp" TO ("width=30"), "width=30,height=15" },
  { GREY, "oclwarp" TO ("height=30"), "width=60,height=30" },
  { GREY, "oclwarp" TO ("width=[1,20]"), "width=20,height=10" },
  { GREY, "oclwarp" TO ("height=[1,20]"), "width=40,height=20" },
  { GREY, "oclwarp" TO ("height={60,200}"), "width=120,height=60" },
  { GREY, "oclwarp" TO ("width=[1,60],height=[1,20]"), "width=40,height=20" },
  { GREY, "oclwarp" TO ("width=[1,30],height=[1,20]"), "width=30,height=15" },
  { GREY, "oclwarp" TO ("width=9,height=70"), "pixel-aspect-ratio=1/1" },
  { ANAMORPHIC, "oclwarp" TO ("height=10"), "width=20,pixel-aspect-ratio=2/1" },
  { ANAMORPHIC, "oclwarp" TO ("height=10,pixel-aspect-ratio=1/1"), "width=40" },
  { ANAMORPHIC, "oclwarp angle=90 fit=expand", "width=20,height=160" },
  { ANAMORPHIC, "oclwarp fit=expand" TO ("pixel-aspect-ratio=1/1"),
      "width=160,height=40" },
  { GREY, "oclwarp angle=90 fit=expand" TO ("width=10"), "height=20" },
  { GREY, "oclwarp angle=10 fit=expand", "width=86,height=54" },
  { GREY, "oclwarp zoom=1.01 fit=expand", "width=81,height=41" },
  { "format=NV12,width=80,height=40", "oclwarp zoom=1.01 fit=expand",
      "width=82,height=42" },
  { "format=NV12,width=80,height=40", "oclwarp" TO ("width=8,height=720"),
      "colorimetry=bt601,chroma-site=jpeg" },
  { "format=NV12,width=8,height=720", "oclwarp" TO ("width=80,height=40"),
      "colorimetry=bt709,chroma-site=mpeg2" },
  { "format=NV12,width=8,height=576",
      "oclsepconv kernel-y=\"box(3)\" extent=full",
      "height=578,colorimetry=bt601,chroma-site=jpeg" },
  { GREY, "oclconvolve kernel=\"1 2 3; 4 5 6\" extent=full",
      "width=82,height=41" },
  { GREY, "oclconvolve kernel=\"1 2 3; 4 5 6\" extent=valid",
      "width=78,height=39" },
  { GREY, "oclsepconv sigma=1 extent=valid", "width=74,height=34" },
  { "format=GRAY16_LE,width=80,height=40", "oclsepconv sigma=1 extent=valid",
      "width=72,height=32" },
};

GST_START_TEST (test_negotiations)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", negotiations[__i__].line);
  g_autoptr (TestPicture) in =
      test_picture_new_noise (1, "%s", negotiations[__i__].in);

  test_picture_free (test_rig_process (rig, in));
  assert_caps (rig, negotiations[__i__].out);
}
GST_END_TEST;

static const struct {
  const gchar *line;
  TestChannels channels;
} offers[] = {
  { "oclwarp", TEST_CHANNEL_LUMA | TEST_CHANNEL_RED },
  { "oclconvolve", TEST_CHANNEL_LUMA | TEST_CHANNEL_RED },
  { "oclsepconv channels=luma", TEST_CHANNEL_LUMA },
  { "oclsepconv channels=chroma", TEST_CHANNEL_CHROMA },
  { "oclconvolve channels=blue+alpha", TEST_CHANNEL_BLUE | TEST_CHANNEL_ALPHA },
};

GST_START_TEST (test_formats_on_offer)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", offers[__i__].line);
  g_autoptr (GstCaps) offered =
      gst_pad_peer_query_caps (rig->harness->srcpad, NULL);

  for (gint i = 0; i < TEST_N_FORMATS; i++) {
    g_autoptr (TestPicture) in = test_picture_new_noise (
        0, "format=%s,width=2,height=2", test_formats[i]);
    g_autoptr (GstCaps) caps = gst_video_info_to_caps (&in->info);
    gboolean has_channel = FALSE;

    for (gint c = 0; c < in->n_components; c++)
      has_channel |=
          !!(test_channel_of (&in->info, c) & offers[__i__].channels);
    fail_unless (gst_caps_can_intersect (offered, caps) == has_channel, "%s",
        test_formats[i]);
  }
}
GST_END_TEST;

static const struct {
  const gchar *out, *in;
} widths[] = {
  { "64", "66" },
  { "{64,128}", "{66,130}" },
  { "[10,20]", "[12,22]" },
  { "[400,2147483647]", "[402,2147483647]" },
};

GST_START_TEST (test_sizes_on_offer)
{
  g_autoptr (TestRig) rig =
      test_rig_new ("oclconvolve kernel=sobel extent=valid" TO ("width=%s"),
          widths[__i__].out);
  g_autoptr (GstCaps) offered =
      gst_pad_peer_query_caps (rig->harness->srcpad, NULL);
  g_autofree gchar *text =
      g_strconcat ("wanted,width=", widths[__i__].in, NULL);
  g_autoptr (GstStructure) wanted = gst_structure_from_string (text, NULL);
  /* GstBaseTransform lists first the sizes that both sides could have. */
  const GValue *got = gst_structure_get_value (
      gst_caps_get_structure (offered, gst_caps_get_size (offered) - 1),
      "width");

  fail_unless (
      gst_value_compare (got, gst_structure_get_value (wanted, "width")) ==
      GST_VALUE_EQUAL);
}
GST_END_TEST;

GST_START_TEST (test_size_fixed_further_down)
{
  g_autoptr (TestRig) rig =
      test_rig_new ("oclconvolve kernel=\"1 10\" ! oclconvolve" SIZE (3, 1));
  g_autoptr (TestPicture) in = grey_new ("1 2 3");

  assert_grey (test_rig_process (rig, in), "12 21 32");
  test_rig_set (rig, "extent", "valid");
  assert_grey (test_rig_process (rig, in), "12 21 32");
  assert_message (rig, GST_MESSAGE_WARNING, "extent,downstream,2x1");
}
GST_END_TEST;

GST_START_TEST (test_expand_follows_the_angle)
{
  g_autoptr (TestRig) rig = test_rig_new ("oclwarp fit=expand");
  g_autoptr (TestPicture) in = grey_new ("1 2 3");

  assert_grey (test_rig_process (rig, in), "1 2 3");
  test_rig_set (rig, "angle", "90");
  assert_grey (test_rig_process (rig, in), "1;2;3");
  test_rig_set (rig, "angle", "-90");
  assert_grey (test_rig_process (rig, in), "3;2;1");
  test_rig_set (rig, "fit", "none");
  assert_grey (test_rig_process (rig, in), "0 2 0");
}
GST_END_TEST;

GST_START_TEST (test_extent_follows_the_kernel)
{
  g_autoptr (TestRig) rig = test_rig_new ("oclconvolve kernel=\"1 10\"");
  g_autoptr (TestPicture) in = grey_new ("1 2 3");

  assert_grey (test_rig_process (rig, in), "12 21 32");
  test_rig_set (rig, "extent", "valid");
  assert_grey (test_rig_process (rig, in), "21 32");
  test_rig_set (rig, "kernel", "1 10 50");
  assert_grey (test_rig_process (rig, in), "171");
  test_rig_set (rig, "extent", "full");
  test_rig_set (rig, "border", "constant");
  assert_grey (test_rig_process (rig, in), "50 110 171 32 3");
}
GST_END_TEST;

GST_START_TEST (test_either_side_changes_size)
{
  g_autoptr (TestRig) rig = test_rig_new ("oclwarp");
  g_autoptr (TestPicture) small = grey_new ("40 80");
  g_autoptr (TestPicture) large = grey_new ("10 30 50 70");

  assert_grey (test_rig_process (rig, small), "40 80");
  assert_grey (test_rig_process (rig, large), "10 30 50 70");
  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,width=2,height=1");
  assert_grey (test_rig_process (rig, large), "20 60");
  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,width=4,height=1");
  assert_grey (test_rig_process (rig, small), "40 50 70 80");
}
GST_END_TEST;

GST_START_TEST (test_format_changes)
{
  static const gchar *const formats[] = { "GRAY8", "NV12", "GRAY16_LE",
    "I420" };
  g_autoptr (TestRig) rig = test_rig_new ("oclsepconv sigma=0.5");
  TestFilter filter = test_filter_default ();

  filter.sigma[0] = filter.sigma[1] = 0.5;
  for (guint i = 0; i < 2 * G_N_ELEMENTS (formats); i++) {
    g_autoptr (TestPicture) in =
        test_picture_new_noise (i, "format=%s,width=%u,height=9",
            formats[i % G_N_ELEMENTS (formats)], 5 + i * 37 % 50);

    assert_right (test_rig_process (rig, in),
        test_filter_reference_new (&filter, &in, 1, 0));
  }
}
GST_END_TEST;

static Suite *
caps_suite (void)
{
  Suite *suite = suite_create ("caps");
  TCase *tc = test_case_new (suite, "general");

  add_table_test (tc, test_negotiations, negotiations);
  add_table_test (tc, test_formats_on_offer, offers);
  add_table_test (tc, test_sizes_on_offer, widths);
  tcase_add_test (tc, test_size_fixed_further_down);
  tcase_add_test (tc, test_expand_follows_the_angle);
  tcase_add_test (tc, test_extent_follows_the_kernel);
  tcase_add_test (tc, test_either_side_changes_size);
  tcase_add_test (tc, test_format_changes);
  return suite;
}

GST_CHECK_MAIN (caps);
