/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What oclconvolve and oclsepconv share: all but their kernels' properties. */

#pragma once

#include "gstocltransform.h"
#include "maths/filter.h"

G_BEGIN_DECLS

#define GST_TYPE_OCL_BASE_FILTER (gst_ocl_base_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (GstOclBaseFilter, gst_ocl_base_filter, GST,
    OCL_BASE_FILTER, GstOclTransform)

struct _GstOclBaseFilterClass {
  GstOclTransformClass parent_class;

  /* Fills in the filter's taps. */
  void (*describe) (GstOclSettings *settings, GstOclFilter *filter);
};

G_END_DECLS
