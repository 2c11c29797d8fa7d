/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "geometry.h"

#include "error.h"

#include <math.h>
#include <string.h>

/* A lens bends edges, so each is followed in this many pieces. */
static constexpr gint EDGE_PIECES = 32;
static constexpr gint OUTLINE_POINTS = 4 * EDGE_PIECES;
/* Pixels of rounding error that must not grow a box or a frame. */
static constexpr gdouble SLACK = 1e-6;
/* Kernels hold the map in floats. */
static constexpr gdouble MAX_ENTRY = 1e15;

typedef struct {
  gdouble left, top, right, bottom;
} Bounds;

GstOclCanvas
gst_ocl_canvas_of (const GstVideoInfo *info)
{
  return (GstOclCanvas){ info->width, info->height,
    info->par_n > 0 ? (gdouble) info->par_n / info->par_d : 1 };
}

static void
rect_corners (GstOclRect rect, GstOclPoint corners[4])
{
  for (gint i = 0; i < 4; i++)
    corners[i] =
        (GstOclPoint){ rect.x - 0.5 + (i == 1 || i == 2 ? rect.width : 0),
          rect.y - 0.5 + (i >= 2 ? rect.height : 0) };
}

static GstOclRect
whole (const GstOclCanvas *canvas)
{
  return (GstOclRect){ 0, 0, canvas->width, canvas->height };
}

void
gst_ocl_canvas_corners (const GstOclCanvas *canvas, GstOclPoint corners[4])
{
  rect_corners (whole (canvas), corners);
}

static GstOclPoint
centre_of (const GstOclCanvas *canvas)
{
  return (GstOclPoint){ (canvas->width - 1) / 2.0, (canvas->height - 1) / 2.0 };
}

/* Returns how many points go round the rectangle. */
static gint
trace (GstOclRect rect, gboolean is_bent, GstOclPoint *points)
{
  gint pieces = is_bent ? EDGE_PIECES : 1;
  GstOclPoint corners[4];

  rect_corners (rect, corners);
  for (gint i = 0; i < 4 * pieces; i++) {
    GstOclPoint a = corners[i / pieces], b = corners[(i / pieces + 1) % 4];
    gdouble t = (gdouble) (i % pieces) / pieces;

    points[i] = (GstOclPoint){ a.x + t * (b.x - a.x), a.y + t * (b.y - a.y) };
  }
  return 4 * pieces;
}

static gint
trace_corrected (
    const GstOclGeometry *geometry, GstOclRect rect, GstOclPoint *points)
{
  gint count = trace (rect, geometry->has_lens, points);

  for (gint i = 0; i < count && geometry->has_lens; i++)
    points[i] = gst_ocl_lens_correct (&geometry->lens, points[i]);
  return count;
}

static Bounds
bounds_of (const GstOclPoint *points, gint count, GstOclMatrix map)
{
  Bounds bounds = { INFINITY, INFINITY, -INFINITY, -INFINITY };

  for (gint i = 0; i < count; i++) {
    GstOclPoint p;

    gst_ocl_matrix_apply (map, points[i], &p);
    bounds = (Bounds){ fmin (bounds.left, p.x), fmin (bounds.top, p.y),
      fmax (bounds.right, p.x), fmax (bounds.bottom, p.y) };
  }
  return bounds;
}

/* The sign of w over a canvas, or 0 if the horizon crosses it. */
static gint
side_of (GstOclMatrix map, const GstOclCanvas *canvas)
{
  GstOclPoint corners[4];
  gboolean positive = FALSE, negative = FALSE;

  gst_ocl_canvas_corners (canvas, corners);
  for (gint i = 0; i < 4; i++) {
    gdouble w = gst_ocl_matrix_apply (map, corners[i], NULL);

    positive |= w > 0;
    negative |= w < 0;
  }
  return positive - negative;
}

static GstOclMatrix
map_of_matrix (const GstOclGeometry *geometry, const GstOclFraming *framing)
{
  GstOclMatrix map = gst_ocl_matrix_from_numbers (framing->matrix);
  gint side;

  if (framing->inverse)
    map = gst_ocl_matrix_invert (map);
  side = side_of (map, &geometry->in);
  if (side == 0)
    side = side_of (gst_ocl_matrix_invert (map), &geometry->out);
  if (side == 0)
    side = gst_ocl_matrix_determinant (map) > 0 ? 1 : -1;
  return gst_ocl_matrix_scale (map, side);
}

/* Scales about `from`, and puts it at `to`. */
static GstOclMatrix
place (GstOclPoint from, gdouble scale_x, gdouble scale_y, GstOclPoint to)
{
  return gst_ocl_matrix_stretch (
      scale_x, scale_y, to.x - scale_x * from.x, to.y - scale_y * from.y);
}

static GstOclMatrix
base_map (const GstOclGeometry *geometry, const GstOclFraming *framing)
{
  const GstOclCanvas *in = &geometry->in, *out = &geometry->out;
  GstOclPoint from[4], to[4];

  if (framing->matrix)
    return map_of_matrix (geometry, framing);
  if (framing->fit != GST_OCL_FIT_NONE && !framing->src_corners &&
      !framing->dst_corners)
    return place (centre_of (in), in->pixel_aspect / out->pixel_aspect, 1,
        centre_of (out));

  gst_ocl_canvas_corners (in, from);
  gst_ocl_canvas_corners (out, to);
  if (framing->src_corners)
    memcpy (from, framing->src_corners->values, sizeof from);
  if (framing->dst_corners)
    memcpy (to, framing->dst_corners->values, sizeof to);
  return gst_ocl_matrix_between (from, to);
}

static GstOclMatrix
adjustment (const GstOclCanvas *out, const GstOclFraming *framing)
{
  GstOclPoint centre = centre_of (out);
  gdouble sine, cosine, aspect = out->pixel_aspect;

  gst_ocl_sincos_degrees (framing->angle, &sine, &cosine);
  return gst_ocl_matrix_then (
      place (centre, framing->scale[0], framing->scale[1], (GstOclPoint){}),
      (GstOclMatrix){ { cosine, -sine / aspect,
          centre.x + framing->translate[0], sine * aspect, cosine,
          centre.y + framing->translate[1], 0, 0, 1 } });
}

/* Everything but `fit`. */
static gboolean
compose (GstOclGeometry *geometry, const GstOclFraming *framing,
    const GstVideoInfo *in, GstOclCanvas out, GError **error)
{
  GstOclPoint frame[4];

  *geometry = (GstOclGeometry){ .in = gst_ocl_canvas_of (in), .out = out };
  if (framing->matrix && (framing->src_corners || framing->dst_corners))
    return gst_ocl_refuse (error, "matrix: cannot be set together with %s",
        framing->src_corners ? "src-corners" : "dst-corners");

  gst_ocl_canvas_corners (&geometry->in, frame);
  geometry->has_lens =
      framing->distortion || framing->lens == GST_OCL_LENS_FISHEYE;
  if (geometry->has_lens &&
      !gst_ocl_lens_init (&geometry->lens, framing->lens, framing->camera,
          framing->distortion, frame, error))
    return FALSE;

  geometry->forward = gst_ocl_matrix_then (
      base_map (geometry, framing), adjustment (&out, framing));
  return TRUE;
}

static gboolean
picture_bounds (const GstOclGeometry *geometry, Bounds *bounds, GError **error)
{
  GstOclPoint outline[OUTLINE_POINTS];
  gint count = trace_corrected (geometry, whole (&geometry->in), outline);

  *bounds = bounds_of (outline, count, geometry->forward);
  for (gint i = 0; i < count; i++)
    if (gst_ocl_matrix_apply (geometry->forward, outline[i], NULL) <= 0)
      return gst_ocl_refuse (error,
          "fit: the horizon crosses the picture, so no frame can hold it");
  return TRUE;
}

static gdouble
round_up (gdouble length, guint subsampling)
{
  gdouble unit = 1 << subsampling;

  return fmax (ceil ((length - SLACK) / unit), 1) * unit;
}

/* Composes for an output of the input's size, which is where `expand` starts
 * from, and finds the size that holds the result. */
static gboolean
compose_expanded (GstOclGeometry *geometry, const GstOclFraming *framing,
    const GstVideoInfo *in, gdouble pixel_aspect, Bounds *bounds,
    GstOclPoint *size, GError **error)
{
  GstOclCanvas start = { in->width, in->height, pixel_aspect };

  if (!compose (geometry, framing, in, start, error) ||
      !picture_bounds (geometry, bounds, error))
    return FALSE;
  size->x = round_up (bounds->right - bounds->left, in->finfo->w_sub[1]);
  size->y = round_up (bounds->bottom - bounds->top, in->finfo->h_sub[1]);
  return TRUE;
}

gboolean
gst_ocl_framing_choose_size (const GstOclFraming *framing,
    const GstVideoInfo *in, GstOclCanvas *out, GError **error)
{
  GstOclPoint size = { in->width, in->height };
  GstOclGeometry geometry;
  Bounds bounds;

  if (framing->fit == GST_OCL_FIT_EXPAND &&
      !compose_expanded (
          &geometry, framing, in, out->pixel_aspect, &bounds, &size, error))
    return FALSE;
  out->width = (gint) fmin (size.x, G_MAXINT);
  out->height = (gint) fmin (size.y, G_MAXINT);
  return TRUE;
}

static void
zoom_about_centre (GstOclGeometry *geometry, gdouble zoom)
{
  GstOclPoint centre = centre_of (&geometry->out);

  geometry->forward = gst_ocl_matrix_then (
      geometry->forward, place (centre, zoom, zoom, centre));
}

static gboolean
contain (GstOclGeometry *geometry, GError **error)
{
  const GstOclCanvas *out = &geometry->out;
  GstOclPoint centre = centre_of (out);
  Bounds b;

  if (!picture_bounds (geometry, &b, error))
    return FALSE;
  zoom_about_centre (geometry,
      fmin (out->width / 2.0 / fmax (b.right - centre.x, centre.x - b.left),
          out->height / 2.0 / fmax (b.bottom - centre.y, centre.y - b.top)));
  return TRUE;
}

/* Whether the output, `view` times as large, would show only the picture. */
static gboolean
is_covered (const GstOclGeometry *geometry, gdouble view)
{
  GstOclPoint outline[OUTLINE_POINTS], centre = centre_of (&geometry->out);
  gint count = trace (whole (&geometry->out), geometry->has_lens, outline);

  for (gint i = 0; i < count; i++) {
    GstOclPoint p;

    gst_ocl_matrix_apply (place (centre, view, view, centre), outline[i], &p);
    if (!gst_ocl_geometry_to_input (geometry, &p) || p.x < -0.5 || p.y < -0.5 ||
        p.x > geometry->in.width - 0.5 || p.y > geometry->in.height - 0.5)
      return FALSE;
  }
  return TRUE;
}

static gboolean
cover (GstOclGeometry *geometry, GError **error)
{
  gdouble low = 1.0 / (1 << 20), high;

  geometry->backward = gst_ocl_matrix_invert (geometry->forward);
  if (!is_covered (geometry, low))
    return gst_ocl_refuse (error,
        "fit: no zoom can cover the frame, as its centre is outside the "
        "picture");
  while (low < 1 << 20 && is_covered (geometry, 2 * low))
    low *= 2;
  high = 2 * low;
  for (gint i = 0; i < 48; i++) {
    gdouble middle = (low + high) / 2;

    *(is_covered (geometry, middle) ? &low : &high) = middle;
  }
  zoom_about_centre (geometry, 1 / low);
  return TRUE;
}

static gboolean
compose_and_fit (GstOclGeometry *geometry, const GstOclFraming *framing,
    const GstVideoInfo *in, const GstOclCanvas *out, GError **error)
{
  GstOclPoint size;
  Bounds b;

  if (framing->fit == GST_OCL_FIT_EXPAND) {
    if (!compose_expanded (
            geometry, framing, in, out->pixel_aspect, &b, &size, error))
      return FALSE;
    if (size.x == out->width && size.y == out->height) {
      geometry->out = *out;
      geometry->forward = gst_ocl_matrix_then (geometry->forward,
          place (
              (GstOclPoint){ (b.left + b.right) / 2, (b.top + b.bottom) / 2 },
              1, 1, centre_of (out)));
      return TRUE;
    }
  }

  if (!compose (geometry, framing, in, *out, error))
    return FALSE;
  if (framing->fit == GST_OCL_FIT_NONE)
    return TRUE;
  return framing->fit == GST_OCL_FIT_COVER ? cover (geometry, error)
                                           : contain (geometry, error);
}

gboolean
gst_ocl_geometry_init (GstOclGeometry *geometry, const GstOclFraming *framing,
    const GstVideoInfo *in, const GstOclCanvas *out, GError **error)
{
  const gdouble *m = geometry->backward.m;

  if (!compose_and_fit (geometry, framing, in, out, error))
    return FALSE;

  geometry->backward = gst_ocl_matrix_invert (geometry->forward);
  for (gint i = 0; i < 9; i++)
    if (!(fabs (m[i]) <= MAX_ENTRY * (fabs (m[6]) + fabs (m[7]) + fabs (m[8]))))
      return gst_ocl_refuse (error,
          "matrix, zoom and scale: together they leave the map no inverse");
  return TRUE;
}

gboolean
gst_ocl_geometry_is_identity (const GstOclGeometry *geometry)
{
  GstOclPoint corners[4], p;

  if (geometry->has_lens || geometry->in.width != geometry->out.width ||
      geometry->in.height != geometry->out.height)
    return FALSE;
  gst_ocl_canvas_corners (&geometry->in, corners);
  for (gint i = 0; i < 4; i++)
    if (gst_ocl_matrix_apply (geometry->forward, corners[i], &p) <= 0 ||
        hypot (p.x - corners[i].x, p.y - corners[i].y) > SLACK)
      return FALSE;
  return TRUE;
}

gboolean
gst_ocl_geometry_to_input (const GstOclGeometry *geometry, GstOclPoint *point)
{
  return gst_ocl_matrix_apply (geometry->backward, *point, point) > 0 &&
      (!geometry->has_lens || gst_ocl_lens_distort (&geometry->lens, point));
}

/* Keeps the part of a polygon where a * x + b * y + c >= 0. */
static void
clip (GArray *polygon, gdouble a, gdouble b, gdouble c)
{
  guint count = polygon->len;

  for (guint i = 0; i < count; i++) {
    GstOclPoint p = g_array_index (polygon, GstOclPoint, i);
    GstOclPoint q = g_array_index (polygon, GstOclPoint, (i + 1) % count);
    gdouble at_p = a * p.x + b * p.y + c, at_q = a * q.x + b * q.y + c;

    if (at_p >= 0)
      g_array_append_val (polygon, p);
    if ((at_p >= 0) != (at_q >= 0)) {
      gdouble t = at_p / (at_p - at_q);
      GstOclPoint cut = { p.x + t * (q.x - p.x), p.y + t * (q.y - p.y) };

      g_array_append_val (polygon, cut);
    }
  }
  g_array_remove_range (polygon, 0, count);
}

gboolean
gst_ocl_geometry_map_rect (const GstOclGeometry *geometry, GstOclRect *rect)
{
  g_autoptr (GArray) polygon = g_array_new (FALSE, FALSE, sizeof (GstOclPoint));
  const gint sizes[] = { geometry->out.width, geometry->out.height };
  const gdouble *w = geometry->forward.m + 6;
  GstOclPoint outline[OUTLINE_POINTS];
  Bounds b;

  g_array_append_vals (
      polygon, outline, trace_corrected (geometry, *rect, outline));
  /* Clipping before the division also removes what is beyond the horizon. */
  for (gsize axis = 0; axis < 2; axis++) {
    const gdouble *row = geometry->forward.m + 3 * axis;
    gdouble far = sizes[axis] - 0.5;

    clip (polygon, row[0] + w[0] / 2, row[1] + w[1] / 2, row[2] + w[2] / 2);
    clip (
        polygon, far * w[0] - row[0], far * w[1] - row[1], far * w[2] - row[2]);
  }
  if (polygon->len == 0)
    return FALSE;

  b = bounds_of (
      (GstOclPoint *) polygon->data, (gint) polygon->len, geometry->forward);
  rect->x = (gint) floor (b.left + 0.5 + SLACK);
  rect->y = (gint) floor (b.top + 0.5 + SLACK);
  rect->width = (gint) ceil (b.right + 0.5 - SLACK) - rect->x;
  rect->height = (gint) ceil (b.bottom + 0.5 - SLACK) - rect->y;
  return rect->width > 0 && rect->height > 0;
}
