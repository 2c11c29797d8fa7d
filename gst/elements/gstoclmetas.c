/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstoclmetas.h"

#include <math.h>

/* These hold coordinates, but lack the tags to say so in some versions. */
static const gchar *const untagged_with_coordinates[] = {
  "GstVideoOverlayCompositionMetaAPI", "GstAnalyticsRelationMetaAPI", NULL
};

gboolean
gst_ocl_clip_box (gdouble x, gdouble y, gdouble width, gdouble height,
    const GstVideoInfo *frame, GstOclRect *result)
{
  gdouble left = fmax (floor (x), 0), top = fmax (floor (y), 0);
  gdouble right = fmin (ceil (x + width), frame->width);
  gdouble bottom = fmin (ceil (y + height), frame->height);

  if (width <= 0 || height <= 0 || left >= right || top >= bottom)
    return FALSE;
  *result = (GstOclRect){ (gint) left, (gint) top, (gint) (right - left),
    (gint) (bottom - top) };
  return TRUE;
}

static gboolean
clip_roi (const GstVideoRegionOfInterestMeta *roi, const GstVideoCropMeta *crop,
    const GstVideoInfo *frame, GstOclRect *result)
{
  /* Detectors store negative corners in the unsigned fields. */
  return gst_ocl_clip_box ((gint) roi->x - (crop ? crop->x : 0.0),
      (gint) roi->y - (crop ? crop->y : 0.0), roi->w, roi->h, frame, result);
}

static void
move_roi (GstOclTransform *self, GstBuffer *out,
    const GstVideoRegionOfInterestMeta *roi, const GstVideoCropMeta *crop)
{
  GstVideoRegionOfInterestMeta *moved;
  GstOclRect rect;

  if (!clip_roi (roi, crop, &self->in.info, &rect) ||
      !GST_OCL_TRANSFORM_GET_CLASS (self)->map_rect (self, &rect))
    return;
  moved = gst_buffer_add_video_region_of_interest_meta_id (
      out, roi->roi_type, rect.x, rect.y, rect.width, rect.height);
  moved->id = roi->id;
  moved->parent_id = roi->parent_id;
  for (const GList *param = roi->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param (
        moved, gst_structure_copy (param->data));
}

gboolean
gst_ocl_transform_meta (
    GstBaseTransform *base, GstBuffer *out, GstMeta *meta, GstBuffer *in)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (base);
  const GstVideoCropMeta *crop = gst_ocl_buffer_get_crop (in, &self->in.info);
  gboolean moves = (crop && (crop->x || crop->y)) ||
      GST_OCL_TRANSFORM_GET_CLASS (self)->moves_picture (self);
  GType api = meta->info->api;

  /* A parent meta would keep a source's buffer from its pool. */
  if (api == GST_VIDEO_META_API_TYPE ||
      api == GST_PARENT_BUFFER_META_API_TYPE || (crop && meta == &crop->meta))
    return FALSE;
  if (moves && api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    move_roi (self, out, (GstVideoRegionOfInterestMeta *) meta, crop);
    return FALSE;
  }
  if (moves && g_strv_contains (untagged_with_coordinates, g_type_name (api)))
    return FALSE;

  for (const gchar *const *tag = gst_meta_api_type_get_tags (api); tag && *tag;
      tag++) {
    gboolean is_place = g_str_equal (*tag, GST_META_TAG_VIDEO_SIZE_STR) ||
        g_str_equal (*tag, GST_META_TAG_VIDEO_ORIENTATION_STR);

    if (is_place ? moves
                 : !g_str_equal (*tag, GST_META_TAG_VIDEO_STR) &&
                !g_str_equal (*tag, GST_META_TAG_VIDEO_COLORSPACE_STR))
      return FALSE;
  }
  return TRUE;
}

GArray *
gst_ocl_transform_find_regions (
    GstOclTransform *self, const GstOclFilter *filter, GstBuffer *out)
{
  gint listed = filter->regions ? gst_ocl_numbers_count (filter->regions) : 0;
  GArray *regions;
  gpointer state = NULL;
  GstMeta *meta;
  GstOclRect rect;

  if (!filter->regions && !filter->roi_type)
    return NULL;

  regions = g_array_new (FALSE, FALSE, sizeof (GstOclRect));
  for (gint i = 0; i < listed; i += 4) {
    const gdouble *box = filter->regions->values + i;

    if (gst_ocl_clip_box (
            box[0], box[1], box[2], box[3], &self->in.info, &rect) &&
        GST_OCL_TRANSFORM_GET_CLASS (self)->map_rect (self, &rect))
      g_array_append_val (regions, rect);
  }
  while (filter->roi_type &&
      (meta = gst_buffer_iterate_meta_filtered (
           out, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    const GstVideoRegionOfInterestMeta *roi = (gpointer) meta;

    if ((g_str_equal (filter->roi_type, "*") ||
            !g_strcmp0 (filter->roi_type, g_quark_to_string (roi->roi_type))) &&
        clip_roi (roi, NULL, &self->out.info, &rect))
      g_array_append_val (regions, rect);
  }
  return regions;
}

GstEvent *
gst_ocl_transform_navigation (GstOclTransform *self, GstEvent *event)
{
  gdouble x, y;

  if (!gst_navigation_event_get_coordinates (event, &x, &y))
    return event;
  if (!GST_OCL_TRANSFORM_GET_CLASS (self)->to_input (self, &x, &y)) {
    gst_event_unref (event);
    return NULL;
  }
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event, x, y);
  return event;
}
