/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames on the device, and the views that kernels take of them. */

#include "work.h"

GstOclFrame
gst_ocl_frame_in_buffer (const GstOclLayout *layout, cl_mem buffer)
{
  GstOclFrame frame = { .layout = layout };

  for (gint p = 0; p < layout->n_planes; p++)
    frame.planes[p] =
        (GstOclBlock){ buffer, layout->info.offset[p], layout->info.stride[p] };
  return frame;
}

GstOclFrame
gst_ocl_frame_for_output (
    GstOclWork *work, const GstOclLayout *layout, GstBuffer *buffer)
{
  work->has_output = TRUE;
  return gst_ocl_frame_in_buffer (layout,
      gst_ocl_batch_use (work->batch, gst_buffer_peek_memory (buffer, 0),
          GST_OCL_ACCESS_REPLACE));
}

void
gst_ocl_frame_copy_plane (GstOclWork *work, const GstOclFrame *to,
    const GstOclFrame *from, gint plane)
{
  const GstOclLayout *layout = to->layout;

  gst_ocl_batch_copy (work->batch, &to->planes[plane], &from->planes[plane],
      (gsize) gst_ocl_plane_row_samples (layout, plane) * layout->sample_size,
      gst_ocl_plane_rows (layout, plane));
}

gint
gst_ocl_frame_fields (const GstOclFrame *frame, gint plane)
{
  return frame->is_interlaced && gst_ocl_plane_rows (frame->layout, plane) > 1
      ? 2
      : 1;
}

JobView
gst_ocl_frame_view (
    const GstOclFrame *frame, gint plane, gint field, gint fields)
{
  const GstOclLayout *layout = frame->layout;
  const GstOclBlock *block = &frame->planes[plane];

  return (JobView){
    .offset = (JobOffset) (block->offset + field * block->stride),
    .stride = (gint) block->stride * fields,
    .width =
        gst_ocl_layer_size (layout, layout->planes[plane].layers, GST_OCL_X),
    .height =
        gst_ocl_ceil_div (gst_ocl_plane_rows (layout, plane) - field, fields),
  };
}

JobView
gst_ocl_frame_layer_view (const GstOclFrame *frame, gint plane,
    const GstOclLayer *layer, gint field, gint fields)
{
  JobView view = gst_ocl_frame_view (frame, plane, field, fields);

  view.offset += (JobOffset) layer->first * frame->layout->sample_size;
  view.width = gst_ocl_layer_size (frame->layout, layer, GST_OCL_X);
  return view;
}

gint
gst_ocl_view_alignment (const JobView *view, gint most)
{
  gint bits = (gint) (view->offset % most) | view->stride | most;

  return bits & -bits;
}
