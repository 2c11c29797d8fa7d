/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Doing what a reader does: opening pages and typing commands. */

#pragma once

#include <gst/check/gstcheck.h>

/* Meson sets SOURCE_DIR and BUILD_DIR, which commands may use too. */
gchar *source_path (const gchar *name);
GStrv read_lines (const gchar *name);
/* The names of README.md and the pages in docs/. */
GStrv list_pages (void);

/* A fixture: a folder to work in, with the recipes' inputs and no display. */
void enter_scratch (void);
void leave_scratch (void);

/* Both return all that the command printed. The first must succeed. */
gchar *shell (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
gchar *try_shell (const gchar *command, gboolean *succeeded);

GBytes *read_bytes (const gchar *path);
/* The bytes that a pipeline's text gives. */
GBytes *render (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
