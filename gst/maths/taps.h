/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Kernels: reading them by name or number, and reshaping them. */

#pragma once

#include "numbers.h"

G_BEGIN_DECLS

static constexpr gint GST_OCL_MAX_KERNEL_SIDE = 127;
static constexpr gint GST_OCL_MAX_AXIS_TAPS = 2049;
static constexpr gint GST_OCL_MAX_FRAMES = 32;
static constexpr gint GST_OCL_MAX_SIGMA = 256;

/* Each reads a property's text, and holds it to the limits. */
GstOclNumbers *gst_ocl_taps_read_kernel (const gchar *text, GError **error);
GstOclNumbers *gst_ocl_taps_read_file (const gchar *path, GError **error);
GstOclNumbers *gst_ocl_taps_read_axis (const gchar *text, GError **error);
GstOclNumbers *gst_ocl_taps_read_time (const gchar *text, GError **error);

/* `count` taps of 1 / count, in a row. */
GstOclNumbers *gst_ocl_taps_box (gint count);
/* A row of sum 1 whose tap i lies at `first` + i. */
GstOclNumbers *gst_ocl_taps_gaussian (
    gdouble sigma, gdouble centre, gint radius, gint *first);

/* The same numbers in another shape, back to front if `reverse`. */
GstOclNumbers *gst_ocl_taps_reshape (const GstOclNumbers *taps, gint width,
    gint height, gint frames, gboolean reverse);
GstOclNumbers *gst_ocl_taps_transpose (const GstOclNumbers *taps);
void gst_ocl_taps_normalize (GstOclNumbers *taps);

/* Carries taps to a grid `scale` times as coarse in x and y, sharing each
 * between its two nearest samples. `first` moves with them. */
GstOclNumbers *gst_ocl_taps_subsample (
    const GstOclNumbers *taps, const gint scale[2], gint first[2]);

/* The product of three rows, along x, y and time. */
GstOclNumbers *gst_ocl_taps_multiply (GstOclNumbers *const axes[3]);
/* Finds rows whose product misses the taps by `tolerance` at most, in all. */
gboolean gst_ocl_taps_factor (
    const GstOclNumbers *taps, gdouble tolerance, GstOclNumbers *axes[3]);

G_END_DECLS
