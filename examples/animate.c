/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pulls focus and turns the picture upside down in the first second.
 *
 *   animate [/dev/video0] */

#include "example.h"

#include <gst/controller/controller.h>

static void
animate (GstElement *pipeline, const gchar *name, const gchar *property,
    gdouble from, gdouble to)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);
  g_autoptr (GstControlSource) curve = gst_interpolation_control_source_new ();
  GstTimedValueControlSource *points = GST_TIMED_VALUE_CONTROL_SOURCE (curve);

  g_object_set (curve, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (points, 0, from);
  gst_timed_value_control_source_set (points, GST_SECOND, to);
  /* A plain binding would spread 0..1 over the declared range, which is that
   * of a double. */
  gst_object_add_control_binding (GST_OBJECT (element),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (element), property, curve));
}

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) pipeline = NULL;
  g_autofree gchar *source = NULL;

  gst_init (&argc, &argv);
  source = example_source (argv[1]);
  pipeline = example_parse (
      "%s ! oclsepconv name=blur ! oclwarp name=warp fit=contain ! %s", source,
      example_sink ());
  animate (pipeline, "blur", "sigma", 20, 0);
  animate (pipeline, "warp", "angle", 0, 180);
  return example_run (pipeline);
}
