/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the parts of the filter operation share. */

#pragma once

#include "filterop.h"

G_BEGIN_DECLS

/* A filter on one plane, or on a field of it. */
typedef struct {
  const GstOclPlane *plane;
  /* Two for a magnitude: the kernel's and its transpose's. */
  gint results;
  GstOclStencil stencils[2][2]; /* by result, then layer */
  /* Nothing here changes, though it may move. */
  gboolean is_untouched;
  /* How much gain and sharpening magnify an error. */
  gdouble leverage;
  /* What holds for every frame: border, gain and the like. */
  FilterJob job;
} GstOclPlaneFilter;

void gst_ocl_plane_filter_init (GstOclPlaneFilter *self,
    const GstOclFilter *filter, const GstOclLayout *layout, gint plane,
    gint fields);
void gst_ocl_plane_filter_clear (GstOclPlaneFilter *self);

/* The taps of all results and layers along an axis, in steps of the finest
 * layer: the first one's offset, and how many there are. */
typedef struct {
  gint first, count;
} GstOclSpan;

GstOclSpan gst_ocl_plane_filter_span (const GstOclPlaneFilter *self, gint axis);
/* The tap at an offset, or 0 beyond the kernel. For a separable filter `axis`
 * says which row to read, and only that part of `at` counts. */
gdouble gst_ocl_plane_filter_tap (const GstOclPlaneFilter *self, gint result,
    gint parity, gint axis, const gint at[3]);
/* Appends that tap to an array of doubles, once for each layer. */
void gst_ocl_plane_filter_append (const GstOclPlaneFilter *self, GArray *table,
    gint result, gint axis, const gint at[3]);

enum {
  GST_OCL_SCRATCH_PING,
  GST_OCL_SCRATCH_PONG,
  GST_OCL_SCRATCH_COARSE,
  GST_OCL_SCRATCH_ROWS,
  GST_OCL_SCRATCH_FIRST_RESULT,
  GST_OCL_SCRATCH_FRAME,
  GST_OCL_N_SCRATCH
};

/* A plane filter, bound to the buffers of one frame. */
typedef struct {
  GstOclWork *work;
  const GstOclLayout *layout;
  const GstOclPlaneFilter *filter;
  GstOclTables *tables;
  GstOclScratch *scratch;
  /* The general kernels found so far: down the plane, then across each layer.
   */
  GstOclKernel **passes;
  FilterJob job;
  cl_mem src, dst, centre;
} GstOclPlaneRun;

static inline gint
gst_ocl_filter_vector_lanes (const GstOclWork *work)
{
  return work->device->is_cpu ? 16 : 4;
}

/* The run's job, with the taps of `span`. */
FilterJob gst_ocl_plane_run_job (
    const GstOclPlaneRun *run, const GstOclSpan span[3]);
GString *gst_ocl_plane_options (const GstOclPlaneRun *run, gint alignment);

/* Doubles as the kernels' floats. With `remainders`, what each lost follows. */
GArray *gst_ocl_taps_to_floats (const GArray *taps, gboolean remainders);

/* How a tuned kernel covers a plane. Zero it to start. */
typedef struct {
  /* NULL if only the general passes can do the job. */
  GstOclKernel *kernel;
  guint group_size;
  /* The alignment of rows that it was chosen for. */
  gint alignment;
  /* The taps, padded with zeros to suit the loops, and in their order. */
  GstOclSpan span[3];
  GArray *table;
  /* The samples and rows that a group makes. */
  gint tile[2];
} GstOclSchedule;

/* Chooses a kernel and starts its build, unless the last choice still holds.
 * Clear the schedule when the filter changes. */
void gst_ocl_schedule_update (
    GstOclSchedule *schedule, const GstOclPlaneRun *run);
void gst_ocl_schedule_clear (GstOclSchedule *schedule);
void gst_ocl_schedule_run (
    const GstOclSchedule *schedule, const GstOclPlaneRun *run);

/* Whether a chain of general passes beats going through every tap. */
gboolean gst_ocl_passes_are_cheaper (const GstOclPlaneRun *run);
/* The kernel for passes down the plane, or else `across` a layer of it. */
GstOclKernel *gst_ocl_passes_kernel (
    const GstOclPlaneRun *run, const GstOclLayer *across);
void gst_ocl_passes_run (const GstOclPlaneRun *run);

/* Rectangles in the luma pixels of a frame, as one of its fields sees them. */
typedef struct {
  const GstOclRect *rects;
  guint count;
  gint width, height, field, fields;
  /* What is filtered rounds outward, so what is spared rounds inward. */
  gboolean inward;
} GstOclRegions;

/* The parts of the plane to filter so that all regions are: an array of
 * GstOclRect in samples and rows. */
GArray *gst_ocl_regions_windows (
    const GstOclPlaneRun *run, const GstOclRegions *regions);
/* Copies the regions from the run's centre to its output. */
void gst_ocl_regions_paste (
    const GstOclPlaneRun *run, const GstOclRegions *regions);

G_END_DECLS
