/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What becomes of metas and navigation events when a picture moves. */

#pragma once

#include "gstocltransform.h"
#include "maths/filter.h"

G_BEGIN_DECLS

/* For GstBaseTransformClass.transform_meta. */
gboolean gst_ocl_transform_meta (
    GstBaseTransform *base, GstBuffer *out, GstMeta *meta, GstBuffer *in);
/* The GstOclRects of the output in which to filter, or NULL for everywhere. The
 * metas of `out` have moved with the picture already. */
GArray *gst_ocl_transform_find_regions (
    GstOclTransform *self, const GstOclFilter *filter, GstBuffer *out);
/* Takes the event. Returns NULL if it points at no part of the input. */
GstEvent *gst_ocl_transform_navigation (GstOclTransform *self, GstEvent *event);

/* Clips a box to a frame, rounding outward. FALSE if nothing is left. */
gboolean gst_ocl_clip_box (gdouble x, gdouble y, gdouble width, gdouble height,
    const GstVideoInfo *frame, GstOclRect *result);

G_END_DECLS
