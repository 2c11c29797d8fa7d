/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstoclcaps.h"

#include <math.h>

/* Spells out the colorimetry and siting that `in` implies, which a picture of
 * another size would not. */
static void
state_colors (GstCaps *out, const GstCaps *in)
{
  const GstStructure *given;
  g_autofree gchar *colorimetry = NULL, *site = NULL;
  GstVideoInfo info;

  if (!gst_caps_is_fixed (in))
    return;
  given = gst_caps_get_structure (in, 0);
  if (!gst_structure_has_field (given, "height") ||
      !gst_video_info_from_caps (&info, in))
    return;

  colorimetry = gst_video_colorimetry_to_string (&info.colorimetry);
  if (colorimetry && !gst_structure_has_field (given, "colorimetry"))
    gst_caps_set_simple (out, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  site = gst_video_chroma_site_to_string (gst_ocl_chroma_site (&info));
  if (site && info.finfo->w_sub[1] &&
      !gst_structure_has_field (given, "chroma-site"))
    gst_caps_set_simple (out, "chroma-site", G_TYPE_STRING, site, NULL);
}

/* An output that would be empty or too large is refused at the first frame,
 * which can say why. */
static gint
add_clamped (gint size, gint growth)
{
  return (gint) CLAMP ((gint64) size + growth, 1, G_MAXINT);
}

/* Sets `grown`, which must be unset, to a size, a range or a list of them. */
static void
grow (GValue *grown, const GValue *sizes, gint growth)
{
  gint low = 1, high = G_MAXINT;

  if (GST_VALUE_HOLDS_LIST (sizes)) {
    g_value_init (grown, GST_TYPE_LIST);
    for (guint i = 0; i < gst_value_list_get_size (sizes); i++) {
      GValue item = G_VALUE_INIT;

      grow (&item, gst_value_list_get_value (sizes, i), growth);
      gst_value_list_append_and_take_value (grown, &item);
    }
    return;
  }

  if (G_VALUE_HOLDS_INT (sizes)) {
    low = high = add_clamped (g_value_get_int (sizes), growth);
  } else if (GST_VALUE_HOLDS_INT_RANGE (sizes)) {
    /* An open end stays open. */
    if (gst_value_get_int_range_min (sizes) > 1)
      low = add_clamped (gst_value_get_int_range_min (sizes), growth);
    if (gst_value_get_int_range_max (sizes) < G_MAXINT)
      high = add_clamped (gst_value_get_int_range_max (sizes), growth);
  }
  if (low == high)
    g_value_set_int (g_value_init (grown, G_TYPE_INT), low);
  else
    gst_value_set_int_range (
        g_value_init (grown, GST_TYPE_INT_RANGE), low, high);
}

static void
grow_field (GstCaps *caps, const gchar *name, gint growth)
{
  for (guint i = 0; growth != 0 && i < gst_caps_get_size (caps); i++) {
    GstStructure *structure = gst_caps_get_structure (caps, i);
    const GValue *sizes = gst_structure_get_value (structure, name);
    GValue grown = G_VALUE_INIT;

    if (!sizes)
      continue;
    grow (&grown, sizes, growth);
    gst_structure_take_value (structure, name, &grown);
  }
}

/* The part of `caps` that has a chosen channel, at these depths. */
static GstCaps *
keep_formats (
    GstCaps *caps, GstOclChannels channels, guint min_depth, guint max_depth)
{
  static GstStaticCaps supported = GST_STATIC_CAPS (GST_OCL_CAPS);
  g_autoptr (GstCaps) all = gst_static_caps_get (&supported);
  g_autoptr (GstCaps) formats = gst_caps_new_empty_simple ("video/x-raw");
  const GValue *names =
      gst_structure_get_value (gst_caps_get_structure (all, 0), "format");
  GValue chosen = G_VALUE_INIT;

  g_value_init (&chosen, GST_TYPE_LIST);
  for (guint i = 0; i < gst_value_list_get_size (names); i++) {
    const GValue *name = gst_value_list_get_value (names, i);
    const GstVideoFormatInfo *format = gst_video_format_get_info (
        gst_video_format_from_string (g_value_get_string (name)));

    if ((gst_ocl_format_channels (format) & channels) &&
        format->depth[0] >= min_depth && format->depth[0] <= max_depth)
      gst_value_list_append_value (&chosen, name);
  }
  gst_structure_take_value (
      gst_caps_get_structure (formats, 0), "format", &chosen);
  return gst_caps_make_writable (
      gst_caps_intersect_full (caps, formats, GST_CAPS_INTERSECT_FIRST));
}

GstCaps *
gst_ocl_caps_across_filter (GstCaps *caps, GstPadDirection direction,
    const GstOclFilter *filter, GstOclChannels channels)
{
  gint sign = direction == GST_PAD_SINK ? 1 : -1;
  GstCaps *result;

  if (!filter || filter->extent == GST_OCL_EXTENT_SAME)
    return keep_formats (caps, channels, 8, 16);

  /* A Gaussian is wider above 8 bits. */
  result = gst_caps_new_empty ();
  for (gint depth = 8; depth <= 16; depth += 8) {
    GstCaps *part = keep_formats (caps, channels, depth - 7, depth);

    grow_field (
        part, "width", sign * gst_ocl_filter_growth (filter, GST_OCL_X, depth));
    grow_field (part, "height",
        sign * gst_ocl_filter_growth (filter, GST_OCL_Y, depth));
    gst_caps_append (result, part);
  }
  if (direction == GST_PAD_SINK)
    state_colors (result, caps);
  return result;
}

GstCaps *
gst_ocl_caps_across_warp (GstCaps *caps, GstPadDirection direction)
{
  GstCaps *result = gst_caps_copy (caps);

  gst_caps_set_simple (result, "width", GST_TYPE_INT_RANGE, 1, G_MAXINT,
      "height", GST_TYPE_INT_RANGE, 1, G_MAXINT, "pixel-aspect-ratio",
      GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1, NULL);
  if (direction == GST_PAD_SINK)
    state_colors (result, caps);
  return result;
}

GstCaps *
gst_ocl_caps_narrow (GstCaps *caps, GstCaps *wanted)
{
  g_autoptr (GstCaps) all = caps;

  return wanted
      ? gst_caps_intersect_full (wanted, all, GST_CAPS_INTERSECT_FIRST)
      : g_steal_pointer (&all);
}

static gint
whole_side (gdouble side)
{
  return (gint) CLAMP (round (side), 1, G_MAXINT);
}

static gint
nearest_side (const GstStructure *structure, const gchar *name, gint wanted)
{
  g_autoptr (GstStructure) trial = gst_structure_copy (structure);

  gst_structure_fixate_field_nearest_int (trial, name, wanted);
  gst_structure_get_int (trial, name, &wanted);
  return wanted;
}

void
gst_ocl_structure_fixate_size (
    GstStructure *structure, gint width, gint height, gdouble shape)
{
  gboolean has_width =
      gst_structure_has_field_typed (structure, "width", G_TYPE_INT);
  gboolean has_height =
      gst_structure_has_field_typed (structure, "height", G_TYPE_INT);
  gint chosen_width = nearest_side (structure, "width", width), chosen_height;

  if (has_width || chosen_width != width)
    height = whole_side (chosen_width / shape);
  chosen_height = nearest_side (structure, "height", height);
  if (has_height || chosen_height != height)
    chosen_width =
        nearest_side (structure, "width", whole_side (chosen_height * shape));

  gst_structure_fixate_field_nearest_int (structure, "width", chosen_width);
  gst_structure_fixate_field_nearest_int (structure, "height", chosen_height);
}
