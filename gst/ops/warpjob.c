/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Carries a geometry over to one layer's own samples, and works out where the
 * kernel may skip its checks. */

#include "warpop.h"

#include <math.h>

static_assert ((gint) GST_OCL_INTERPOLATION_LANCZOS == METHOD_LANCZOS &&
    (gint) GST_OCL_INTERPOLATION_COSINE == METHOD_COSINE);

/* With a constant border all footprints together are no larger than the
 * input. A repeating one has no such bound near the horizon. */
static constexpr gint MAX_PROBES_CONSTANT = 4096;
static constexpr gint MAX_PROBES_REPEATING = 64;
static constexpr gint MAX_PROBES = 1 << 20;

/* From a layer's samples, counted from `origin`, to luma pixels. */
static GstOclMatrix
to_luma (const GstOclLayer *layer, const gint origin[2])
{
  return gst_ocl_matrix_stretch (layer->scale[0], layer->scale[1],
      layer->site[0] + origin[0] * layer->scale[0],
      layer->site[1] + origin[1] * layer->scale[1]);
}

static void
set_edges (gfloat edges[4], const GstOclCanvas *canvas, GstOclMatrix from_luma)
{
  GstOclPoint corners[4];

  gst_ocl_canvas_corners (canvas, corners);
  for (gsize far = 0; far < 2; far++) {
    GstOclPoint p;

    gst_ocl_matrix_apply (from_luma, corners[2 * far], &p);
    edges[2 * far] = (gfloat) p.x;
    edges[2 * far + 1] = (gfloat) p.y;
  }
}

static GstOclPoint
corner_of (const gfloat edges[4], gint corner)
{
  return (GstOclPoint){ edges[corner & 1 ? 2 : 0], edges[corner & 2 ? 3 : 1] };
}

/* Scales w to at most 1, and rids whole-pixel moves of rounding error. */
static GstOclMatrix
tidy (WarpJob *job, GstOclMatrix map)
{
  gdouble largest = 0;

  for (gint i = 0; i < 4; i++)
    largest = fmax (largest,
        fabs (gst_ocl_matrix_apply (map, corner_of (job->frame, i), NULL)));
  map = gst_ocl_matrix_scale (map, 1 / largest);

  for (gint i = 0; i < 9 && fabs (map.m[8] - 1) < 1e-10; i++) {
    gdouble snapped = round (map.m[i] * 1024) / 1024;

    if (fabs (map.m[i] - snapped) < 1e-9)
      map.m[i] = snapped;
  }
  for (gint i = 0; i < 9; i++)
    job->matrix[i] = (gfloat) map.m[i];
  return map;
}

static void
set_lens (WarpJob *job, const GstOclLens *lens, GstOclMatrix from_luma)
{
  GstOclMatrix camera = gst_ocl_matrix_then (lens->camera, from_luma);

  job->lens = lens->model == GST_OCL_LENS_FISHEYE ? LENS_FISHEYE : LENS_PINHOLE;
  for (gint i = 0; i < 8; i++)
    job->distortion[i] = (gfloat) lens->k[i];
  for (gsize axis = 0; axis < 2; axis++) {
    job->focal[axis] = (gfloat) camera.m[4 * axis];
    job->principal[axis] = (gfloat) camera.m[3 * axis + 2];
  }
  job->max_radius2 = (gfloat) (lens->max_radius * lens->max_radius);
}

/* The most that a step in the output can move in the input, wherever the
 * output shows the picture. Each factor peaks at a corner. */
static gdouble
largest_step (const WarpJob *job, GstOclMatrix map, gdouble aspect)
{
  const gdouble *m = map.m;
  GstOclMatrix forward = gst_ocl_matrix_invert (map);
  gdouble stretch = 0, least_in_frame = INFINITY, most_in_picture = 0;

  for (gint i = 0; i < 4; i++) {
    GstOclPoint p = corner_of (job->picture, i);
    gdouble ux = m[0] - m[6] * p.x, uy = (m[1] - m[7] * p.x) * aspect;
    gdouble vx = (m[3] - m[6] * p.y) / aspect, vy = m[4] - m[7] * p.y;

    stretch = fmax (
        stretch, (hypot (ux + vy, vx - uy) + hypot (ux - vy, vx + uy)) / 2);
    least_in_frame = fmin (least_in_frame,
        gst_ocl_matrix_apply (map, corner_of (job->frame, i), NULL));
    most_in_picture =
        fmax (most_in_picture, gst_ocl_matrix_apply (forward, p, NULL));
  }
  return stretch *
      (least_in_frame > 0 ? fmin (1 / least_in_frame, most_in_picture)
                          : most_in_picture);
}

static gfloat
probe_budget (const GstOclGeometry *geometry, const GstOclSampling *sampling)
{
  gdouble shrink = (gdouble) geometry->in.width * geometry->in.height /
      geometry->out.width / geometry->out.height;

  if (!sampling->antialias ||
      sampling->interpolation <= GST_OCL_INTERPOLATION_LOWER)
    return 1;
  return (gfloat) fmin (MAX_PROBES,
      fmax (4 * shrink,
          sampling->border == GST_OCL_BORDER_CONSTANT ? MAX_PROBES_CONSTANT
                                                      : MAX_PROBES_REPEATING));
}

/* Samples keep `margin` from the picture's edge, and their probes lie within
 * `spread` of them. */
static void
set_safe_area (WarpJob *job, gdouble margin, gdouble spread)
{
  gint reach = job->method == METHOD_LANCZOS ? 3
      : job->method == METHOD_BICUBIC        ? 2
                                             : 1;
  /* Word reads pass a row's last tap by up to 3 pixels, and an alpha plane of
   * odd size lacks the last of its block. */
  const gint ends[] = { job->src.width - 3, job->src.height - 1 };

  for (gint axis = 0; axis < 2; axis++) {
    job->safe[axis] =
        (gfloat) fmax (reach + spread - 0.75 - job->src_origin[axis],
            job->picture[axis] + margin);
    job->safe[2 + axis] =
        (gfloat) fmin (ends[axis] - reach - spread - job->src_origin[axis],
            job->picture[2 + axis] - margin);
  }
}

void
gst_ocl_warp_job_fence (WarpJob *job, gint width, gint height)
{
  const gfloat *w = job->matrix + 6;

  for (gsize side = 0; side < 4; side++) {
    const gfloat *row = job->matrix + 3 * (side % 2);
    gfloat *fence = job->fences[side];

    for (gint i = 0; i < 3; i++)
      fence[i] = (row[i] - job->safe[side] * w[i]) * (side < 2 ? 1.0F : -1.0F);
    fence[2] += fminf (fence[0] * (gfloat) (width - 1), 0) +
        fminf (fence[1] * (gfloat) (height - 1), 0);
    /* Opposite fences that have passed each other would admit a ghost. */
    if (job->safe[side % 2] >= job->safe[side % 2 + 2])
      fence[0] = fence[1] = fence[2] = 0;
  }
}

void
gst_ocl_warp_job_map (WarpJob *job, const GstOclWork *work,
    const GstOclGeometry *geometry, const GstOclSampling *sampling,
    const GstOclLayer *layer, gint fields)
{
  GstOclMatrix from_output, to_input, map;
  gdouble step = INFINITY, shrink = INFINITY;

  job->aspect = (gfloat) layer->scale[0] / (gfloat) layer->scale[1];
  job->src_origin[0] = job->src.width / 2;
  job->src_origin[1] = job->src.height / 2;
  job->dst_origin[0] = job->dst.width / 2;
  job->dst_origin[1] = job->dst.height / 2;
  from_output = to_luma (layer, job->dst_origin);
  to_input = gst_ocl_matrix_invert (to_luma (layer, job->src_origin));
  set_edges (job->picture, &geometry->in, to_input);
  set_edges (job->frame, &geometry->out, gst_ocl_matrix_invert (from_output));

  /* A sample stands for its block of luma pixels, wherever it is sited. */
  for (gint axis = 0; axis < 2; axis++) {
    gint block = layer->scale[axis] / (axis == GST_OCL_Y ? fields : 1);
    gdouble start = -0.5 - fmod (layer->site[axis], block);

    job->cell[axis] = (gfloat) (start / layer->scale[axis]);
    job->cell[2 + axis] = (gfloat) ((start + block) / layer->scale[axis]);
  }

  map = gst_ocl_matrix_then (from_output, geometry->backward);
  if (geometry->has_lens) {
    tidy (job,
        gst_ocl_matrix_then (
            map, gst_ocl_matrix_invert (geometry->lens.camera)));
    set_lens (job, &geometry->lens, to_input);
  } else {
    map = tidy (job, gst_ocl_matrix_then (map, to_input));
    step = largest_step (job, map, 1);
    shrink = largest_step (job, map, job->aspect);
  }

  job->max_probes = shrink > 1.001 ? probe_budget (geometry, sampling) : 1;
  /* A GPU's kernel has no registers to spare for this path. */
  job->probes_evenly = work->device->is_cpu && job->max_probes > 1 &&
      !geometry->has_lens && job->matrix[6] == 0 && job->matrix[7] == 0;
  job->check_each_pixel =
      !job->probes_evenly && (job->max_probes > 1 || step > 8);
  /* No corner of a cell is further than 1.1 steps from its sample, nor a probe
   * than half the diagonal of its footprint. */
  set_safe_area (job, job->check_each_pixel ? 0 : 1.1 * step,
      job->probes_evenly ? 0.75 * shrink : 0);
}
