/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Resamples frames through a GstOclGeometry. */

#pragma once

#include "maths/geometry.h"
#include "work.h"

G_BEGIN_DECLS

void gst_ocl_warp_run (GstOclWork *work, const GstOclGeometry *geometry,
    const GstOclSampling *sampling, const GstOclFrame *in,
    const GstOclFrame *out);

/* For the operation's own files: fills in where one layer's samples come from.
 * `layer` is a field's, and the job's views must be set. */
void gst_ocl_warp_job_map (WarpJob *job, const GstOclWork *work,
    const GstOclGeometry *geometry, const GstOclSampling *sampling,
    const GstOclLayer *layer, gint fields);

/* Then this, for the block of outputs that a work-item checks at once. */
void gst_ocl_warp_job_fence (WarpJob *job, gint width, gint height);

G_END_DECLS
