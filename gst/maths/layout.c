/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "layout.h"

#include "error.h"

#include <math.h>

gboolean
gst_ocl_check_frame_size (gint64 width, gint64 height, GError **error)
{
  if (MAX (width, height) <= GST_OCL_MAX_FRAME_SIDE)
    return TRUE;
  return gst_ocl_refuse (error,
      "a frame of width %" G_GINT64_FORMAT " and height %" G_GINT64_FORMAT
      " is past the limit of %dx%d",
      width, height, GST_OCL_MAX_FRAME_SIDE, GST_OCL_MAX_FRAME_SIDE);
}

static GstOclChannels
component_channel (const GstVideoFormatInfo *format, gint component)
{
  if (component == GST_VIDEO_COMP_A)
    return GST_OCL_CHANNEL_ALPHA;
  if (GST_VIDEO_FORMAT_INFO_IS_RGB (format))
    return GST_OCL_CHANNEL_RED << component;
  return component == 0 ? GST_OCL_CHANNEL_LUMA : GST_OCL_CHANNEL_CHROMA;
}

GstOclChannels
gst_ocl_format_channels (const GstVideoFormatInfo *format)
{
  GstOclChannels channels = 0;

  for (guint c = 0; c < format->n_components; c++)
    channels |= component_channel (format, (gint) c);
  return channels;
}

GstVideoChromaSite
gst_ocl_chroma_site (const GstVideoInfo *info)
{
  GstVideoInfo implied;

  if (info->chroma_site != GST_VIDEO_CHROMA_SITE_UNKNOWN)
    return info->chroma_site;
  gst_video_info_set_format (
      &implied, GST_VIDEO_INFO_FORMAT (info), info->width, info->height);
  return implied.chroma_site;
}

static void
add_component (GstOclLayout *layout, gint c, gint black, gint span)
{
  const GstVideoFormatInfo *format = layout->info.finfo;
  GstOclPlane *plane = &layout->planes[format->plane[c]];
  GstVideoChromaSite site = gst_ocl_chroma_site (&layout->info);
  gint step = format->pixel_stride[c] / layout->sample_size;
  /* Rounded up, as GStreamer 1.22 puts V of P010 at byte 1 rather than 2. */
  gint first =
      gst_ocl_ceil_div ((gint) format->poffset[c], layout->sample_size);
  gint index = plane->n_layers > 0 && plane->layers[0].step != step;
  GstOclLayer *layer = &plane->layers[index];

  if (index == plane->n_layers) {
    plane->n_layers++;
    plane->period = step;
    layer->step = step;
    layer->scale[GST_OCL_X] = 1 << format->w_sub[c];
    layer->scale[GST_OCL_Y] = 1 << format->h_sub[c];
    if (!(site & GST_VIDEO_CHROMA_SITE_H_COSITED))
      layer->site[GST_OCL_X] = (layer->scale[GST_OCL_X] - 1) / 2.0;
    if (!(site & GST_VIDEO_CHROMA_SITE_V_COSITED))
      layer->site[GST_OCL_Y] = (layer->scale[GST_OCL_Y] - 1) / 2.0;
  }
  for (gint lane = first; lane < 4; lane += step)
    plane->lanes[lane] =
        (GstOclLane){ c, component_channel (format, c), black, span, index };
}

static void
place_layers (GstOclPlane *plane)
{
  for (gint i = 0; i < plane->n_layers; i++) {
    GstOclLayer *layer = &plane->layers[i];

    layer->gap = plane->n_layers;
    layer->lanes = layer->step / layer->gap;
    layer->first = plane->lanes[0].layer != i;
  }
}

void
gst_ocl_layout_init (GstOclLayout *layout, const GstVideoInfo *info)
{
  const GstVideoFormatInfo *format = info->finfo;
  GstVideoColorRange range = info->colorimetry.range;
  gint black[GST_VIDEO_MAX_COMPONENTS], span[GST_VIDEO_MAX_COMPONENTS];

  *layout = (GstOclLayout){ .info = *info,
    .depth = (gint) format->depth[0],
    .shift = (gint) format->shift[0],
    .sample_size = format->depth[0] > 8 ? 2 : 1,
    .n_planes = (gint) format->n_planes };

  if (range == GST_VIDEO_COLOR_RANGE_UNKNOWN && GST_VIDEO_INFO_IS_YUV (info))
    range = GST_VIDEO_COLOR_RANGE_16_235;
  gst_video_color_range_offsets (range, format, black, span);

  for (gint lane = 0; lane < 4; lane++)
    layout->planes[0].lanes[lane].component = GST_VIDEO_COMP_A;
  for (gint c = 0; c < (gint) format->n_components; c++)
    add_component (layout, c, black[c], span[c]);
  for (gint p = 0; p < layout->n_planes; p++)
    place_layers (&layout->planes[p]);
}

void
gst_ocl_layout_convert_color (
    const GstOclLayout *layout, guint32 argb, gdouble codes[4])
{
  gdouble red = (argb >> 16 & 0xff) / 255.0, green = (argb >> 8 & 0xff) / 255.0;
  gdouble blue = (argb & 0xff) / 255.0, kr, kb;
  gdouble shares[4] = { red, green, blue, (argb >> 24) / 255.0 };
  gdouble most = (1 << layout->depth) - 1;

  if (!GST_VIDEO_INFO_IS_RGB (&layout->info)) {
    if (!gst_video_color_matrix_get_Kr_Kb (
            layout->info.colorimetry.matrix, &kr, &kb))
      gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
    shares[0] = kr * red + (1 - kr - kb) * green + kb * blue;
    shares[1] = (blue - shares[0]) / (2 * (1 - kb));
    shares[2] = (red - shares[0]) / (2 * (1 - kr));
  }

  codes[GST_VIDEO_COMP_A] = most;
  for (gint p = 0; p < layout->n_planes; p++) {
    for (gint i = 0; i < layout->planes[p].period; i++) {
      const GstOclLane *lane = &layout->planes[p].lanes[i];

      if (lane->channel)
        codes[lane->component] =
            fmin (lane->black + lane->span * shares[lane->component], most);
    }
  }
}

gint
gst_ocl_layer_size (
    const GstOclLayout *layout, const GstOclLayer *layer, gint axis)
{
  return gst_ocl_ceil_div (
      axis == GST_OCL_X ? layout->info.width : layout->info.height,
      layer->scale[axis]);
}

gint
gst_ocl_plane_rows (const GstOclLayout *layout, gint plane)
{
  return gst_ocl_layer_size (layout, layout->planes[plane].layers, GST_OCL_Y);
}

gint
gst_ocl_plane_row_samples (const GstOclLayout *layout, gint plane)
{
  const GstOclPlane *p = &layout->planes[plane];

  return p->period *
      gst_ocl_layer_size (layout, &p->layers[p->n_layers - 1], GST_OCL_X);
}

GstOclLayer
gst_ocl_layer_field (const GstOclLayer *layer, gint field, gint fields)
{
  GstOclLayer result = *layer;

  result.site[GST_OCL_Y] += field * layer->scale[GST_OCL_Y];
  result.scale[GST_OCL_Y] *= fields;
  return result;
}
