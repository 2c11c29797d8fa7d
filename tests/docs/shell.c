/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "shell.h"

#include <glib/gstdio.h>

#define FORMAT_ARGUMENTS(text, format) \
  G_STMT_START \
  { \
    va_list arguments; \
\
    va_start (arguments, format); \
    (text) = g_strdup_vprintf (format, arguments); \
    va_end (arguments); \
  } \
  G_STMT_END

static gchar *scratch;

gchar *
source_path (const gchar *name)
{
  const gchar *root = g_getenv ("SOURCE_DIR");

  if (!root)
    g_error ("SOURCE_DIR is not set: run this with `meson test`");
  return g_build_filename (root, name, NULL);
}

GStrv
read_lines (const gchar *name)
{
  g_autofree gchar *path = source_path (name), *text = NULL;

  if (!g_file_get_contents (path, &text, NULL, NULL))
    g_error ("cannot read %s", path);
  return g_strsplit (text, "\n", -1);
}

GStrv
list_pages (void)
{
  g_autofree gchar *folder = source_path ("docs");
  g_autoptr (GDir) docs = g_dir_open (folder, 0, NULL);
  GPtrArray *pages = g_ptr_array_new ();
  const gchar *name;

  g_ptr_array_add (pages, g_strdup ("README.md"));
  while ((name = g_dir_read_name (docs)))
    if (g_str_has_suffix (name, ".md"))
      g_ptr_array_add (pages, g_build_filename ("docs", name, NULL));
  g_ptr_array_add (pages, NULL);
  return (GStrv) g_ptr_array_free (pages, FALSE);
}

void
enter_scratch (void)
{
  scratch = g_dir_make_tmp ("gst-ocl-docs-XXXXXX", NULL);
  fail_unless (scratch && g_chdir (scratch) == 0);
  g_unsetenv ("DISPLAY");
  g_unsetenv ("WAYLAND_DISPLAY");
  g_free (shell ("for name in coffee.jpg text.jpg barrel.jpg psf.csv; do "
                 "cp \"$SOURCE_DIR/docs/pictures/$name\" .; done"));
}

void
leave_scratch (void)
{
  g_autoptr (GDir) files = g_dir_open (scratch, 0, NULL);
  const gchar *name;

  while ((name = g_dir_read_name (files)))
    g_unlink (name);
  fail_unless (g_chdir ("..") == 0 && g_rmdir (scratch) == 0);
  g_clear_pointer (&scratch, g_free);
}

gchar *
try_shell (const gchar *command, gboolean *succeeded)
{
  g_autofree gchar *script = g_strconcat ("exec 2>&1; ", command, NULL);
  const gchar *argv[] = { "timeout", "150", "sh", "-c", script, NULL };
  gchar *output;
  gint status;

  fail_unless (g_spawn_sync (NULL, (gchar **) argv, NULL, G_SPAWN_SEARCH_PATH,
      NULL, NULL, &output, NULL, &status, NULL));
  *succeeded = status == 0;
  return output;
}

gchar *
shell (const gchar *format, ...)
{
  g_autofree gchar *command = NULL;
  gboolean succeeded;
  gchar *output;

  FORMAT_ARGUMENTS (command, format);
  output = try_shell (command, &succeeded);
  fail_unless (succeeded, "%s\nfailed:\n%.2000s", command, output);
  return output;
}

GBytes *
read_bytes (const gchar *path)
{
  gchar *data;
  gsize size;

  fail_unless (g_file_get_contents (path, &data, &size, NULL), "no %s", path);
  return g_bytes_new_take (data, size);
}

GBytes *
render (const gchar *format, ...)
{
  g_autofree gchar *pipeline = NULL;

  FORMAT_ARGUMENTS (pipeline, format);
  g_free (shell ("gst-launch-1.0 -f %s ! filesink location=raw", pipeline));
  return read_bytes ("raw");
}
