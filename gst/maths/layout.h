/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One description of samples, from which every format is handled alike. */

#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

static constexpr gint GST_OCL_MAX_FRAME_SIDE = 16384;

#define GST_OCL_FORMATS \
  "{ RGBA64_LE, A420, AYUV, VUYA, RGBA, BGRA, ARGB, ABGR, Y444_16LE, " \
  "P016_LE, Y444_10LE, I422_10LE, I420_10LE, P010_10LE, Y444, NV24, RGBx, " \
  "BGRx, xRGB, xBGR, RGB, BGR, RGBP, GBR, Y42B, NV16, YUY2, UYVY, YVYU, " \
  "I420, YV12, NV12, NV21, GRAY16_LE, GRAY8 }"

typedef enum {
  GST_OCL_CHANNEL_LUMA = 1 << 0,
  GST_OCL_CHANNEL_CHROMA = 1 << 1,
  GST_OCL_CHANNEL_RED = 1 << 2,
  GST_OCL_CHANNEL_GREEN = 1 << 3,
  GST_OCL_CHANNEL_BLUE = 1 << 4,
  GST_OCL_CHANNEL_ALPHA = 1 << 5,
} GstOclChannels;

typedef enum {
  GST_OCL_BORDER_CONSTANT,
  GST_OCL_BORDER_REPLICATE,
  GST_OCL_BORDER_REFLECT,
  GST_OCL_BORDER_MIRROR,
  GST_OCL_BORDER_WRAP,
} GstOclBorder;

enum {
  GST_OCL_X,
  GST_OCL_Y,
  GST_OCL_T
};

typedef struct {
  gint x, y, width, height;
} GstOclRect;

/* One place in a plane's repeating pattern of samples. */
typedef struct {
  /* As in GstVideoFormatInfo; 3 with no channel for the x of RGBx. */
  gint component;
  GstOclChannels channel;
  /* The code of black (for chroma, neutral), and the way from it to white. */
  gint black, span;
  /* Which of the plane's layers it is in. */
  gint layer;
} GstOclLane;

/* The components of a plane that lie on one grid: all of them, except that
 * YUY2 and its kin have a layer of luma and then one of chroma. */
typedef struct {
  /* In samples: lane i of pixel x is at first + x * step + i * gap. */
  gint first, step, gap, lanes;
  /* Pixel n lies at n * scale + site on the frame's luma grid. */
  gint scale[2];
  gdouble site[2];
} GstOclLayer;

typedef struct {
  gint period;
  GstOclLane lanes[4];
  gint n_layers;
  GstOclLayer layers[2];
} GstOclPlane;

typedef struct {
  GstVideoInfo info;
  gint depth, shift, sample_size;
  gint n_planes;
  GstOclPlane planes[GST_VIDEO_MAX_PLANES];
} GstOclLayout;

void gst_ocl_layout_init (GstOclLayout *layout, const GstVideoInfo *info);
gboolean gst_ocl_check_frame_size (gint64 width, gint64 height, GError **error);

GstOclChannels gst_ocl_format_channels (const GstVideoFormatInfo *format);
/* Also where the caps only imply it. */
GstVideoChromaSite gst_ocl_chroma_site (const GstVideoInfo *info);
/* 0xAARRGGBB as the code of each component. */
void gst_ocl_layout_convert_color (
    const GstOclLayout *layout, guint32 argb, gdouble codes[4]);

/* A layer's width or height in pixels. */
gint gst_ocl_layer_size (
    const GstOclLayout *layout, const GstOclLayer *layer, gint axis);
gint gst_ocl_plane_rows (const GstOclLayout *layout, gint plane);
gint gst_ocl_plane_row_samples (const GstOclLayout *layout, gint plane);

/* A field is a picture subsampled by 2 in y. `fields` is 1 or 2. */
GstOclLayer gst_ocl_layer_field (
    const GstOclLayer *layer, gint field, gint fields);

static inline gint
gst_ocl_floor_div (gint n, gint d)
{
  return n / d - (n % d < 0);
}

static inline gint
gst_ocl_ceil_div (gint n, gint d)
{
  return n / d + (n % d > 0);
}

G_END_DECLS
