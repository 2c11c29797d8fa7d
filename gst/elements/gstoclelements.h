/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

GST_ELEMENT_REGISTER_DECLARE (oclconvolve);
GST_ELEMENT_REGISTER_DECLARE (oclsepconv);
GST_ELEMENT_REGISTER_DECLARE (ocltestsrc);
GST_ELEMENT_REGISTER_DECLARE (oclwarp);

G_END_DECLS
