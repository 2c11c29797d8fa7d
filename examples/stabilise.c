/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sets a matrix for each frame from a pad probe, as a stabiliser does. The
 * first warp shakes the picture and the second takes the same shake out.
 *
 *   stabilise [/dev/video0] */

#include "example.h"

/* A stabiliser would estimate this from the picture or read a gyroscope. */
static gchar *
motion_of (GstBuffer *frame)
{
  gint step = (gint) (GST_BUFFER_PTS (frame) / GST_MSECOND % 1000);

  return g_strdup_printf (
      "1 0 %d; 0 1 %d", 2 * (step % 7) - 6, 2 * (step % 5) - 4);
}

/* Set from the sink pad's probe, the matrix applies to this very frame. */
static GstPadProbeReturn
set_matrix (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  g_autofree gchar *matrix = motion_of (info->data);

  g_object_set (GST_PAD_PARENT (pad), "matrix", matrix, NULL);
  return GST_PAD_PROBE_OK;
}

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) pipeline = NULL;
  g_autofree gchar *source = NULL;

  gst_init (&argc, &argv);
  source = example_source (argv[1]);
  pipeline = example_parse (
      "%s ! oclwarp name=shake ! oclwarp name=steady inverse=true ! %s", source,
      example_sink ());
  example_probe (
      pipeline, "shake", "sink", GST_PAD_PROBE_TYPE_BUFFER, set_matrix, NULL);
  example_probe (
      pipeline, "steady", "sink", GST_PAD_PROBE_TYPE_BUFFER, set_matrix, NULL);
  return example_run (pipeline);
}
