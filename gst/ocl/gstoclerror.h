/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/ocl-prelude.h>

G_BEGIN_DECLS

/**
 * GST_OCL_ERROR:
 *
 * The domain of this library's errors. Their codes are OpenCL's own, such as
 * `CL_DEVICE_NOT_FOUND`.
 */
#define GST_OCL_ERROR (gst_ocl_error_quark ())
GST_OCL_API GQuark gst_ocl_error_quark (void);

G_END_DECLS
