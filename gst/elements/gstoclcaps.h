/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The caps that the elements take, and what each makes of them. */

#pragma once

#include "maths/filter.h"

G_BEGIN_DECLS

/* Sizes past the limit are let in, to be refused with their cause. */
#define GST_OCL_CAPS GST_VIDEO_CAPS_MAKE (GST_OCL_FORMATS)

/* The caps on the other side of a filter from those on the pad of `direction`,
 * in the formats that have one of `channels`. `filter` may be NULL. */
GstCaps *gst_ocl_caps_across_filter (GstCaps *caps, GstPadDirection direction,
    const GstOclFilter *filter, GstOclChannels channels);
/* The same for a warp, which makes any size. */
GstCaps *gst_ocl_caps_across_warp (GstCaps *caps, GstPadDirection direction);
/* Takes `caps`, and returns the part that `wanted` allows, or all for NULL. */
GstCaps *gst_ocl_caps_narrow (GstCaps *caps, GstCaps *wanted);

/* Chooses the size nearest to the one given. Where one side has to differ, the
 * other follows it to keep `shape`, the width over the height. */
void gst_ocl_structure_fixate_size (
    GstStructure *structure, gint width, gint height, gdouble shape);

G_END_DECLS
