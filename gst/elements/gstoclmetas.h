/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What becomes of metas and navigation events when a picture moves. */

#pragma once

#include "gstocltransform.h"

G_BEGIN_DECLS

/* For GstBaseTransformClass.transform_meta. */
gboolean gst_ocl_transform_meta (
    GstBaseTransform *base, GstBuffer *out, GstMeta *meta, GstBuffer *in);
/* Takes the event. Returns NULL if it points at no part of the input. */
GstEvent *gst_ocl_transform_navigation (GstOclTransform *self, GstEvent *event);

/* Clips a box to a frame, rounding outward. FALSE if nothing is left. */
gboolean gst_ocl_clip_box (gdouble x, gdouble y, gdouble width, gdouble height,
    const GstVideoInfo *frame, GstOclRect *result);
gboolean gst_ocl_clip_roi (const GstVideoRegionOfInterestMeta *roi,
    const GstVideoCropMeta *crop, const GstVideoInfo *frame,
    GstOclRect *result);

G_END_DECLS
