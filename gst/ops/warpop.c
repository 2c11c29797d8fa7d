/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "warpop.h"

static constexpr gint MAX_PARTS = 2 * GST_VIDEO_MAX_PLANES;

/* How work-items cover the output, as warp.cl names it. */
typedef struct {
  gint lanes, runs, rows, group_x, group_y;
} Schedule;

/* One field of one layer. */
typedef struct {
  gint plane;
  const GstOclLayer *layer;
  gint alpha_lane;
  WarpJob job;
  GstOclKernel *tuned;
} Part;

static Schedule
schedule_for (const GstOclWork *work, const Part *part, gboolean tuned)
{
  gint method = tuned ? part->job.method : METHOD_LANCZOS;

  if (work->device->is_cpu)
    return (Schedule){ 16, 64, 8, 1, 1 };
  if (method == METHOD_BICUBIC && part->layer->lanes == 1)
    return (Schedule){ 2, 1, 4, 32, 4 };
  /* Many taps leave registers for few rows. A square group reads the fewest
   * cache lines at a slant. */
  return (Schedule){ 2, 1, method >= METHOD_BICUBIC ? 2 : 4, 16, 8 };
}

static GstOclKernel *
get_kernel (GstOclWork *work, const GstOclLayout *layout, const Part *part,
    gboolean tuned)
{
  Schedule schedule = schedule_for (work, part, tuned);
  g_autoptr (GString) options =
      gst_ocl_options_new (work, layout, schedule.lanes);
  gint alignment = tuned && !work->device->is_cpu ? 16 : 1;

  alignment = gst_ocl_view_alignment (&part->job.src, alignment);
  alignment = gst_ocl_view_alignment (&part->job.dst, alignment);
  gst_ocl_options_add_layer (options, part->layer);
  gst_ocl_options_add (options, "ALIGN", alignment);
  gst_ocl_options_add (options, "ALPHA_LANE", part->alpha_lane);
  gst_ocl_options_add (options, "ALPHA_SCALE",
      part->alpha_lane < 0 ? 1 : part->layer->scale[GST_OCL_X]);
  gst_ocl_options_add (options, "RUNS", schedule.runs);
  gst_ocl_options_add (options, "ROWS", schedule.rows);
  gst_ocl_options_add (options, "GROUP_X", schedule.group_x);
  gst_ocl_options_add (options, "GROUP_Y", schedule.group_y);
  gst_ocl_options_add (options, "TUNED", tuned);
  if (tuned) {
    gst_ocl_options_add (options, "METHOD", part->job.method);
    gst_ocl_options_add (options, "HAS_LENS", part->job.lens != LENS_NONE);
  }
  return gst_ocl_context_get_kernel (work->context, &gst_ocl_warp_source,
      options->str, schedule.group_x * schedule.group_y);
}

static gint
alpha_plane (const GstOclLayout *layout)
{
  return GST_VIDEO_INFO_HAS_ALPHA (&layout->info)
      ? (gint) GST_VIDEO_INFO_COMP_PLANE (&layout->info, GST_VIDEO_COMP_A)
      : -1;
}

static void
set_colors (Part *part, const GstOclLayout *layout, guint32 argb)
{
  const GstOclLayer *layer = part->layer;
  gint alpha = alpha_plane (layout);
  gdouble background[4];

  gst_ocl_layout_convert_color (layout, argb, background);
  part->alpha_lane = -1;
  for (gint i = 0; i < layer->lanes; i++) {
    const GstOclLane *lane =
        &layout->planes[part->plane].lanes[layer->first + i * layer->gap];

    part->job.background[i] = (gfloat) background[lane->component];
    if (lane->channel == GST_OCL_CHANNEL_ALPHA && layer->lanes > 1)
      part->alpha_lane = i;
  }
  if (alpha >= 0 && alpha != part->plane) {
    part->alpha_lane = layer->lanes;
    part->job.background[layer->lanes] = (gfloat) background[GST_VIDEO_COMP_A];
  }
}

static void
launch (GstOclWork *work, const Part *part, const GstOclFrame *in,
    const GstOclFrame *out)
{
  gboolean is_tuned = gst_ocl_work_can_run (work, part->tuned, 1);
  Schedule s = schedule_for (work, part, is_tuned);
  gint alpha = alpha_plane (in->layout);
  cl_mem buffers[] = { in->planes[part->plane].buffer,
    out->planes[part->plane].buffer,
    alpha < 0 ? NULL : in->planes[alpha].buffer };
  gsize groups =
      gst_ocl_ceil_div (part->job.dst.width, s.group_x * s.runs * s.lanes);

  gst_ocl_batch_launch (work->batch,
      is_tuned ? part->tuned : get_kernel (work, in->layout, part, FALSE),
      buffers, &part->job, groups * s.group_x * s.group_y,
      gst_ocl_ceil_div (part->job.dst.height, s.group_y * s.rows));
}

static void
init_part (Part *part, const GstOclWork *work, const GstOclGeometry *geometry,
    const GstOclSampling *sampling, const GstOclFrame *in,
    const GstOclFrame *out, gint field)
{
  gint fields = gst_ocl_frame_fields (in, part->plane);
  gint alpha = alpha_plane (in->layout);
  GstOclLayer layer = gst_ocl_layer_field (part->layer, field, fields);
  Schedule s;

  part->job = (WarpJob){
    .src =
        gst_ocl_frame_layer_view (in, part->plane, part->layer, field, fields),
    .dst =
        gst_ocl_frame_layer_view (out, part->plane, part->layer, field, fields),
    .method = (gint) sampling->interpolation,
    .border = (gint) sampling->border,
    .cubic_a = (gfloat) sampling->cubic_a,
  };
  if (alpha >= 0)
    part->job.alpha = gst_ocl_frame_view (in, alpha, field, fields);
  set_colors (part, in->layout, sampling->background);
  gst_ocl_warp_job_map (&part->job, work, geometry, sampling, &layer, fields);
  s = schedule_for (work, part, TRUE);
  gst_ocl_warp_job_fence (&part->job, s.lanes, (s.rows - 1) * s.group_y + 1);
}

void
gst_ocl_warp_run (GstOclWork *work, const GstOclGeometry *geometry,
    const GstOclSampling *sampling, const GstOclFrame *in,
    const GstOclFrame *out)
{
  const GstOclLayout *layout = in->layout;
  /* A copy is faster, and keeps the bits that no sample uses. */
  gboolean is_copy = gst_ocl_geometry_is_identity (geometry);
  Part parts[MAX_PARTS];
  gint count = 0;

  /* All builds start before any is waited for. */
  for (gint plane = 0; plane < layout->n_planes; plane++) {
    gint fields = gst_ocl_frame_fields (in, plane);

    if (is_copy && work->batch)
      gst_ocl_frame_copy_plane (work, out, in, plane);
    for (gint i = 0; i < layout->planes[plane].n_layers * fields; i++) {
      Part *part = &parts[count++];

      part->plane = plane;
      part->layer = &layout->planes[plane].layers[i / fields];
      init_part (part, work, geometry, sampling, in, out, i % fields);
      part->tuned = get_kernel (work, layout, part, TRUE);
    }
  }

  /* Even a copy has the kernels built, so that no later matrix waits. */
  for (gint i = 0; i < count && work->batch; i++) {
    if (is_copy)
      gst_ocl_work_can_run (work, parts[i].tuned, 1);
    else
      launch (work, &parts[i], in, out);
  }
  for (gint i = 0; i < count && gst_ocl_work_wants_standby (work); i++) {
    GstOclKernel *general = get_kernel (work, layout, &parts[i], FALSE);

    if (work->batch)
      gst_ocl_work_can_run (work, general, 1);
  }
}
