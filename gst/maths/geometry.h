/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What oclwarp does: its settings, composed into one map. */

#pragma once

#include "layout.h"
#include "lens.h"

G_BEGIN_DECLS

typedef enum {
  GST_OCL_FIT_NONE,
  GST_OCL_FIT_EXPAND,
  GST_OCL_FIT_CONTAIN,
  GST_OCL_FIT_COVER,
} GstOclFit;

typedef enum {
  GST_OCL_INTERPOLATION_NEAREST,
  GST_OCL_INTERPOLATION_LOWER,
  GST_OCL_INTERPOLATION_BILINEAR,
  GST_OCL_INTERPOLATION_COSINE,
  GST_OCL_INTERPOLATION_BICUBIC,
  GST_OCL_INTERPOLATION_LANCZOS,
} GstOclInterpolation;

/* The numbers are borrowed, and may be NULL. */
typedef struct {
  const GstOclNumbers *camera, *distortion;
  GstOclLensModel lens;

  const GstOclNumbers *matrix, *src_corners, *dst_corners;
  gboolean inverse;

  gdouble scale[2], angle, translate[2];
  GstOclFit fit;
} GstOclFraming;

typedef struct {
  GstOclInterpolation interpolation;
  gdouble cubic_a;
  gboolean antialias;
  GstOclBorder border;
  guint32 background;
} GstOclSampling;

typedef struct {
  gint width, height;
  gdouble pixel_aspect;
} GstOclCanvas;

/* All in luma pixels, whose centres are whole numbers. */
typedef struct {
  GstOclCanvas in, out;
  gboolean has_lens;
  GstOclLens lens;
  /* From the corrected input to the output, and back. */
  GstOclMatrix forward, backward;
} GstOclGeometry;

GstOclCanvas gst_ocl_canvas_of (const GstVideoInfo *info);
/* Top left, top right, bottom right, bottom left. */
void gst_ocl_canvas_corners (
    const GstOclCanvas *canvas, GstOclPoint corners[4]);

/* The size that the output takes where downstream leaves it open. Set its
 * pixel aspect first. */
gboolean gst_ocl_framing_choose_size (const GstOclFraming *framing,
    const GstVideoInfo *in, GstOclCanvas *out, GError **error);

gboolean gst_ocl_geometry_init (GstOclGeometry *geometry,
    const GstOclFraming *framing, const GstVideoInfo *in,
    const GstOclCanvas *out, GError **error);

gboolean gst_ocl_geometry_is_identity (const GstOclGeometry *geometry);
/* FALSE where the output shows no side of the input. */
gboolean gst_ocl_geometry_to_input (
    const GstOclGeometry *geometry, GstOclPoint *point);
/* The box round an input rectangle's picture. FALSE if none of it shows. */
gboolean gst_ocl_geometry_map_rect (
    const GstOclGeometry *geometry, GstOclRect *rect);

G_END_DECLS
