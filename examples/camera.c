/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A live camera whose filter changes at a key, pressed in the window or typed
 * in the terminal before Enter.
 *
 *   camera [/dev/video0] */

#include "example.h"

#include <glib-unix.h>
#include <gst/video/navigation.h>

#include <unistd.h>

static const struct {
  gchar key;
  const gchar *element, *property, *value;
} actions[] = {
  { 'b', "blur", "sigma", "8" },
  { 'B', "blur", "sigma", "0" },
  { 's', "filter", "kernel", "sharpen" },
  { 'e', "filter", "kernel", "emboss" },
  { 'n', "filter", "kernel", "" },
  { 'r', "warp", "angle", "15" },
  { 'R', "warp", "angle", "0" },
  { 'm', "warp", "scale-x", "-1" },
  { 'M', "warp", "scale-x", "1" },
};

/* Properties may be set from any thread, and apply from the next frame. */
static void
press (GstBin *pipeline, gchar key)
{
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++) {
    g_autoptr (GstElement) element = NULL;

    if (actions[i].key != key)
      continue;
    element = gst_bin_get_by_name (pipeline, actions[i].element);
    gst_util_set_object_arg (
        G_OBJECT (element), actions[i].property, actions[i].value);
    g_print ("Now %s=%s\n", actions[i].property, actions[i].value);
  }
}

static gboolean
on_terminal (gint fd, GIOCondition condition, gpointer pipeline)
{
  gchar key;

  if (read (fd, &key, 1) != 1)
    return G_SOURCE_REMOVE;
  press (pipeline, key);
  return G_SOURCE_CONTINUE;
}

static GstPadProbeReturn
on_window (GstPad *pad, GstPadProbeInfo *info, gpointer pipeline)
{
  GstEvent *event = GST_PAD_PROBE_INFO_EVENT (info);
  const gchar *key;

  if (gst_navigation_event_get_type (event) == GST_NAVIGATION_EVENT_KEY_PRESS &&
      gst_navigation_event_parse_key_event (event, &key) && key[0] && !key[1])
    press (pipeline, key[0]);
  return GST_PAD_PROBE_OK;
}

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) pipeline = NULL;
  g_autofree gchar *source = NULL;

  gst_init (&argc, &argv);
  source = example_source (argv[1]);
  pipeline =
      example_parse ("%s ! oclsepconv name=blur ! oclconvolve name=filter "
                     "! oclwarp name=warp fit=cover ! %s",
          source, example_sink ());

  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    g_print (
        "%c: %s=%s\n", actions[i].key, actions[i].property, actions[i].value);
  g_unix_fd_add (STDIN_FILENO, G_IO_IN | G_IO_HUP, on_terminal, pipeline);
  example_probe (pipeline, "warp", "src", GST_PAD_PROBE_TYPE_EVENT_UPSTREAM,
      on_window, pipeline);
  return example_run (pipeline);
}
