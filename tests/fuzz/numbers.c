/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libFuzzer target: reads each input as taps, as coordinates and as a file. */

#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "maths/error.h"
#include "maths/numbers.h"

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

static gchar *
print_numbers (const GstOclNumbers *numbers)
{
  GString *text = g_string_new (NULL);
  gchar value[G_ASCII_DTOSTR_BUF_SIZE];

  for (gint i = 1; i <= gst_ocl_numbers_count (numbers); i++) {
    g_ascii_dtostr (value, sizeof value, numbers->values[i - 1]);
    g_string_append (text, value);
    if (numbers->flat || i % numbers->width)
      g_string_append_c (text, ' ');
    else
      g_string_append_c (
          text, i % (numbers->width * numbers->height) ? ';' : '|');
  }
  return g_string_free (text, FALSE);
}

static void
check_numbers (const GstOclNumbers *numbers)
{
  g_autofree gchar *text = NULL;
  g_autoptr (GstOclNumbers) again = NULL;

  g_assert (numbers->width > 0 && numbers->height > 0 && numbers->frames > 0);
  text = print_numbers (numbers);
  if (strlen (text) > GST_OCL_MAX_NUMBER_TEXT)
    return;

  again = gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_TAPS, NULL);
  g_assert (again != NULL);
  g_assert (again->width == numbers->width && again->height == numbers->height);
  g_assert (again->frames == numbers->frames && again->flat == numbers->flat);
  for (gint i = 0; i < gst_ocl_numbers_count (numbers); i++)
    g_assert (isfinite (numbers->values[i]) &&
        again->values[i] == numbers->values[i]);
}

/* Checks and frees the outcome of one reading. */
static void
check_outcome (GstOclNumbers *numbers, GError **error)
{
  if (numbers) {
    g_assert_no_error (*error);
    check_numbers (numbers);
    gst_ocl_numbers_unref (numbers);
  } else {
    g_assert_error (*error, GST_OCL_VALUE_ERROR, 0);
    g_assert (g_utf8_validate ((*error)->message, -1, NULL));
    g_assert (strlen ((*error)->message) < 1024);
    g_clear_error (error);
  }
}

/* One file serves the whole run, and has no name that a crash could leave. */
static const gchar *
save (const guint8 *data, gsize size)
{
  static FILE *file;
  static gchar path[32];

  if (!file) {
    file = tmpfile ();
    g_assert (file != NULL);
    g_snprintf (path, sizeof path, "/dev/fd/%d", fileno (file));
  }
  if (pwrite (fileno (file), data, size, 0) != (gssize) size ||
      ftruncate (fileno (file), (off_t) size) != 0)
    g_error ("cannot write %s", path);
  return path;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autofree gchar *text = g_strndup (size ? (const gchar *) data : "", size);
  GError *error = NULL;

  check_outcome (
      gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_TAPS, &error), &error);
  check_outcome (
      gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_COORDINATES, &error),
      &error);
  check_outcome (gst_ocl_numbers_load (save (data, size), &error), &error);
  return 0;
}
