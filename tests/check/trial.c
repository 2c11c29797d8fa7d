/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "trial.h"

#include <math.h>

gint
trial_count (guint usual)
{
  return (gint) test_setting ("GST_OCL_TEST_CASES", usual);
}

Trial
trial_begin (gint index)
{
  guint number = test_setting ("GST_OCL_TEST_SEED", 0) + index;

  return (Trial){ .number = number,
    .rand = g_rand_new_with_seed (number),
    .format = test_formats[number % TEST_N_FORMATS],
    .is_live = number % 4 == 3,
    .rounds = (gint) test_setting ("GST_OCL_TEST_ROUNDS", 6) };
}

void
trial_clear (Trial *trial)
{
  g_rand_free (trial->rand);
}

gint
trial_int (Trial *trial, gint low, gint high)
{
  return g_rand_int_range (trial->rand, low, high + 1);
}

gdouble
trial_real (Trial *trial, gdouble low, gdouble high)
{
  return round (g_rand_double_range (trial->rand, low, high) * 1e4) / 1e4;
}

gboolean
trial_one_in (Trial *trial, gint n)
{
  return trial_int (trial, 1, n) == 1;
}

void
trial_choose_size (Trial *trial, gint size[2])
{
  static const gint ranges[][4] = { { 1, 1, 1, 1 }, { 1, 5, 1, 5 },
    { 1, 3, 20, 80 }, { 60, 300, 1, 3 }, { 6, 40, 6, 40 }, { 30, 140, 20, 80 },
    { 30, 140, 20, 80 }, { 260, 620, 30, 80 }, { 1030, 1200, 10, 40 } };
  const gint *range = ranges[trial_int (trial, 0, G_N_ELEMENTS (ranges) - 1)];

  size[0] = trial_int (trial, range[0], range[1]);
  size[1] = trial_int (trial, range[2], range[3]);
  /* Aligned rows have paths of their own. */
  if (size[0] > 32 && trial_one_in (trial, 3))
    size[0] = GST_ROUND_DOWN_32 (size[0]);
}

const gchar *
trial_choose_interlacing (Trial *trial)
{
  if (!trial_one_in (trial, 4))
    return "";
  return trial_one_in (trial, 2) ? ",interlace-mode=interleaved"
                                 : ",interlace-mode=mixed";
}

TestPicture *
trial_new_picture (Trial *trial, const gint size[2], const gchar *more)
{
  static const gchar *const colors[] = { "bt601", "bt709", "bt2020",
    "1:4:0:0" };
  static const gchar *const sites[] = { "jpeg", "mpeg2", "cosited",
    "v-cosited" };
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (trial->format));
  g_autoptr (GString) fields = g_string_new (more);

  if (GST_VIDEO_FORMAT_INFO_IS_YUV (format) && !trial_one_in (trial, 4)) {
    g_string_append_printf (
        fields, ",colorimetry=%s", colors[trial_int (trial, 0, 3)]);
    g_string_append_printf (
        fields, ",chroma-site=%s", sites[trial_int (trial, 0, 3)]);
  }
  return test_picture_new_noise (g_rand_int (trial->rand),
      "format=%s,width=%d,height=%d%s", trial->format, size[0], size[1],
      fields->str);
}

static void
adopt_setting (TestRig *rig, const gchar *line)
{
  g_autofree gchar *first = g_strndup (line, strcspn (line, "!"));
  g_autoptr (GObject) model =
      gst_object_ref_sink (gst_parse_launch (first, NULL));
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (model), NULL);

  for (GParamSpec **spec = specs; *spec; spec++) {
    g_auto (GValue) value = G_VALUE_INIT;

    if (!((*spec)->flags & GST_PARAM_MUTABLE_PLAYING) ||
        g_str_equal ((*spec)->name, "kernel-file"))
      continue;
    g_object_get_property (model, (*spec)->name, &value);
    g_object_set_property (G_OBJECT (rig->element), (*spec)->name, &value);
  }
}

TestRig *
trial_new_rig (Trial *trial, const gchar *line, const gchar *idle,
    const TestPicture *first)
{
  TestRig *rig = test_rig_new ("%s", line);

  rig->packing = trial_int (trial, 0, TEST_N_PACKINGS - 1);
  if (trial->is_live) {
    gst_harness_set_live (rig->harness, TRUE);
    adopt_setting (rig, idle);
    test_picture_free (test_rig_process (rig, first));
    adopt_setting (rig, line);
  }
  return rig;
}

void
trial_check (Trial *trial, TestRig *rig, const TestPicture *in,
    TestReference *reference, guint spots)
{
  g_autoptr (TestPicture) out = test_rig_pull (rig);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&in->info);
  g_autofree gchar *caps_text = gst_caps_to_string (caps);
  g_autofree gchar *fault =
      test_rig_pop_message (rig, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

  if (!fault)
    fault = out ? test_reference_check (reference, out, spots)
                : g_strdup ("a frame is missing");
  if (!fault)
    return;
  g_printerr ("\nTrial %u (packing %d%s): %s\n"
              "gst-launch-1.0 ocltestsrc pattern=noise num-buffers=4 ! '%s' "
              "! %s ! fakesink\n",
      trial->number, rig->packing, trial->is_live ? ", set while live" : "",
      fault, caps_text, rig->line);
  fail ("repeat with GST_OCL_TEST_SEED=%u GST_OCL_TEST_CASES=1", trial->number);
}
