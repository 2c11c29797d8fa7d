/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Blurs whatever a detector marks as a face. The detector here marks a box
 * that moves; a real one attaches the same meta.
 *
 *   privacy [/dev/video0] */

#include "example.h"

#include <gst/video/video.h>

static GstPadProbeReturn
detect (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstBuffer *frame = gst_buffer_make_writable (info->data);
  guint *count = data;

  gst_buffer_add_video_region_of_interest_meta (
      frame, "face", 40 + 4 * ((*count)++ % 100), 100, 120, 160);
  info->data = frame;
  return GST_PAD_PROBE_OK;
}

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) pipeline = NULL;
  g_autofree gchar *source = NULL;
  guint count = 0;

  gst_init (&argc, &argv);
  source = example_source (argv[1]);
  /* oclwarp mirrors the boxes with the picture. videoflip would not. */
  pipeline = example_parse ("%s ! identity name=detector ! oclwarp scale-x=-1 "
                            "! oclsepconv sigma=20 roi-type=face ! %s",
      source, example_sink ());
  example_probe (
      pipeline, "detector", "src", GST_PAD_PROBE_TYPE_BUFFER, detect, &count);
  return example_run (pipeline);
}
