/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "example.h"

#include <glib-unix.h>

typedef struct {
  GstElement *pipeline;
  gboolean is_over, has_failed;
} Run;

void
example_check (const GError *error)
{
  if (error) {
    g_printerr ("%s\n", error->message);
    exit (EXIT_FAILURE);
  }
}

gboolean
example_has_display (void)
{
  const gchar *x11 = g_getenv ("DISPLAY");
  const gchar *wayland = g_getenv ("WAYLAND_DISPLAY");

  return (x11 && *x11) || (wayland && *wayland);
}

const gchar *
example_sink (void)
{
  const gchar *given = g_getenv ("EXAMPLE_SINK");

  if (given)
    return given;
  return example_has_display () ? "videoconvert ! autovideosink" : "fakesink";
}

gchar *
example_source (const gchar *path)
{
  if (path)
    return g_strdup_printf (
        "v4l2src device=\"%s\" ! decodebin ! videoconvert", path);
  return g_strdup_printf ("videotestsrc is-live=true num-buffers=%d "
                          "! video/x-raw,format=NV12,width=640,height=360",
      example_has_display () ? -1 : 60);
}

GstElement *
example_parse (const gchar *format, ...)
{
  g_autoptr (GError) error = NULL;
  g_autofree gchar *description = NULL;
  GstElement *pipeline;
  va_list arguments;

  va_start (arguments, format);
  description = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  pipeline = gst_parse_launch (description, &error);
  example_check (error);
  return gst_object_ref_sink (pipeline);
}

void
example_probe (GstElement *pipeline, const gchar *name, const gchar *pad_name,
    GstPadProbeType type, GstPadProbeCallback probe, gpointer data)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);

  gst_pad_add_probe (pad, type, probe, data, NULL);
}

/* Video sinks have no other way to say so. */
static gboolean
is_closed_window (GstMessage *message, const GError *error)
{
  return GST_IS_ELEMENT (message->src) &&
      GST_OBJECT_FLAG_IS_SET (message->src, GST_ELEMENT_FLAG_SINK) &&
      g_error_matches (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND);
}

static gboolean
on_message (GstBus *bus, GstMessage *message, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autofree gchar *details = NULL;
  Run *run = data;

  if (run->is_over)
    return G_SOURCE_CONTINUE;
  switch (GST_MESSAGE_TYPE (message)) {
    case GST_MESSAGE_ERROR:
      gst_message_parse_error (message, &error, &details);
      run->has_failed = !is_closed_window (message, error);
      run->is_over = TRUE;
      break;
    case GST_MESSAGE_WARNING:
      gst_message_parse_warning (message, &error, NULL);
      break;
    case GST_MESSAGE_INFO:
      gst_message_parse_info (message, &error, NULL);
      break;
    case GST_MESSAGE_LATENCY:
      gst_bin_recalculate_latency (GST_BIN (run->pipeline));
      break;
    case GST_MESSAGE_EOS:
    case GST_MESSAGE_APPLICATION:
      run->is_over = TRUE;
      break;
    default:
      break;
  }
  if (error)
    g_printerr ("%s: %s\n", GST_MESSAGE_SRC_NAME (message), error->message);
  /* Only the details say which plugin. */
  if (details &&
      g_error_matches (error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN))
    g_printerr ("%s\n", details);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_interrupt (gpointer run)
{
  ((Run *) run)->is_over = TRUE;
  return G_SOURCE_CONTINUE;
}

gboolean
example_play (GstElement *pipeline)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  Run run = { .pipeline = pipeline };
  guint interrupt = g_unix_signal_add (SIGINT, on_interrupt, &run);

  gst_bus_add_watch (bus, on_message, &run);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  while (!run.is_over)
    g_main_context_iteration (NULL, TRUE);
  gst_bus_remove_watch (bus);
  g_source_remove (interrupt);
  return !run.has_failed;
}

int
example_run (GstElement *pipeline)
{
  gboolean ok = example_play (pipeline);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
