/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Filtering part of a frame: which windows to filter, and pasting regions. */

#include "filter-private.h"

/* Windows start where vectors and aligned stores do. */
static constexpr gint WINDOW_ALIGNMENT = 16;
/* The samples that a device filters in the time that one more window costs. */
static constexpr gint WINDOW_COST_CPU = 16 << 10;
static constexpr gint WINDOW_COST_GPU = 2 << 20;

/* A region on a plane, as PASS_PASTE reads it. */
typedef struct {
  gint columns[2][2]; /* even lanes, then odd; left, then right */
  gint rows[2];
} Box;

static_assert (sizeof (Box) == PASTE_INTS * sizeof (gint));

/* Pixels from..to of a line of `size`, as samples that serve `scale` each. */
static void
to_samples (
    gint from, gint to, gint size, gint scale, gboolean inward, gint range[2])
{
  range[0] = inward ? gst_ocl_ceil_div (from, scale) : from / scale;
  range[1] = inward && to < size ? to / scale : gst_ocl_ceil_div (to, scale);
  if (from >= to || range[1] < range[0])
    range[1] = range[0];
}

static Box
box_of (
    const GstOclPlaneRun *run, const GstOclRegions *regions, GstOclRect rect)
{
  const GstOclPlane *plane = run->filter->plane;
  /* A row of 4:2:0 chroma serves two luma rows of its own field. */
  gint rows[] = { rect.y, rect.y + rect.height, regions->height };
  Box box;

  for (gint parity = 0; parity < 2; parity++) {
    const GstOclLayer *layer =
        &plane->layers[plane->lanes[parity % plane->period].layer];

    to_samples (rect.x, rect.x + rect.width, regions->width,
        layer->scale[GST_OCL_X], regions->inward, box.columns[parity]);
    box.columns[parity][0] *= layer->step;
    box.columns[parity][1] *= layer->step;
  }
  for (gint i = 0; i < 3; i++)
    rows[i] = gst_ocl_ceil_div (rows[i] - regions->field, regions->fields);
  to_samples (rows[0], rows[1], rows[2], plane->layers[0].scale[GST_OCL_Y],
      regions->inward, box.rows);

  /* With an odd number of chroma rows, a field may lack its last. */
  box.rows[1] = MIN (box.rows[1], run->job.dst.height);
  return box;
}

static GArray *
boxes_of (const GstOclPlaneRun *run, const GstOclRegions *regions)
{
  GArray *boxes = g_array_new (FALSE, FALSE, sizeof (Box));

  for (guint i = 0; i < regions->count; i++) {
    Box box = box_of (run, regions, regions->rects[i]);

    if (box.rows[0] < box.rows[1])
      g_array_append_val (boxes, box);
  }
  return boxes;
}

static GstOclRect
window_of (const Box *box)
{
  gint left = MIN (box->columns[0][0], box->columns[1][0]) / WINDOW_ALIGNMENT *
      WINDOW_ALIGNMENT;

  return (GstOclRect){ left, box->rows[0],
    MAX (box->columns[0][1], box->columns[1][1]) - left,
    box->rows[1] - box->rows[0] };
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
    const GstOclPlaneRun *run, const GstOclRegions *regions)
{
  g_autoptr (GArray) boxes = boxes_of (run, regions);
  GArray *windows = g_array_new (FALSE, FALSE, sizeof (GstOclRect));
  GstOclRect around = {};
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
gst_ocl_regions_paste (const GstOclPlaneRun *run, const GstOclRegions *regions)
{
  g_autoptr (GArray) boxes = boxes_of (run, regions);
  g_autoptr (GArray) strips = g_array_new (FALSE, FALSE, sizeof (Box));
  PassJob job = { .filter = run->job, .pass.kind = PASS_PASTE };
  gint widest = 0, vectors;

  for (guint i = 0; i < boxes->len; i++) {
    const Box *box = &g_array_index (boxes, Box, i);

    widest = MAX (widest, window_of (box).width);
    for (Box strip = *box; strip.rows[0] < box->rows[1];
        strip.rows[0] += PASTE_ROWS) {
      strip.rows[1] = MIN (strip.rows[0] + PASTE_ROWS, box->rows[1]);
      g_array_append_val (strips, strip);
    }
  }
  if (widest == 0)
    return;

  vectors = gst_ocl_ceil_div (widest, gst_ocl_filter_vector_lanes (run->work));
  job.span = run->work->device->is_cpu ? vectors : 1;
  gst_ocl_batch_launch (run->work->batch, gst_ocl_passes_kernel (run, NULL),
      (cl_mem[]){ NULL, run->dst, run->centre,
          gst_ocl_tables_get (run->tables, run->work, strips), NULL, NULL },
      &job, run->work->device->is_cpu ? 1 : vectors, strips->len);
}
