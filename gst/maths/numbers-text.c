/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Brings pasted text to one spelling, and names places in it. */

#include "numbers-private.h"

static constexpr gint MAX_QUOTED_CHARS = 32;

gboolean
gst_ocl_text_refuse (const gchar *text, const gchar *at, GError **error,
    const gchar *format, ...)
{
  g_autofree gchar *cause = NULL;
  gint line = 1, column = 1;
  va_list args;

  va_start (args, format);
  cause = g_strdup_vprintf (format, args);
  va_end (args);

  for (const gchar *p = text; p < at; p = g_utf8_next_char (p)) {
    line += *p == '\n';
    column = *p == '\n' ? 1 : column + 1;
  }
  return gst_ocl_refuse (error, "line %d, column %d: %s", line, column, cause);
}

gboolean
gst_ocl_text_refuse_word (const gchar *text, const gchar *at, const gchar *end,
    GError **error, const gchar *cause)
{
  g_autoptr (GString) word = g_string_new (NULL);
  const gchar *p = at;

  while (end > at && end[-1] == ' ')
    end--;
  for (gint n = 0; p < end && n < MAX_QUOTED_CHARS; n++) {
    gunichar c = g_utf8_get_char (p);

    if (g_unichar_isprint (c))
      g_string_append_unichar (word, c);
    else
      g_string_append_printf (word, "<U+%04X>", c);
    p = g_utf8_next_char (p);
  }
  return gst_ocl_text_refuse (
      text, at, error, "\"%s%s\" %s", word->str, p < end ? "..." : "", cause);
}

gboolean
gst_ocl_text_check_size (guint64 size, GError **error)
{
  if (size <= GST_OCL_MAX_NUMBER_TEXT)
    return TRUE;
  return gst_ocl_refuse (error,
      "%" G_GUINT64_FORMAT
      " bytes of text are over the limit of %d MiB (%d bytes)",
      size, GST_OCL_MAX_NUMBER_TEXT >> 20, GST_OCL_MAX_NUMBER_TEXT);
}

/* Undoes what word processors and web pages do to numbers. */
static gunichar
plain_char (gunichar c)
{
  if (c == '\r' || c == 0x2028 || c == 0x2029)
    return '\n';
  if (c < 0x80)
    return c;
  if (c == 0x2212 || c == 0x2013) /* minus sign, en dash */
    return '-';
  if (c == 0x2044) /* fraction slash */
    return '/';
  if ((c >= 0x2018 && c <= 0x201f) || c == 0xab || c == 0xbb)
    return '"';
  /* Format characters, such as the byte order mark, are invisible. */
  if (g_unichar_isspace (c) || g_unichar_type (c) == G_UNICODE_FORMAT)
    return ' ';
  return c;
}

/* A spreadsheet's #N/A, #DIV/0! or ### must not hide the rest of its row. */
static gboolean
starts_comment (const gchar *hash, gboolean starts_line)
{
  if (!starts_line)
    return is_one_of (hash[-1], BLANKS) && hash[1] == ' ';
  if (g_ascii_isupper (hash[1]))
    return !g_ascii_isupper (hash[2]) && hash[2] != '/';
  return hash[1] != '#' || !is_one_of (*skip_any (hash, "#"), ",;\t");
}

/* Returns UTF-8 with no comments, and with ASCII line ends, blanks, signs and
 * quotes. @raw has a terminator after its @size bytes. */
gchar *
gst_ocl_text_clean (const gchar *raw, gsize size, GError **error)
{
  gboolean starts_line = TRUE, in_comment = FALSE, valid;
  const gchar *end;
  GString *text;

  if (!gst_ocl_text_check_size (size, error))
    return NULL;

  valid = g_utf8_validate_len (raw, size, &end);
  text = g_string_sized_new (size);
  for (const gchar *p = raw; p < end; p = g_utf8_next_char (p)) {
    gunichar c = plain_char (g_utf8_get_char (p));

    if (c == '#' && !in_comment)
      in_comment = starts_comment (p, starts_line);
    in_comment = in_comment && c != '\n';
    starts_line = c == '\n' || (starts_line && (c == ' ' || c == '\t'));
    if (!in_comment && !(p[0] == '\r' && p[1] == '\n'))
      g_string_append_unichar (text, c);
  }

  if (!valid)
    gst_ocl_text_refuse (text->str, text->str + text->len, error,
        "%s; the encoding must be UTF-8, not UTF-16, a code page or a binary "
        "format",
        *end ? "this is not UTF-8 text" : "there is a NUL byte");
  return g_string_free (text, !valid);
}
