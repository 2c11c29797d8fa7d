/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Blurs along a chain's axis whose cost does not grow with their width. */

#pragma once

#include "chain.h"

G_BEGIN_DECLS

/* Coarser grids would leave a GPU too few work-items. */
static constexpr gint GST_OCL_MAX_COARSE_FACTOR = 32;

/* The factor by which a Gaussian may be shrunk; 1 if it may not. */
gint gst_ocl_coarse_factor (
    const GstOclPlaneFilter *filter, const GstOclStencil *stencil, gint axis);

/* A wide Gaussian is shrunk under a tent, blurred, and expanded again. */
typedef struct {
  gint factor;
  /* The blur that is left to do on the coarse grid, and its outputs. */
  gdouble sigma;
  GstOclRange blurred;
  /* How to get back. */
  gdouble phase;
  GstOclRange window;
} GstOclCoarse;

GstOclCoarse gst_ocl_chain_shrink (
    GstOclChain *chain, const GstOclReach *reach, gint factor);
/* `kind` is PASS_LINE or PASS_COLUMN. Set the window to `blurred` first. */
void gst_ocl_chain_blur (
    GstOclChain *chain, const GstOclCoarse *coarse, gint kind);
void gst_ocl_chain_expand (
    GstOclChain *chain, const GstOclCoarse *coarse, GstOclSurface to);

/* A long box is a running sum. */
gboolean gst_ocl_is_long_box (
    const GstOclWork *work, const GstOclStencil *stencil, gint axis);
void gst_ocl_chain_slide (
    GstOclChain *chain, const GstOclStencil *stencil, GstOclSurface to);

G_END_DECLS
