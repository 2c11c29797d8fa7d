/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Filtering part of a frame: which windows to filter, and pasting regions. */

#include "filter-private.h"

/* Windows start where vectors and aligned stores do. */
#define WINDOW_ALIGNMENT 16
/* The samples that a device filters in the time that one more window costs. */
#define WINDOW_COST_CPU (16 << 10)
#define WINDOW_COST_GPU (2 << 20)

/* A region on a plane, as PASS_PASTE reads it. */
typedef struct {
  gint columns[2][2]; /* even lanes, then odd; left, then right */
  gint top, bottom;
} Box;

G_STATIC_ASSERT (sizeof (Box) == PASTE_INTS * sizeof (gint));

/* Rounds outward on subsampled layers. */
static Box
box_of (const GstOclPlane *plane, GstOclRect region, gint field, gint fields)
{
  gint scale_y = plane->layers[0].scale[GST_OCL_Y];
  gint top = region.y / scale_y;
  gint bottom = gst_ocl_ceil_div (region.y + region.height, scale_y);
  Box box;

  for (gint parity = 0; parity < 2; parity++) {
    const GstOclLayer *layer =
        &plane->layers[plane->lanes[parity % plane->period].layer];
    gint scale = layer->scale[GST_OCL_X];

    box.columns[parity][0] = region.x / scale * layer->step;
    box.columns[parity][1] =
        gst_ocl_ceil_div (region.x + region.width, scale) * layer->step;
  }

  /* A row of 4:2:0 chroma serves two luma rows of its own field. */
  if (fields == 2 && scale_y == 2) {
    top = gst_ocl_ceil_div (region.y - field, 2);
    bottom = gst_ocl_ceil_div (region.y + region.height - field, 2);
    box.top = top / 2;
    box.bottom = top < bottom ? gst_ocl_ceil_div (bottom, 2) : 0;
  } else {
    box.top = gst_ocl_ceil_div (top - field, fields);
    box.bottom = gst_ocl_ceil_div (bottom - field, fields);
  }
  return box;
}

static GArray *
boxes_of (
    const GstOclPlaneRun *run, const GArray *regions, gint field, gint fields)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (Box));

  for (guint i = 0; i < regions->len; i++) {
    Box box = box_of (run->filter->plane,
        g_array_index (regions, GstOclRect, i), field, fields);

    box.bottom = MIN (box.bottom, run->job.dst.height);
    if (box.top < box.bottom)
      g_array_append_val (boxes, box);
  }
  return boxes;
}

static GstOclRect
window_of (const Box *box)
{
  gint left = MIN (box->columns[0][0], box->columns[1][0]) / WINDOW_ALIGNMENT *
      WINDOW_ALIGNMENT;

  return (GstOclRect){ left, box->top,
    MAX (box->columns[0][1], box->columns[1][1]) - left,
    box->bottom - box->top };
}

static GstOclRect
join (GstOclRect a, GstOclRect b)
{
  gint x = MIN (a.x, b.x), y = MIN (a.y, b.y);

  return (GstOclRect){ x, y, MAX (a.x + a.width, b.x + b.width) - x,
    MAX (a.y + a.height, b.y + b.height) - y };
}

static gdouble
cost (const GstOclPlaneRun *run, GstOclRect window)
{
  return (gdouble) window.width * window.height +
      (run->work->device->is_cpu ? WINDOW_COST_CPU : WINDOW_COST_GPU);
}

GArray *
gst_ocl_regions_windows (
    const GstOclPlaneRun *run, const GArray *regions, gint field, gint fields)
{
  g_autoptr (GArray) boxes = boxes_of (run, regions, field, fields);
  GArray *windows = g_array_new (FALSE, FALSE, sizeof (GstOclRect));
  GstOclRect around = { 0 };
  gdouble apart = 0;

  for (guint i = 0; i < boxes->len; i++) {
    GstOclRect window = window_of (&g_array_index (boxes, Box, i));

    g_array_append_val (windows, window);
    around = i > 0 ? join (around, window) : window;
    apart += cost (run, window);
  }
  if (apart > cost (run, around)) {
    g_array_set_size (windows, 0);
    g_array_append_val (windows, around);
  }
  return windows;
}

void
gst_ocl_regions_paste (
    const GstOclPlaneRun *run, const GArray *regions, gint field, gint fields)
{
  g_autoptr (GArray) boxes = boxes_of (run, regions, field, fields);
  g_autoptr (GArray) strips = g_array_new (FALSE, FALSE, sizeof (Box));
  FilterJob job = run->job;
  gint widest = 0, vectors;

  for (guint i = 0; i < boxes->len; i++) {
    const Box *box = &g_array_index (boxes, Box, i);

    widest = MAX (widest, window_of (box).width);
    for (Box strip = *box; strip.top < box->bottom; strip.top += PASTE_ROWS) {
      strip.bottom = MIN (strip.top + PASTE_ROWS, box->bottom);
      g_array_append_val (strips, strip);
    }
  }
  if (strips->len == 0)
    return;

  vectors = gst_ocl_ceil_div (widest, gst_ocl_filter_vector_lanes (run->work));
  job.pass = PASS_PASTE;
  job.span = run->work->device->is_cpu ? vectors : 1;
  gst_ocl_batch_launch (run->work->batch, gst_ocl_passes_kernel (run, NULL),
      (cl_mem[]){ NULL, run->dst, run->centre,
          gst_ocl_tables_get (run->tables, run->work, strips), NULL, NULL },
      &job, run->work->device->is_cpu ? 1 : vectors, strips->len);
}
