/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shows a video, a still, a camera or a test pattern before and after the
 * three elements: in a window, or with no display in demo.png.
 *
 *   demo [FILE|camera] */

#include "example.h"

#include <gst/base/base.h>
#include <gst/video/video.h>

#include <locale.h>

#define PICTURE "demo.png"
/* When there is no window to close, the demo stops by itself. */
static constexpr gint FRAMES_WITHOUT_WINDOW = 100;

#define HALF "video/x-raw,width=640,pixel-aspect-ratio=1/1"
#define BEFORE_AND_AFTER \
  "tee name=both " \
  "both. ! queue ! videoscale ! " HALF " ! pair.sink_0 " \
  "both. ! queue ! oclsepconv sigma=1 ! oclconvolve kernel=emboss " \
  "! oclwarp name=warp angle=7 fit=contain background=0xff336699 " \
  "! " HALF " ! pair.sink_1 " \
  "compositor name=pair background=black sink_1::xpos=640 " \
  "start-time-selection=first ! videoconvert"

typedef struct {
  guint frames, limit;
  gint64 first, last;
} Rate;

static GstPadProbeReturn
count_frame (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstElement *warp = GST_PAD_PARENT (pad);
  Rate *rate = data;

  if (rate->frames == rate->limit) {
    /* Straight to the application, without waiting for the source to end. */
    gst_element_post_message (warp,
        gst_message_new_application (
            GST_OBJECT (warp), gst_structure_new_empty ("stop")));
    return GST_PAD_PROBE_DROP;
  }
  rate->last = g_get_monotonic_time ();
  if (rate->frames++ == 0) {
    g_autofree gchar *device = NULL;

    rate->first = rate->last;
    g_object_get (warp, "device-name", &device, NULL);
    g_print ("Device: %s\n", device);
  }
  return GST_PAD_PROBE_OK;
}

static gboolean
is_still (const gchar *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, &error);
  g_autoptr (GstCaps) type = NULL;

  example_check (error);
  if (g_mapped_file_get_length (file) > 0)
    type = gst_type_find_helper_for_data (NULL,
        (const guint8 *) g_mapped_file_get_contents (file),
        g_mapped_file_get_length (file), NULL);
  return type &&
      g_str_has_prefix (
          gst_structure_get_name (gst_caps_get_structure (type, 0)), "image/");
}

static gchar *
describe_source (const gchar *input)
{
  g_autofree gchar *uri = NULL;

  if (!input)
    return g_strdup ("videotestsrc horizontal-speed=2 "
                     "! video/x-raw,format=NV12,width=1280,height=720");
  if (g_str_equal (input, "camera"))
    return g_strdup ("v4l2src ! decodebin ! videoconvert");

  /* Without (ANY), decodebin rules out libav's video decoders. */
  uri = gst_filename_to_uri (input, NULL);
  return g_strdup_printf ("uridecodebin uri=\"%s\" caps=video/x-raw(ANY) "
                          "expose-all-streams=false ! videoconvert "
                          "! videoflip video-direction=auto%s",
      uri, is_still (input) ? " ! imagefreeze" : "");
}

static void
save_picture (GstElement *sink)
{
  g_autoptr (GstCaps) png = gst_caps_new_empty_simple ("image/png");
  g_autoptr (GstSample) frame = NULL, picture = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree gpointer bytes = NULL;
  gsize size;

  g_object_get (sink, "last-sample", &frame, NULL);
  picture = gst_video_convert_sample (frame, png, GST_CLOCK_TIME_NONE, &error);
  example_check (error);
  gst_buffer_extract_dup (
      gst_sample_get_buffer (picture), 0, G_MAXSIZE, &bytes, &size);
  g_file_set_contents (PICTURE, bytes, size, &error);
  example_check (error);
  g_print ("Before and after: " PICTURE "\n");
}

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) pipeline = NULL, sink = NULL;
  g_autofree gchar *source = NULL;
  gboolean has_window = example_has_display (), ok;
  Rate rate = { .limit = has_window ? G_MAXUINT : FRAMES_WITHOUT_WINDOW };

  setlocale (LC_ALL, "");
  gst_init (&argc, &argv);
  source = describe_source (argv[1]);
  pipeline = example_parse ("%s ! " BEFORE_AND_AFTER " ! %s name=sink", source,
      has_window ? "autovideosink" : "fakesink");
  sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  example_probe (
      pipeline, "warp", "src", GST_PAD_PROBE_TYPE_BUFFER, count_frame, &rate);

  if (has_window)
    g_print ("Close the window or press Ctrl+C to stop.\n");
  ok = example_play (pipeline);
  if (ok && rate.frames > 0 && !has_window)
    save_picture (sink);
  gst_element_set_state (pipeline, GST_STATE_NULL);

  if (rate.frames > 1)
    g_print ("%u frames at %.1f frames a second (%s)\n", rate.frames,
        (rate.frames - 1) * 1e6 / (gdouble) (rate.last - rate.first),
        has_window ? "paced by the video" : "with decoding and compositing");
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
