/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Projective maps of the plane. */

#pragma once

#include "numbers.h"

G_BEGIN_DECLS

typedef struct {
  gdouble x, y;
} GstOclPoint;

/* Row-major. Its sign matters: the side that is drawn has a positive w. */
typedef struct {
  gdouble m[9];
} GstOclMatrix;

/* Exact at multiples of 90. */
void gst_ocl_sincos_degrees (gdouble degrees, gdouble *sine, gdouble *cosine);

/* x * scale_x + shift_x, and so for y. */
GstOclMatrix gst_ocl_matrix_stretch (
    gdouble scale_x, gdouble scale_y, gdouble shift_x, gdouble shift_y);
/* First `first`, then `second`. */
GstOclMatrix gst_ocl_matrix_then (GstOclMatrix first, GstOclMatrix second);
GstOclMatrix gst_ocl_matrix_scale (GstOclMatrix matrix, gdouble factor);
GstOclMatrix gst_ocl_matrix_invert (GstOclMatrix matrix);
gdouble gst_ocl_matrix_determinant (GstOclMatrix matrix);
gboolean gst_ocl_matrix_has_inverse (GstOclMatrix matrix);
/* Takes one convex quadrilateral to another, with w positive inside. */
GstOclMatrix gst_ocl_matrix_between (
    const GstOclPoint from[4], const GstOclPoint to[4]);

/* Returns w. `result` may be NULL. */
gdouble gst_ocl_matrix_apply (
    GstOclMatrix matrix, GstOclPoint point, GstOclPoint *result);

/* Each reads a property's text, and checks it. */
GstOclNumbers *gst_ocl_matrix_read (const gchar *text, GError **error);
GstOclNumbers *gst_ocl_corners_read (const gchar *text, GError **error);
/* Completes a 2x3 matrix. */
GstOclMatrix gst_ocl_matrix_from_numbers (const GstOclNumbers *numbers);

G_END_DECLS
