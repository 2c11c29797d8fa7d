/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How one number is spelled, and which commas may be part of one. */

#include <math.h>

#include "numbers-private.h"

static const gchar *
skip_sign (const gchar *p)
{
  return p + is_one_of (*p, "+-");
}

static const gchar *
skip_exponent (const gchar *p)
{
  if (is_one_of (*p, "eE") && g_ascii_isdigit (*skip_sign (p + 1)))
    return skip_any (skip_sign (p + 1), DIGITS);
  return p;
}

/* Returns the end of the decimal number at @start, or NULL. */
static const gchar *
read_decimal (const gchar *start, gdouble *value)
{
  const gchar *p = skip_sign (start);

  if (!g_ascii_isdigit (p[*p == '.']))
    return NULL;
  p = skip_any (p, DIGITS);
  if (*p == '.')
    p = skip_any (p + 1, DIGITS);
  p = skip_exponent (p);
  *value = g_ascii_strtod (start, NULL);
  return p + (*p == 'f'); /* as in C's 0.5f */
}

static const gchar *
why_not_a_number (const gchar *word)
{
  const gchar *p = skip_sign (word);

  if (!strncmp (p, "...", 3) || g_utf8_get_char (p) == 0x2026)
    return "stands for values that were left out; print them all, as numpy's "
           "tolist() or savetxt() does";
  if (!g_ascii_strncasecmp (p, "nan", 3) || !g_ascii_strncasecmp (p, "inf", 3))
    return "is not a finite number";
  if (!g_ascii_strncasecmp (p, "0x", 2))
    return "is hexadecimal; write it in decimal";
  if (is_one_of (*word, "*/"))
    return "is arithmetic; write each value as a number or a fraction like "
           "1/16";
  return "is not a number";
}

/* Reads the number or fraction at @cursor, and moves past it. */
gboolean
gst_ocl_text_read_value (
    const gchar *text, const gchar **cursor, gdouble *value, GError **error)
{
  const gchar *start = *cursor, *end = read_decimal (start, value);
  gdouble divisor = 1;

  if (end && *skip_any (end, " ") == '/')
    end = read_decimal (skip_any (skip_any (end, " ") + 1, " "), &divisor);
  if (!end || (*end && !is_one_of (*end, WORD_ENDS))) {
    end = end ? end : start;
    return gst_ocl_text_refuse_word (text, start,
        end + strcspn (end, WORD_ENDS), error, why_not_a_number (start));
  }
  if (divisor == 0)
    return gst_ocl_text_refuse_word (
        text, start, end, error, "divides by zero");

  *value /= divisor;
  if (!isfinite (*value) || !isfinite (divisor))
    return gst_ocl_text_refuse_word (text, start, end, error, "is too large");
  *cursor = end;
  return TRUE;
}

/* Values joined by commas with no blank, and the nearest marks around them. */
typedef struct {
  const gchar *start, *end;
  gchar before, after;
} Run;

static gboolean
next_run (Run *run)
{
  const gchar *p = run->end;

  if (p != run->start)
    run->before = p[-1];
  for (; is_one_of (*p, WORD_ENDS QUOTES); p++) {
    if (!is_one_of (*p, BLANKS))
      run->before = *p;
  }

  run->start = p;
  p += strcspn (p, WORD_ENDS QUOTES);
  while (p[0] == ',' && starts_number (p[1]))
    p += 1 + strcspn (p + 1, WORD_ENDS QUOTES);
  run->end = p;
  run->after = *skip_any (p, BLANKS);
  return run->start != run->end;
}

/* Like 0,25 or -1,5e-3. */
static gboolean
reads_as_decimal (const Run *run, const gchar *comma)
{
  return skip_any (skip_sign (run->start), DIGITS) == comma &&
      g_ascii_isdigit (comma[1]) &&
      skip_exponent (skip_any (comma + 1, DIGITS)) == run->end;
}

/* Like 0,05 or 1,000,000: nobody pads only the later values of a list. */
static gboolean
has_inner_zeros (const Run *run, const gchar *comma)
{
  const gchar *first = skip_sign (run->start);

  return skip_any (first, DIGITS) == comma && comma[1] == '0' &&
      g_ascii_isdigit (comma[2]) &&
      comma - first != skip_any (comma + 1, DIGITS) - (comma + 1);
}

/* [1,2] is how programs print a list, and 1,1 and -1,1 are everyday taps. */
static gboolean
is_usual_pair (const Run *run)
{
  const gchar *first = skip_sign (run->start);

  return (is_one_of (run->before, OPENERS) &&
             is_one_of (run->after, CLOSERS)) ||
      (run->end - first == 3 && !strncmp (first, "1,1", 3));
}

static gboolean
refuse_comma (const gchar *text, const Run *run, GError **error)
{
  return gst_ocl_text_refuse_word (text, run->start, run->end, error,
      "looks like a decimal comma or a thousands separator; write one number "
      "like 0.25 or 1000, or put a space after a comma between two");
}

/* Refuses text in which a comma may be part of a number. */
gboolean
gst_ocl_text_check_commas (
    const gchar *text, GstOclNumbersKind kind, GError **error)
{
  gboolean commas_separate = kind == GST_OCL_NUMBERS_COORDINATES;
  Run run = { .start = text, .end = text }, doubtful = {};

  while (next_run (&run)) {
    const gchar *comma = memchr (run.start, ',', run.end - run.start);

    if (!comma)
      continue;
    if (has_inner_zeros (&run, comma))
      return refuse_comma (text, &run, error);

    if (!reads_as_decimal (&run, comma))
      commas_separate = TRUE;
    else if (ends_number (run.before) || starts_number (run.after))
      return refuse_comma (text, &run, error); /* blanks separate this row */
    else if (!doubtful.start && !is_usual_pair (&run))
      doubtful = run;
  }
  return commas_separate || !doubtful.start ||
      refuse_comma (text, &doubtful, error);
}
