/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Draws test patterns. */

#pragma once

#include "work.h"

G_BEGIN_DECLS

/* `pattern` is one of the PATTERN_ values. */
void gst_ocl_pattern_run (
    GstOclWork *work, gint pattern, guint64 number, const GstOclFrame *out);

G_END_DECLS
