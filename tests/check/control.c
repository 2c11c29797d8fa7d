/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Animation with GstController. */

#include "expect.h"

#include <gst/controller/controller.h>

static const gchar *const elements[] = { "oclconvolve", "oclsepconv",
  "oclwarp" };

GST_START_TEST (test_every_double_is_controllable)
{
  g_autoptr (GstElement) element =
      gst_element_factory_make (elements[__i__], NULL);
  g_autofree GParamSpec **specs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), NULL);

  for (GParamSpec **spec = specs; *spec; spec++)
    fail_if (G_IS_PARAM_SPEC_DOUBLE (*spec) &&
            !((*spec)->flags & GST_PARAM_CONTROLLABLE),
        "%s", (*spec)->name);
}
GST_END_TEST;

/* Each rises by 1 a frame, from 0. */
static const struct {
  const gchar *line, *property, *frames[3];
} ramps[] = {
  { "oclconvolve", "gain", { "0 0 0", "1 2 3", "2 4 6" } },
  { "oclsepconv kernel-x=0", "sharpen", { "0 0 0", "2 4 6", "3 6 9" } },
  { "oclwarp", "translate-x", { "1 2 3", "0 1 2", "0 0 1" } },
};

GST_START_TEST (test_each_frame_has_its_value)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", ramps[__i__].line);
  g_autoptr (TestPicture) in = grey_new ("1 2 3");
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  GstObject *element = GST_OBJECT (rig->element);

  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  for (gint seconds = 0; seconds < 2; seconds++)
    gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source),
        seconds * GST_SECOND, seconds * 25);
  gst_object_add_control_binding (element,
      gst_direct_control_binding_new_absolute (
          element, ramps[__i__].property, source));
  for (gint i = 0; i < 3; i++)
    assert_grey (test_rig_process (rig, in), ramps[__i__].frames[i]);
}
GST_END_TEST;

static Suite *
control_suite (void)
{
  Suite *suite = suite_create ("control");
  TCase *tc = test_case_new (suite, "general");

  add_table_test (tc, test_every_double_is_controllable, elements);
  add_table_test (tc, test_each_frame_has_its_value, ramps);
  return suite;
}

GST_CHECK_MAIN (control);
