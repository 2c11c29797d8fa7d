/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "numbers.h"

GstOclNumbers *
gst_ocl_numbers_new (gint width, gint height, gint frames)
{
  gsize count = (gsize) width * height * frames;
  GstOclNumbers *numbers = g_atomic_rc_box_alloc0 (
      sizeof (GstOclNumbers) + count * sizeof (gdouble));

  numbers->width = width;
  numbers->height = height;
  numbers->frames = frames;
  return numbers;
}

GstOclNumbers *
gst_ocl_numbers_ref (GstOclNumbers *numbers)
{
  return g_atomic_rc_box_acquire (numbers);
}

void
gst_ocl_numbers_unref (GstOclNumbers *numbers)
{
  g_atomic_rc_box_release (numbers);
}
