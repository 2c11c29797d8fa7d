/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "error.h"

GQuark
gst_ocl_value_error_quark (void)
{
  return g_quark_from_static_string ("gst-ocl-value-error");
}

gboolean
gst_ocl_refuse (GError **error, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  g_propagate_error (
      error, g_error_new_valist (GST_OCL_VALUE_ERROR, 0, format, args));
  va_end (args);
  return FALSE;
}
