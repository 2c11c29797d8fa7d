/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What every operation needs: frames on the device, and a way to run kernels.
 */

#pragma once

#include <gst/ocl/ocl.h>

#include "kernels/jobs.h"
#include "maths/layout.h"

G_BEGIN_DECLS

/* One frame's work. */
typedef struct {
  GstOclContext *context;
  const GstOclDevice *device;
  /* Without one, operations only start building their kernels. */
  GstOclBatch *batch;
  /* Once frames flow, none should wait for a compiler. */
  gboolean is_first, is_live;
  /* Whether it makes a frame, rather than only storing one. */
  gboolean has_output;
} GstOclWork;

typedef struct {
  const GstOclLayout *layout;
  GstOclBlock planes[GST_VIDEO_MAX_PLANES];
  gboolean is_interlaced;
} GstOclFrame;

/* A frame laid out as its caps imply, in a buffer of the device. */
GstOclFrame gst_ocl_frame_in_buffer (const GstOclLayout *layout, cl_mem buffer);
/* The same in a buffer of our pool, all of which will be written. */
GstOclFrame gst_ocl_frame_for_output (
    GstOclWork *work, const GstOclLayout *layout, GstBuffer *buffer);
void gst_ocl_frame_copy_plane (GstOclWork *work, const GstOclFrame *to,
    const GstOclFrame *from, gint plane);

/* Into how many fields a plane is split: one row makes no pair. */
gint gst_ocl_frame_fields (const GstOclFrame *frame, gint plane);
JobView gst_ocl_frame_view (
    const GstOclFrame *frame, gint plane, gint field, gint fields);
JobView gst_ocl_frame_layer_view (const GstOclFrame *frame, gint plane,
    const GstOclLayer *layer, gint field, gint fields);
/* The largest power of two, up to `most`, that divides every row's address. */
gint gst_ocl_view_alignment (const JobView *view, gint most);

extern const GstOclKernelSource gst_ocl_dense_source, gst_ocl_separable_source,
    gst_ocl_passes_source, gst_ocl_rows_source, gst_ocl_warp_source,
    gst_ocl_pattern_source;

/* Build options hold only numbers that we compute, never a user's text. */
GString *gst_ocl_options_new (
    const GstOclWork *work, const GstOclLayout *layout, gint vector_lanes);
void gst_ocl_options_add (GString *options, const gchar *name, gint value);
void gst_ocl_options_add_layer (GString *options, const GstOclLayer *layer);

/* Whether to run a tuned kernel rather than the general one, which serves
 * while it builds and wherever its groups of `group_size` do not fit. */
gboolean gst_ocl_work_can_run (
    GstOclWork *work, GstOclKernel *tuned, guint group_size);
/* Whether to build the general kernels now, before a setting needs them. */
gboolean gst_ocl_work_wants_standby (const GstOclWork *work);

G_END_DECLS
