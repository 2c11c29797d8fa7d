/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The chores that every example has. Nothing here is about OpenCL. */

#pragma once

#include <gst/gst.h>

#include <stdlib.h>

/* Exits with the message if there is an error. */
void example_check (const GError *error);
gboolean example_has_display (void);
/* What EXAMPLE_SINK describes, else a window, else a sink that drops frames. */
const gchar *example_sink (void);
/* The camera at `path`, or for NULL a test source that ends after 2 s when
 * there is no window. */
gchar *example_source (const gchar *path);

GstElement *example_parse (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
/* Adds a probe to a pad of the element called `name`. */
void example_probe (GstElement *pipeline, const gchar *name,
    const gchar *pad_name, GstPadProbeType type, GstPadProbeCallback probe,
    gpointer data);
/* Runs the main context until the stream ends, the window closes, Ctrl+C is
 * pressed or an application message comes. Returns FALSE after an error. The
 * caller stops the pipeline. */
gboolean example_play (GstElement *pipeline);
/* Plays and stops the pipeline, and returns the exit status. */
int example_run (GstElement *pipeline);
