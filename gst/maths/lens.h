/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* OpenCV's lens models. */

#pragma once

#include "homography.h"

G_BEGIN_DECLS

typedef enum {
  GST_OCL_LENS_PINHOLE,
  GST_OCL_LENS_FISHEYE,
} GstOclLensModel;

typedef struct {
  GstOclLensModel model;
  /* From the lens's units to corrected pixels. */
  GstOclMatrix camera;
  gdouble k[8];
  /* Beyond the first the model folds back, and would draw a ghost. The second
   * is as far as it is drawn, which is no nearer than the frame's corners. */
  gdouble fold_radius, max_radius;
} GstOclLens;

GstOclNumbers *gst_ocl_camera_read (const gchar *text, GError **error);
GstOclNumbers *gst_ocl_distortion_read (const gchar *text, GError **error);

gboolean gst_ocl_lens_init (GstOclLens *lens, GstOclLensModel model,
    const GstOclNumbers *camera, const GstOclNumbers *distortion,
    const GstOclPoint frame[4], GError **error);

/* From a corrected pixel to the camera's own. FALSE beyond the model. */
gboolean gst_ocl_lens_distort (const GstOclLens *lens, GstOclPoint *point);
/* The reverse. What lies beyond the model goes to its rim. */
GstOclPoint gst_ocl_lens_correct (const GstOclLens *lens, GstOclPoint point);

G_END_DECLS
