/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define GST_OCL_VALUE_ERROR (gst_ocl_value_error_quark ())
GQuark gst_ocl_value_error_quark (void);

/* Reports a value that cannot be used, and returns FALSE. */
gboolean gst_ocl_refuse (GError **error, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);

G_END_DECLS
