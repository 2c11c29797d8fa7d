/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the plugin's files share. */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

GST_DEBUG_CATEGORY_EXTERN (gst_ocl_element_debug);
#define GST_CAT_DEFAULT gst_ocl_element_debug

#define GST_OCL_AUTHOR "The gst-ocl developers"

GST_ELEMENT_REGISTER_DECLARE (oclconvolve);
GST_ELEMENT_REGISTER_DECLARE (oclsepconv);
GST_ELEMENT_REGISTER_DECLARE (ocltestsrc);
GST_ELEMENT_REGISTER_DECLARE (oclwarp);

G_END_DECLS
