/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the parts of the number reader share. All but gst_ocl_text_clean() work
 * on clean text, and edit it only in ways that keep its lines and columns. */

#pragma once

#include <string.h>

#include "error.h"
#include "numbers.h"

G_BEGIN_DECLS

#define BLANKS " \t"
#define SPACES BLANKS "\n"
#define DIGITS "0123456789"
#define QUOTES "\"'`"
#define OPENERS "[(<{"
#define CLOSERS "])>}"
#define WORD_ENDS SPACES OPENERS CLOSERS ",;|"

static inline gboolean
is_one_of (gchar c, const gchar *set)
{
  return c != '\0' && strchr (set, c) != NULL;
}

static inline const gchar *
skip_any (const gchar *p, const gchar *set)
{
  return p + strspn (p, set);
}

static inline gboolean
starts_number (gchar c)
{
  return is_one_of (c, DIGITS "+-.");
}

static inline gboolean
ends_number (gchar c)
{
  return is_one_of (c, DIGITS ".");
}

/* numbers-text.c */
gboolean gst_ocl_text_check_size (guint64 size, GError **error);
gchar *gst_ocl_text_clean (const gchar *raw, gsize size, GError **error);
/* Both return FALSE. The second puts the text up to @end before the cause. */
gboolean gst_ocl_text_refuse (const gchar *text, const gchar *at,
    GError **error, const gchar *format, ...) G_GNUC_PRINTF (4, 5);
gboolean gst_ocl_text_refuse_word (const gchar *text, const gchar *at,
    const gchar *end, GError **error, const gchar *cause);

/* numbers-value.c */
gboolean gst_ocl_text_read_value (
    const gchar *text, const gchar **cursor, gdouble *value, GError **error);
gboolean gst_ocl_text_check_commas (
    const gchar *text, GstOclNumbersKind kind, GError **error);

/* numbers-parse.c */
GstOclNumbers *gst_ocl_text_parse (
    gchar *text, GstOclNumbersKind kind, GError **error);

G_END_DECLS
