/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

GType gst_ocl_border_get_type (void);
GType gst_ocl_channels_get_type (void);
GType gst_ocl_extent_get_type (void);
GType gst_ocl_fit_get_type (void);
GType gst_ocl_interpolation_get_type (void);
GType gst_ocl_lens_model_get_type (void);
GType gst_ocl_pattern_get_type (void);
GType gst_ocl_response_get_type (void);

G_END_DECLS
