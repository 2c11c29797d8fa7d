/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arranges typed values in rows and frames, by their separators and brackets.
 */

#include "numbers-private.h"

static constexpr gint MAX_DEPTH = 3;
/* Each level may also be wrapped in a call, and so may each value. */
static constexpr gint MAX_OPEN = 2 * MAX_DEPTH + 2;
#define NAME_CHARS G_CSET_a_2_z G_CSET_A_2_Z DIGITS "_."
/* numpy's 75 columns, less the widest value that would not fit. */
static constexpr gint SHORTEST_WRAPPED_LINE = 48;
/* Stands for any value in Parser.last. */
static constexpr gchar VALUE = '0';

typedef struct {
  const gchar *at;
  /* The "(" of array(...) and the like, which adds no level. */
  gboolean is_call;
} Bracket;

typedef struct {
  const gchar *text, *p;
  /* The last value, bracket or separator, or 0 at the start. */
  gchar last;
  /* Inside brackets too, where a line end otherwise only wraps a long row. */
  gboolean lines_are_rows;

  Bracket open[MAX_OPEN];
  gint n_open, depth;
  /* How many brackets enclose every value. */
  gint value_depth;
  /* How many values came before the last opening bracket. */
  guint group_start;

  GArray *values;
  /* The first row sets the width and the first frame the height. */
  gint width, height, frames;
  /* The row and frame being read. */
  gint row_values, frame_rows;
  const gchar *row_start, *frame_start;
} Parser;

static gboolean
refuse_here (const Parser *self, GError **error, const gchar *cause)
{
  return gst_ocl_text_refuse_word (
      self->text, self->p, self->p + 1, error, cause);
}

static const gchar *
plural (gint count)
{
  return count == 1 ? "" : "s";
}

static gboolean
end_row (Parser *self, GError **error)
{
  if (self->row_values == 0)
    return TRUE;
  if (self->width && self->row_values != self->width)
    return gst_ocl_text_refuse (self->text, self->row_start, error,
        "ragged rows: row %d has %d value%s, but the first row has %d",
        self->frame_rows + 1, self->row_values, plural (self->row_values),
        self->width);

  self->width = self->row_values;
  self->row_values = 0;
  if (self->frame_rows++ == 0)
    self->frame_start = self->row_start;
  return TRUE;
}

static gboolean
end_frame (Parser *self, GError **error)
{
  if (!end_row (self, error))
    return FALSE;
  if (self->frame_rows == 0)
    return TRUE;
  if (self->height && self->frame_rows != self->height)
    return gst_ocl_text_refuse (self->text, self->frame_start, error,
        "ragged frames: frame %d has %d row%s, but the first frame has %d",
        self->frames + 1, self->frame_rows, plural (self->frame_rows),
        self->height);

  self->height = self->frame_rows;
  self->frame_rows = 0;
  self->frames++;
  return TRUE;
}

static gboolean
read_value (Parser *self, GError **error)
{
  const gchar *start = self->p;
  gdouble value;

  if (!gst_ocl_text_read_value (self->text, &self->p, &value, error))
    return FALSE;
  if (self->values->len > 0 && self->depth != self->value_depth)
    return gst_ocl_text_refuse_word (self->text, start, self->p, error,
        "is not inside as many brackets as the values before it");

  if (self->row_values++ == 0)
    self->row_start = start;
  self->value_depth = self->depth;
  self->last = VALUE;
  g_array_append_val (self->values, value);
  return TRUE;
}

gboolean
gst_ocl_numbers_is_wrapper (const gchar *name)
{
  static const gchar *const names[] = { "array", "asarray", "matrix", "tensor",
    "float", "double", "longdouble", "int", "uint" };

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    if (g_str_has_prefix (name, names[i]) &&
        !is_one_of (*skip_any (name + strlen (names[i]), DIGITS), NAME_CHARS))
      return TRUE;
  }
  return FALSE;
}

/* Returns the "(" of a call such as np.array( or float32(, or NULL. */
static const gchar *
find_call (const gchar *p)
{
  const gchar *paren, *name = p;

  if (!g_ascii_isalpha (*p))
    return NULL;
  paren = skip_any (p, NAME_CHARS);
  for (; p < paren; p++) {
    if (*p == '.')
      name = p + 1;
  }
  return *paren == '(' && gst_ocl_numbers_is_wrapper (name) ? paren : NULL;
}

/* Moves past ", dtype=float32", ", shape=(3, 3)" or ", np.float32". */
static gboolean
skip_call_argument (Parser *self, GError **error)
{
  const gchar *p = skip_any (self->p + 1, SPACES);

  if (g_ascii_isalpha (*p))
    p = skip_any (skip_any (p, NAME_CHARS), BLANKS);
  if (*p == '=') {
    p = skip_any (p + 1, BLANKS);
    if (*p == '(') {
      p = skip_any (p + 1, DIGITS SPACES ",");
      p += *p == ')';
    } else {
      p = skip_any (p, NAME_CHARS QUOTES "<>:");
    }
  }

  p = skip_any (p, SPACES);
  if (*p && !is_one_of (*p, ",)"))
    return refuse_here (self, error,
        "gives a call more than one value; put the values in brackets");
  self->p = p;
  return TRUE;
}

static gboolean
open_bracket (Parser *self, gboolean is_call, GError **error)
{
  if (self->n_open == MAX_OPEN || (!is_call && self->depth == MAX_DEPTH))
    return refuse_here (self, error,
        "is nested too deep; three levels of brackets make frames, rows and "
        "values");

  self->open[self->n_open++] = (Bracket){ self->p, is_call };
  if (!is_call) {
    self->depth++;
    self->group_start = self->values->len;
  }
  self->last = *self->p++;
  return TRUE;
}

static gboolean
close_bracket (Parser *self, GError **error)
{
  gchar opener = OPENERS[strcspn (CLOSERS, (gchar[]){ *self->p, 0 })];
  gboolean held_rows;

  if (self->n_open == 0 || *self->open[self->n_open - 1].at != opener)
    return refuse_here (self, error, "has no matching opening bracket");
  if (self->last == opener)
    return refuse_here (self, error, "closes brackets with no numbers in them");

  self->last = *self->p++;
  if (self->open[--self->n_open].is_call)
    return TRUE;
  if (!end_row (self, error))
    return FALSE;

  held_rows = self->depth < self->value_depth ||
      self->values->len - self->group_start > (guint) self->width;
  self->depth--;
  return !held_rows || end_frame (self, error);
}

static gboolean
read_separator (Parser *self, GError **error)
{
  gchar c = *self->p;

  if (c == ',' && self->n_open > 0 && self->open[self->n_open - 1].is_call)
    return skip_call_argument (self, error);
  /* A separator may follow a weaker one, as in "1, 2,; 3, 4;|". */
  if (self->last != VALUE && !is_one_of (self->last, CLOSERS) &&
      !is_one_of (self->last,
          c == '|'       ? ",;"
              : c == ';' ? ","
                         : ""))
    return refuse_here (
        self, error, "follows an empty field; a value is missing");
  if (c == ',' && self->last == VALUE && self->row_values == 0)
    return refuse_here (self, error, "starts a row with an empty field");

  self->last = *self->p++;
  if (c == '|')
    return end_frame (self, error);
  return c == ',' || end_row (self, error);
}

static gboolean
read_item (Parser *self, GError **error)
{
  const gchar *call = find_call (self->p);
  gchar c = *self->p;

  if (is_one_of (c, SPACES)) {
    self->p++;
    return c != '\n' || (self->n_open > 0 && !self->lines_are_rows) ||
        end_row (self, error);
  }
  if (call)
    self->p = call;
  if (call || is_one_of (c, OPENERS))
    return open_bracket (self, call != NULL, error);
  if (is_one_of (c, CLOSERS))
    return close_bracket (self, error);
  if (is_one_of (c, ",;|"))
    return read_separator (self, error);
  return read_value (self, error);
}

static gboolean
read_items (Parser *self, GError **error)
{
  while (*self->p) {
    if (!read_item (self, error))
      return FALSE;
  }
  if (self->n_open > 0) {
    self->p = self->open[self->n_open - 1].at;
    return refuse_here (self, error, "has no matching closing bracket");
  }
  if (self->values->len == 0)
    return gst_ocl_refuse (error, "there are no numbers");
  return end_frame (self, error);
}

/* Only pairs go: a lone quote may be MATLAB's transpose. */
static void
blank_outer_quotes (gchar *text)
{
  gsize start = 0, end = strlen (text);

  while (start + 1 < end) {
    if (is_one_of (text[start], SPACES))
      start++;
    else if (is_one_of (text[end - 1], SPACES))
      end--;
    else if (is_one_of (text[start], QUOTES) && text[start] == text[end - 1])
      text[start] = text[end - 1] = ' ';
    else
      break;
  }
}

/* In one pair of brackets, a line end starts a row in MATLAB, but only wraps a
 * long one in numpy, Python and C. The last two end such a line with a comma.
 * numpy prints no commas, fills the line and indents the next. */
static gboolean
may_have_a_row_on_each_line (const gchar *text)
{
  const gchar *opener = strpbrk (text, OPENERS), *line, *end;

  if (!opener || strpbrk (opener + 1, OPENERS))
    return FALSE;
  line = skip_any (opener + 1, SPACES);
  end = strchr (line, '\n');
  if (!end)
    return FALSE;
  for (const gchar *p = strchr (line, ','); p; p = strchr (p + 1, ',')) {
    if (*skip_any (p + 1, BLANKS) == '\n')
      return FALSE;
  }
  return strchr (line, ',') || end - opener < SHORTEST_WRAPPED_LINE ||
      end[1] != ' ';
}

static GstOclNumbers *
parse (const gchar *text, gboolean lines_are_rows, GError **error)
{
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (gdouble));
  Parser parser = {
    .text = text, .p = text, .lines_are_rows = lines_are_rows, .values = values
  };
  GstOclNumbers *numbers;

  if (!read_items (&parser, error))
    return NULL;

  numbers = gst_ocl_numbers_new (parser.width, parser.height, parser.frames);
  numbers->flat = parser.height == 1 && parser.frames == 1 &&
      parser.value_depth <= 1 && !strpbrk (text, ";|");
  for (guint i = 0; i < values->len; i++)
    numbers->values[i] = g_array_index (values, gdouble, i);
  return numbers;
}

GstOclNumbers *
gst_ocl_text_parse (gchar *text, GstOclNumbersKind kind, GError **error)
{
  GstOclNumbers *rows = NULL;

  blank_outer_quotes (text);
  if (!gst_ocl_text_check_commas (text, kind, error))
    return NULL;
  /* Lines of different lengths can only be one wrapped row. */
  if (may_have_a_row_on_each_line (text))
    rows = parse (text, TRUE, NULL);
  return rows ? rows : parse (text, FALSE, error);
}

GstOclNumbers *
gst_ocl_numbers_parse (
    const gchar *text, GstOclNumbersKind kind, GError **error)
{
  g_autofree gchar *clean = NULL;

  g_return_val_if_fail (text != NULL, NULL);

  clean = gst_ocl_text_clean (text, strlen (text), error);
  return clean ? gst_ocl_text_parse (clean, kind, error) : NULL;
}
