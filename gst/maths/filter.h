/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What oclconvolve and oclsepconv do, whatever the format. */

#pragma once

#include "layout.h"
#include "numbers.h"

G_BEGIN_DECLS

typedef enum {
  GST_OCL_RESPONSE_LINEAR,
  GST_OCL_RESPONSE_ABS,
  GST_OCL_RESPONSE_MAGNITUDE,
} GstOclResponse;

typedef enum {
  GST_OCL_EXTENT_SAME,
  GST_OCL_EXTENT_FULL,
  GST_OCL_EXTENT_VALID,
} GstOclExtent;

/* Fill one in, then resolve it; from then on it does not change. */
typedef struct {
  /* Either a whole kernel, or for each axis taps, a Gaussian or nothing. */
  GstOclNumbers *kernel;
  GstOclNumbers *axes[3];
  gdouble sigma[3];

  gint anchor[2];
  gboolean flip, normalize;
  gdouble gain, bias, sharpen;
  GstOclResponse response;
  GstOclBorder border;
  GstOclExtent extent;
  GstOclChannels channels;
  gint lookahead;

  GstOclNumbers *regions;
  gchar *roi_type;
  gboolean outside;
} GstOclFilter;

GstOclFilter *gst_ocl_filter_new (void);
GstOclFilter *gst_ocl_filter_ref (GstOclFilter *filter);
void gst_ocl_filter_unref (GstOclFilter *filter);

/* Checks the combination, and folds `flip` and `normalize` into the taps. */
gboolean gst_ocl_filter_resolve (GstOclFilter *filter, GError **error);
/* Whether it can run on such frames. */
gboolean gst_ocl_filter_check (
    const GstOclFilter *filter, const GstVideoInfo *in, GError **error);

/* The kernel's size on an axis, which for a Gaussian depends on the depth. */
gint gst_ocl_filter_size (const GstOclFilter *filter, gint axis, gint depth);
/* How much larger than the input the output is. */
gint gst_ocl_filter_growth (const GstOclFilter *filter, gint axis, gint depth);
/* Output pixel n shows input pixel n + shift. */
gint gst_ocl_filter_shift (const GstOclFilter *filter, gint axis, gint depth);

GstOclNumbers *gst_ocl_regions_read (const gchar *text, GError **error);

/* What a filter does along one axis of a layer. */
typedef struct {
  /* From the output pixel to the first tap. */
  gint first;
  /* Only for a Gaussian wide enough to be approximated, in the layer's pixels.
   */
  gdouble wide_sigma, centre;
} GstOclReach;

/* A filter's taps on one layer's grid. */
typedef struct {
  /* Either a block, or a row for each axis. */
  GstOclNumbers *dense;
  GstOclNumbers *axes[3];
  GstOclReach reach[2];
  /* Whether plain float sums would miss by too much. */
  gboolean needs_precision;
} GstOclStencil;

void gst_ocl_stencil_init (GstOclStencil *stencil, const GstOclFilter *filter,
    gint depth, const GstOclLayer *layer, gboolean transposed);
void gst_ocl_stencil_clear (GstOclStencil *stencil);
gint gst_ocl_stencil_size (const GstOclStencil *stencil, gint axis);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstOclFilter, gst_ocl_filter_unref)

G_END_DECLS
