/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The one reader of typed numbers: kernels, matrices, corners and regions. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

static constexpr gint GST_OCL_MAX_NUMBER_TEXT = 4 << 20;

/* A block of finite numbers: x runs fastest, then rows, then frames. Blocks
 * are reference counted, and do not change once they are shared. */
typedef struct {
  gint width, height, frames;
  /* Typed as one row with no ";" or inner bracket to say that it is one. */
  gboolean flat;
  gdouble values[];
} GstOclNumbers;

/* All zeros. */
GstOclNumbers *gst_ocl_numbers_new (gint width, gint height, gint frames);
GstOclNumbers *gst_ocl_numbers_ref (GstOclNumbers *numbers);
void gst_ocl_numbers_unref (GstOclNumbers *numbers);

static inline gint
gst_ocl_numbers_count (const GstOclNumbers *numbers)
{
  return numbers->width * numbers->height * numbers->frames;
}

/* What the numbers are, which settles what "0,25;0,5" means. */
typedef enum {
  /* Taps, where that reads as decimal commas and is refused. */
  GST_OCL_NUMBERS_TAPS,
  /* Points and rectangles, where it reads as pairs. */
  GST_OCL_NUMBERS_COORDINATES,
} GstOclNumbersKind;

/* Errors name the place and the cause; the caller adds the property. */
GstOclNumbers *gst_ocl_numbers_parse (
    const gchar *text, GstOclNumbersKind kind, GError **error);
GstOclNumbers *gst_ocl_numbers_load (const gchar *path, GError **error);
/* Whether name(...) leaves the values in it as they are, as array(...) does. */
gboolean gst_ocl_numbers_is_wrapper (const gchar *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstOclNumbers, gst_ocl_numbers_unref)

G_END_DECLS
