/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "patternop.h"

static void
draw_layer (GstOclWork *work, PatternJob *job, const GstOclFrame *out,
    gint plane, const GstOclLayer *layer)
{
  gboolean is_cpu = work->device->is_cpu;
  gint lanes = is_cpu ? 16 : 4, runs = is_cpu ? 128 : 1;
  g_autoptr (GString) options = gst_ocl_options_new (work, out->layout, lanes);

  job->dst = gst_ocl_frame_layer_view (out, plane, layer, 0, 1);
  for (gint i = 0; i < layer->lanes; i++)
    job->component[i] = out->layout->planes[plane]
                            .lanes[layer->first + i * layer->gap]
                            .component;

  gst_ocl_options_add_layer (options, layer);
  gst_ocl_options_add (options, "RUNS", runs);
  gst_ocl_options_add (
      options, "ALIGN", gst_ocl_view_alignment (&job->dst, is_cpu ? 1 : 16));
  gst_ocl_batch_launch (work->batch,
      gst_ocl_context_get_kernel (work->context, &gst_ocl_pattern_source,
          options->str, is_cpu ? 1 : 128),
      &out->planes[plane].buffer, job,
      gst_ocl_ceil_div (job->dst.width, lanes * runs), job->dst.height);
}

void
gst_ocl_pattern_run (
    GstOclWork *work, gint pattern, guint64 number, const GstOclFrame *out)
{
  PatternJob job = { .pattern = pattern, .frame = (guint) number };

  for (gint plane = 0; plane < out->layout->n_planes; plane++)
    for (gint i = 0; i < out->layout->planes[plane].n_layers; i++)
      draw_layer (
          work, &job, out, plane, &out->layout->planes[plane].layers[i]);
}
