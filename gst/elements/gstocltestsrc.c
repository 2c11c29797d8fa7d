/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-ocltestsrc
 * @title: ocltestsrc
 *
 * Makes index ramps and noise on the device, with no upload.
 *
 * |[
 * gst-launch-1.0 ocltestsrc pattern=noise ! oclsepconv sigma=3 ! autovideosink
 * ]|
 */

#include <gst/base/gstpushsrc.h>

#include "gstoclcaps.h"
#include "gstoclelements.h"
#include "gstoclenums.h"
#include "gstoclsettings.h"
#include "gstoclstream.h"
#include "ops/patternop.h"

enum {
  PROP_PATTERN = GST_OCL_PROP_NEXT,
  PROP_IS_LIVE
};

G_DECLARE_FINAL_TYPE (
    GstOclTestSrc, gst_ocl_test_src, GST, OCL_TEST_SRC, GstPushSrc)

struct _GstOclTestSrc {
  GstPushSrc parent;
  GstOclStream stream;
  gint pattern;

  /* The streaming thread writes these, the layout under the object lock. */
  GstOclLayout layout;
  /* Frames count from `start`, where the rate last changed. */
  GstClockTime start;
  gint64 frames_before, number;
};

G_DEFINE_TYPE (GstOclTestSrc, gst_ocl_test_src, GST_TYPE_PUSH_SRC)
#define parent_class gst_ocl_test_src_parent_class
GST_ELEMENT_REGISTER_DEFINE (
    ocltestsrc, "ocltestsrc", GST_RANK_NONE, gst_ocl_test_src_get_type ())

static void
gst_ocl_test_src_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstOclTestSrc *self = GST_OCL_TEST_SRC (object);

  if (id == PROP_PATTERN)
    g_atomic_int_set (&self->pattern, g_value_get_enum (value));
  else if (id == PROP_IS_LIVE)
    gst_base_src_set_live (GST_BASE_SRC (self), g_value_get_boolean (value));
  else
    gst_ocl_stream_set_property (&self->stream, id, value, pspec);
}

static void
gst_ocl_test_src_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstOclTestSrc *self = GST_OCL_TEST_SRC (object);

  if (id == PROP_PATTERN)
    g_value_set_enum (value, g_atomic_int_get (&self->pattern));
  else if (id == PROP_IS_LIVE)
    g_value_set_boolean (value, gst_base_src_is_live (GST_BASE_SRC (self)));
  else
    gst_ocl_stream_get_property (&self->stream, id, value, pspec);
}

static GstClockTime
duration_of (const GstOclTestSrc *self, gint64 frames)
{
  const GstVideoInfo *info = &self->layout.info;

  return info->fps_n > 0
      ? gst_util_uint64_scale (frames, info->fps_d * GST_SECOND, info->fps_n)
      : 0;
}

static GstCaps *
gst_ocl_test_src_fixate (GstBaseSrc *base, GstCaps *caps)
{
  GstStructure *structure;

  caps = gst_caps_make_writable (gst_caps_truncate (caps));
  structure = gst_caps_get_structure (caps, 0);
  gst_structure_fixate_field_string (structure, "format", "RGBx");
  gst_structure_fixate_field_nearest_int (structure, "width", 320);
  gst_structure_fixate_field_nearest_int (structure, "height", 240);
  gst_structure_fixate_field_nearest_fraction (structure, "framerate", 30, 1);
  if (gst_structure_has_field (structure, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (
        structure, "pixel-aspect-ratio", 1, 1);
  if (gst_structure_has_field (structure, "interlace-mode"))
    gst_structure_fixate_field_string (
        structure, "interlace-mode", "progressive");
  return gst_caps_fixate (caps);
}

static gboolean
gst_ocl_test_src_set_caps (GstBaseSrc *base, GstCaps *caps)
{
  GstOclTestSrc *self = GST_OCL_TEST_SRC (base);
  GstVideoInfo info;

  if (!gst_ocl_stream_read_caps (&self->stream, caps, &info))
    return FALSE;
  if (self->layout.info.fps_n != info.fps_n ||
      self->layout.info.fps_d != info.fps_d) {
    self->start += duration_of (self, self->number - self->frames_before);
    self->frames_before = self->number;
  }
  GST_OBJECT_LOCK (self);
  gst_ocl_layout_init (&self->layout, &info);
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static gboolean
gst_ocl_test_src_decide_allocation (GstBaseSrc *base, GstQuery *query)
{
  return gst_ocl_stream_add_pool (&GST_OCL_TEST_SRC (base)->stream, query, 1);
}

static gboolean
gst_ocl_test_src_is_seekable (GstBaseSrc *base)
{
  return TRUE;
}

static gboolean
gst_ocl_test_src_do_seek (GstBaseSrc *base, GstSegment *segment)
{
  GstOclTestSrc *self = GST_OCL_TEST_SRC (base);
  const GstVideoInfo *info = &self->layout.info;
  GstClockTime position = segment->position;

  if (segment->rate < 0 && position > 0)
    position--;
  segment->time = segment->start;
  self->frames_before = self->number = 0;
  self->start = info->fps_n > 0 ? 0 : position;
  if (info->fps_n > 0)
    self->number = (gint64) gst_util_uint64_scale (
        position + (segment->rate > 0), info->fps_n, info->fps_d * GST_SECOND);
  return TRUE;
}

static GstFlowReturn
gst_ocl_test_src_fill (GstPushSrc *base, GstBuffer *buffer)
{
  GstOclTestSrc *self = GST_OCL_TEST_SRC (base);
  gint64 index = self->number - self->frames_before;
  gboolean is_still = self->layout.info.fps_n == 0;
  GstOclWork work;
  GstOclFrame frame;

  if (index < 0 || (is_still && index > 0))
    return GST_FLOW_EOS;

  GST_BUFFER_PTS (buffer) = self->start + duration_of (self, index);
  if (!is_still)
    GST_BUFFER_DURATION (buffer) =
        duration_of (self, index + 1) - duration_of (self, index);
  GST_BUFFER_OFFSET (buffer) = self->number;
  GST_BUFFER_OFFSET_END (buffer) = self->number + 1;

  work = gst_ocl_stream_begin (&self->stream);
  frame = gst_ocl_frame_for_output (&work, &self->layout, buffer);
  gst_ocl_pattern_run (
      &work, g_atomic_int_get (&self->pattern), self->number, &frame);
  self->number += GST_BASE_SRC (self)->segment.rate < 0 ? -1 : 1;
  return gst_ocl_stream_end (&self->stream, &work);
}

static void
gst_ocl_test_src_get_times (
    GstBaseSrc *base, GstBuffer *buffer, GstClockTime *start, GstClockTime *end)
{
  *start = *end = GST_CLOCK_TIME_NONE;
  if (gst_base_src_is_live (base))
    *start = GST_BUFFER_PTS (buffer);
}

static gboolean
gst_ocl_test_src_query (GstBaseSrc *base, GstQuery *query)
{
  GstOclTestSrc *self = GST_OCL_TEST_SRC (base);
  GstClockTime frame;

  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return gst_ocl_stream_answer (&self->stream, query) ||
        GST_BASE_SRC_CLASS (parent_class)->query (base, query);

  GST_OBJECT_LOCK (self);
  frame = duration_of (self, 1);
  GST_OBJECT_UNLOCK (self);
  gst_query_set_latency (
      query, gst_base_src_is_live (base), frame, GST_CLOCK_TIME_NONE);
  return TRUE;
}

static GstStateChangeReturn
gst_ocl_test_src_change_state (GstElement *element, GstStateChange transition)
{
  return gst_ocl_stream_change_state (
      &GST_OCL_TEST_SRC (element)->stream, parent_class, transition);
}

static void
gst_ocl_test_src_finalize (GObject *object)
{
  gst_ocl_stream_clear (&GST_OCL_TEST_SRC (object)->stream);

  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_ocl_test_src_class_init (GstOclTestSrcClass *klass)
{
  static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_OCL_CAPS));
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseSrcClass *base_class = GST_BASE_SRC_CLASS (klass);

  object_class->set_property = gst_ocl_test_src_set_property;
  object_class->get_property = gst_ocl_test_src_get_property;
  object_class->finalize = gst_ocl_test_src_finalize;
  gst_ocl_stream_install_properties (object_class);
  g_object_class_install_property (object_class, PROP_PATTERN,
      g_param_spec_enum ("pattern", "Pattern",
          "What samples hold, modulo their number of codes; x and y through "
          "oclwarp in GRAY16_LE give its coordinate map",
          gst_ocl_pattern_get_type (), PATTERN_X, GST_OCL_PARAM_FLAGS));
  g_object_class_install_property (object_class, PROP_IS_LIVE,
      g_param_spec_boolean ("is-live", "Is live",
          "Make each frame at its time on the clock, as a camera does", FALSE,
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));

  element_class->change_state = gst_ocl_test_src_change_state;
  gst_element_class_add_static_pad_template (element_class, &src_template);
  gst_element_class_set_static_metadata (element_class, "OpenCL test source",
      "Source/Video", "Makes index ramps and noise on an OpenCL device",
      GST_OCL_AUTHOR);

  base_class->fixate = gst_ocl_test_src_fixate;
  base_class->set_caps = gst_ocl_test_src_set_caps;
  base_class->decide_allocation = gst_ocl_test_src_decide_allocation;
  base_class->is_seekable = gst_ocl_test_src_is_seekable;
  base_class->do_seek = gst_ocl_test_src_do_seek;
  base_class->get_times = gst_ocl_test_src_get_times;
  base_class->query = gst_ocl_test_src_query;
  GST_PUSH_SRC_CLASS (klass)->fill = gst_ocl_test_src_fill;
}

static void
gst_ocl_test_src_init (GstOclTestSrc *self)
{
  gst_ocl_stream_init (&self->stream, GST_ELEMENT (self));
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}
