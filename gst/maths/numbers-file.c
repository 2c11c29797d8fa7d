/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads files. Tables are rewritten in place as the text a user would type. */

#include <errno.h>
#include <stdio.h>

#include <glib/gstdio.h>

#include "numbers-private.h"

/* Where several stand between two values, the first of these counts. */
#define DELIMITERS ";|:&,\t "

/* Returns the delimiters that stand between two values on some line. */
static GString *
find_delimiters (const gchar *text)
{
  GString *found = g_string_new (NULL);

  for (const gchar *p = text; *p; p++) {
    gsize gap = ends_number (*p) ? strspn (p + 1, DELIMITERS "\"") : 0;
    const gchar *d = DELIMITERS;

    if (gap == 0 || !starts_number (p[1 + gap]))
      continue;
    while (*d && !memchr (p + 1, *d, gap))
      d++;
    if (!strchr (found->str, *d))
      g_string_append_c (found, *d);
  }
  return found;
}

static gboolean
has_several_lines (const gchar *text)
{
  const gchar *end = strchr (skip_any (text, SPACES), '\n');

  return end && *skip_any (end, SPACES);
}

/* Returns 0 for text that needs no splitting into cells. */
static gchar
choose_delimiter (const gchar *text, const gchar *found)
{
  /* On one line, or with other delimiters, "|" separates frames. */
  if (g_str_equal (found, "|") && has_several_lines (text))
    return '|';
  /* A single column may still have empty cells beside it. */
  for (const gchar *d = ";\t,:&"; *d; d++) {
    if (strchr (*found ? found : text, *d))
      return *d;
  }
  return 0;
}

/* Blanks Excel's "sep=;" line, and returns its delimiter or 0. */
static gchar
take_sep_line (gchar *text)
{
  const gchar *p = skip_any (text, SPACES "\"");
  gchar delimiter;

  if (g_ascii_strncasecmp (p, "sep=", 4) || !is_one_of (p[4], ";|:&,\t"))
    return 0;
  delimiter = p[4];
  for (const gchar *end = skip_any (p + 4, DELIMITERS "\""); text < end;
      text++) {
    if (*text != '\n')
      *text = ' ';
  }
  return delimiter;
}

/* Skipping a line with words in it could drop a row that has a typing error. */
static gboolean
check_no_header (const gchar *text, GError **error)
{
  const gchar *word = skip_any (text, DELIMITERS "\"\n");
  const gchar *end = word + strcspn (word, WORD_ENDS "\"");

  if (*end == '(' || !g_unichar_isalpha (g_utf8_get_char (word)))
    return TRUE;
  return gst_ocl_text_refuse_word (text, word, end, error,
      "is not a number; remove any title, header row or row labels, or start "
      "such a line with \"# \"");
}

/* Like 0,25 or 1,000 or 1 000, which would be read as two values. */
static gboolean
is_split_number (const gchar *start, const gchar *end)
{
  const gchar *gap = skip_any (start + is_one_of (*start, "+-"), DIGITS);

  return memchr (start, ',', end - start) ||
      (end - gap >= 4 && *gap == ' ' && strspn (gap + 1, DIGITS) == 3);
}

/* Like 1 1/2, from a spreadsheet's format for fractions. */
static gboolean
is_mixed_fraction (const gchar *start)
{
  const gchar *gap = skip_any (start + is_one_of (*start, "+-"), DIGITS);
  const gchar *numerator = skip_any (gap, " ");

  return numerator > gap && g_ascii_isdigit (*numerator) &&
      *skip_any (numerator, DIGITS) == '/';
}

/* Blanks the quotes of the cell at @p, and returns where the cell ends. */
static gchar *
unquote_cell (gchar *p, gchar delimiter)
{
  const gchar ends[] = { '\n', delimiter, '\0' };

  p += strspn (p, " ");
  if (*p == '"') {
    gchar *close = p + 1 + strcspn (p + 1, "\"\n");

    if (*close == '"') {
      *p = *close = ' ';
      p = close;
    }
  }
  return p + strcspn (p, ends);
}

/* Empty cells may surround the table, but must not shift a value sideways. */
static gboolean
rewrite_cells (gchar *text, gchar delimiter, GError **error)
{
  gint column = 0, first_column = -1, next_column = -1;
  gchar *cell = text;

  while (*cell) {
    gchar *end = unquote_cell (cell, delimiter);
    const gchar *start = skip_any (cell, " ");

    if (start < end) {
      if (first_column < 0)
        first_column = next_column = column;
      if (column != next_column)
        return gst_ocl_text_refuse (text, start, error,
            "%s; fill in every cell, and remove any header row or index column",
            column > next_column
                ? "there is an empty cell before this value"
                : "the first row has an empty cell above this value");
      if (is_split_number (start, end))
        return gst_ocl_text_refuse_word (text, start, end, error,
            "has a decimal comma or a thousands separator; save numbers like "
            "0.25 or 1000");
      if (is_mixed_fraction (start))
        return gst_ocl_text_refuse_word (text, start, end, error,
            "is a whole number and a fraction; save numbers like 1.5 or 3/2");
      /* Commas between values stay, as they may yet be decimal commas. */
      if (delimiter == ',' && column > first_column)
        cell[-1] = ',';
      next_column++;
    }

    column++;
    if (*end == delimiter) {
      *end = ' ';
    } else {
      column = 0;
      next_column = first_column;
    }
    cell = *end ? end + 1 : end;
  }
  return TRUE;
}

static gboolean
counts_up (const gdouble *values, gint count, gsize stride)
{
  for (gint i = 1; i < count; i++) {
    if (values[i * stride] != values[0] + i)
      return FALSE;
  }
  return count >= 3;
}

/* How many values are written with neither a point nor an exponent. */
static gint
count_integers (const gchar *text)
{
  gint count = 0;

  for (const gchar *p = skip_any (text, WORD_ENDS); *p;) {
    gsize length = strcspn (p, WORD_ENDS);

    count += strspn (p, DIGITS "+-") == length;
    p = skip_any (p + length, WORD_ENDS);
  }
  return count;
}

/* Real taps can count up too, so labels are only suspected where they leave a
 * square, a single line or nothing but floats, which do not carry on the count.
 */
static gboolean
looks_like_labels (
    const gchar *text, const GstOclNumbers *table, gint count, gint stride)
{
  gint other_lines = table->width * table->height / count - 1;

  return (other_lines == count || other_lines == 1 ||
             count_integers (text) == count) &&
      counts_up (table->values, count, stride) &&
      !counts_up (table->values, gst_ocl_numbers_count (table), 1);
}

/* pandas numbers the rows and columns unless told not to. */
static gboolean
check_no_index (const gchar *text, const GstOclNumbers *table, GError **error)
{
  const gchar *first = skip_any (text, SPACES), *what = NULL;

  if (!is_one_of (first[0], "01") || !is_one_of (first[1], BLANKS ","))
    return TRUE;
  if (*first == '0' && looks_like_labels (text, table, table->width, 1))
    what = "row counts up like a header";
  else if (looks_like_labels (text, table, table->height, table->width))
    what = "column counts up like an index";

  return !what ||
      gst_ocl_text_refuse (text, first, error,
          "the first %s; remove it, or write its first value as %c.0 to keep "
          "it",
          what, *first);
}

/* A line of just "" is how CSV tells a missing value from a blank line. */
static gboolean
check_no_lone_empty_cell (const gchar *text, GError **error)
{
  for (const gchar *p = text; *p;
      p = skip_any (p + strcspn (p, "\n"), SPACES)) {
    if (!strncmp (p, "\"\"", 2) && (p[2] == '\n' || p[2] == '\0'))
      return gst_ocl_text_refuse (text, p, error, "this cell is empty");
  }
  return TRUE;
}

/* In a file "1 2; 3 4" is one row, though its writer most likely meant two.
 * Only a square is safe, since one flat row of 9 is also read as a square. */
static gboolean
check_square (const GstOclNumbers *numbers, GError **error)
{
  return (numbers->width == numbers->height && numbers->width >= 3) ||
      gst_ocl_refuse (error,
          "in a file \";\" separates values, but here commas or blanks do too; "
          "write one row on each line, with no decimal comma or thousands "
          "separator");
}

/* Octave's save describes its variables in comments. A range or a diagonal or
 * sparse matrix is not stored value by value, and two would run together. */
static gboolean
check_octave_header (const gchar *raw, GError **error)
{
  const gchar *name = strstr (raw, "# name: ");
  const gchar *type = name ? strstr (name, "\n# type: ") : NULL;

  if (!type || type != strchr (name, '\n'))
    return TRUE;
  if (strstr (type, "\n# name: ") ||
      g_regex_match_simple (
          "\\A\n.*(range|diagonal|permutation|sparse)", type, G_REGEX_RAW, 0))
    return gst_ocl_refuse (error,
        "Octave saved several variables, or a range or a diagonal or sparse "
        "matrix; save one matrix with save -ascii or csvwrite");
  return TRUE;
}

static GstOclNumbers *
parse_file_text (gchar *text, GError **error)
{
  gchar delimiter = take_sep_line (text);
  g_autoptr (GString) found = find_delimiters (text);
  g_autoptr (GstOclNumbers) numbers = NULL;
  gboolean typed_rows = !delimiter && strchr (found->str, ';') &&
      strpbrk (found->str, BLANKS ",");

  if (!check_no_header (text, error) || !check_no_lone_empty_cell (text, error))
    return NULL;
  if (strpbrk (text, OPENERS))
    return gst_ocl_text_parse (text, GST_OCL_NUMBERS_TAPS, error);

  if (!delimiter && !typed_rows)
    delimiter = choose_delimiter (text, found->str);
  if (!delimiter)
    g_strdelimit (text, "\"", ' ');
  else if (!rewrite_cells (text, delimiter, error))
    return NULL;

  numbers = gst_ocl_text_parse (text, GST_OCL_NUMBERS_TAPS, error);
  if (!numbers || !check_no_index (text, numbers, error) ||
      (typed_rows && !check_square (numbers, error)))
    return NULL;
  return g_steal_pointer (&numbers);
}

static gboolean
read_file (const gchar *path, GString *bytes, GError **error)
{
  gchar chunk[4096];
  GStatBuf info;
  FILE *file;
  gint failure;

  if (g_stat (path, &info) != 0)
    return gst_ocl_refuse (error, "%s", g_strerror (errno));
  /* A pipe or a device could block, or never end. */
  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR))
    return gst_ocl_refuse (
        error, "not a regular file, but a directory, a pipe or a device");
  if (!gst_ocl_text_check_size (info.st_size, error))
    return FALSE;

  file = g_fopen (path, "rb");
  if (!file)
    return gst_ocl_refuse (error, "%s", g_strerror (errno));
  /* The file may hold more than its size said. */
  while (
      bytes->len <= GST_OCL_MAX_NUMBER_TEXT && !feof (file) && !ferror (file))
    g_string_append_len (
        bytes, chunk, (gssize) fread (chunk, 1, sizeof chunk, file));
  failure = ferror (file) ? errno : 0;
  fclose (file);
  return !failure || gst_ocl_refuse (error, "%s", g_strerror (failure));
}

GstOclNumbers *
gst_ocl_numbers_load (const gchar *path, GError **error)
{
  g_autoptr (GString) bytes = NULL;
  g_autofree gchar *text = NULL, *name = NULL;
  GstOclNumbers *numbers = NULL;

  g_return_val_if_fail (path != NULL, NULL);

  bytes = g_string_new (NULL);
  if (read_file (path, bytes, error) && check_octave_header (bytes->str, error))
    text = gst_ocl_text_clean (bytes->str, bytes->len, error);
  if (text)
    numbers = parse_file_text (text, error);
  if (!numbers) {
    name = g_filename_display_name (path);
    g_prefix_error (error, "%s: ", name);
  }
  return numbers;
}
