/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstoclbasefilter.h"

#include "gstoclcaps.h"
#include "gstocldelay.h"
#include "gstoclenums.h"
#include "gstoclmetas.h"
#include "maths/error.h"
#include "maths/taps.h"

static constexpr gdouble MAX_GAIN = 1e9;
static constexpr gint ALL_BUT_ALPHA = GST_OCL_CHANNEL_ALPHA - 1;

typedef struct {
  GstOclDelay delay;
  /* The streaming thread writes these under the object lock. */
  GstOclFilter *filter;
  gint shift[2];
  GstClockTime latency;
} GstOclBaseFilterPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (
    GstOclBaseFilter, gst_ocl_base_filter, GST_TYPE_OCL_TRANSFORM)
#define parent_class gst_ocl_base_filter_parent_class

static GstOclBaseFilterPrivate *
private_of (gpointer element)
{
  return gst_ocl_base_filter_get_instance_private (element);
}

static GstOclFilter *
make_filter (GstOclTransform *self, GstOclSettings *settings, GError **error)
{
  g_autoptr (GstOclFilter) filter = gst_ocl_filter_new ();

  if (!gst_ocl_settings_check (settings, error))
    return NULL;
  *filter = (GstOclFilter){
    .anchor = { gst_ocl_settings_int (settings, "anchor-x"),
        gst_ocl_settings_int (settings, "anchor-y") },
    .flip = gst_ocl_settings_int (settings, "flip"),
    .normalize = gst_ocl_settings_int (settings, "normalize"),
    .gain = gst_ocl_settings_double (settings, "gain"),
    .bias = gst_ocl_settings_double (settings, "bias"),
    .response = gst_ocl_settings_int (settings, "response"),
    .border = gst_ocl_settings_int (settings, "border"),
    .extent = gst_ocl_settings_int (settings, "extent"),
    .channels = gst_ocl_settings_int (settings, "channels"),
    .lookahead = gst_ocl_settings_int (settings, "lookahead"),
    .regions = gst_ocl_settings_ref_numbers (settings, "regions"),
    .roi_type =
        g_value_dup_string (gst_ocl_settings_value (settings, "roi-type")),
    .outside = gst_ocl_settings_int (settings, "outside"),
  };
  GST_OCL_BASE_FILTER_GET_CLASS (self)->describe (settings, filter);
  return gst_ocl_filter_resolve (filter, error) ? g_steal_pointer (&filter)
                                                : NULL;
}

static gboolean
suits_caps (GstOclTransform *self, const GstOclFilter *filter)
{
  const GstOclLayout *in = &self->in, *out = &self->out;

  return out->info.width - in->info.width ==
      gst_ocl_filter_growth (filter, GST_OCL_X, in->depth) &&
      out->info.height - in->info.height ==
      gst_ocl_filter_growth (filter, GST_OCL_Y, in->depth);
}

static gboolean
check_downstream (
    GstOclTransform *self, const GstOclFilter *filter, GError **error)
{
  const GstOclLayout *in = &self->in;
  GstVideoInfo out = in->info;
  g_autoptr (GstCaps) caps = NULL, taken = NULL;

  out.width += gst_ocl_filter_growth (filter, GST_OCL_X, in->depth);
  out.height += gst_ocl_filter_growth (filter, GST_OCL_Y, in->depth);
  caps = gst_video_info_to_caps (&out);
  /* Accept-caps would ask only the next element. */
  taken = gst_pad_peer_query_caps (GST_BASE_TRANSFORM_SRC_PAD (self), NULL);
  return gst_caps_can_intersect (caps, taken) ||
      gst_ocl_refuse (error, "extent: downstream does not take frames of %dx%d",
          out.width, out.height);
}

static gboolean
gst_ocl_base_filter_check (
    GstOclTransform *self, GstOclSettings *settings, GError **error)
{
  g_autoptr (GstOclFilter) filter = make_filter (self, settings, error);

  return filter && gst_ocl_filter_check (filter, &self->in.info, error) &&
      (suits_caps (self, filter) || check_downstream (self, filter, error));
}

static gboolean
gst_ocl_base_filter_needs_new_caps (GstOclTransform *self)
{
  g_autoptr (GstOclFilter) filter =
      make_filter (self, self->properties.accepted, NULL);

  if (suits_caps (self, filter))
    return FALSE;
  /* The frames that wait have the old size. */
  gst_ocl_delay_drain (&private_of (self)->delay);
  return TRUE;
}

static GstClockTime
latency_of (GstOclTransform *self, const GstOclFilter *filter)
{
  const GstVideoInfo *info = &self->in.info;
  const GstBuffer *frame = GST_BASE_TRANSFORM (self)->queued_buf;

  if (info->fps_n > 0)
    return gst_util_uint64_scale_int_ceil (
        filter->lookahead * GST_SECOND, info->fps_d, info->fps_n);
  return frame && GST_BUFFER_DURATION_IS_VALID (frame)
      ? filter->lookahead * GST_BUFFER_DURATION (frame)
      : 0;
}

static void
set_latency (GstOclTransform *self, GstClockTime latency)
{
  GstOclBaseFilterPrivate *priv = private_of (self);
  gboolean is_new;

  GST_OBJECT_LOCK (self);
  is_new = priv->latency != latency;
  priv->latency = latency;
  GST_OBJECT_UNLOCK (self);
  if (is_new)
    gst_element_post_message (
        GST_ELEMENT (self), gst_message_new_latency (GST_OBJECT (self)));
}

static gboolean
gst_ocl_base_filter_plan (GstOclTransform *self, GError **error)
{
  GstOclBaseFilterPrivate *priv = private_of (self);

  g_clear_pointer (&priv->filter, gst_ocl_filter_unref);
  priv->filter = make_filter (self, self->properties.accepted, error);

  GST_OBJECT_LOCK (self);
  for (gint axis = 0; axis < 2; axis++)
    priv->shift[axis] =
        gst_ocl_filter_shift (priv->filter, axis, self->in.depth);
  GST_OBJECT_UNLOCK (self);
  set_latency (self, latency_of (self, priv->filter));
  return TRUE;
}

static void
gst_ocl_base_filter_prepare (GstOclTransform *self, GstOclSettings *settings,
    GstOclWork *work, const GstOclFrame *in, const GstOclFrame *out)
{
  g_autoptr (GstOclFilter) filter = make_filter (self, settings, NULL);
  GstOclFilterOp *op = gst_ocl_filter_op_new ();

  gst_ocl_filter_op_run (op, work,
      &(GstOclFilterTask){ .filter = filter, .in = *in, .out = *out });
  gst_ocl_filter_op_free (op);
}

static gboolean
gst_ocl_base_filter_moves_picture (GstOclTransform *self)
{
  return self->in.info.width != self->out.info.width ||
      self->in.info.height != self->out.info.height;
}

static gboolean
gst_ocl_base_filter_map_rect (GstOclTransform *self, GstOclRect *rect)
{
  const gint *shift = private_of (self)->shift;

  return gst_ocl_clip_box (rect->x - shift[0], rect->y - shift[1], rect->width,
      rect->height, &self->out.info, rect);
}

static gboolean
gst_ocl_base_filter_to_input (GstOclTransform *self, gdouble *x, gdouble *y)
{
  GST_OBJECT_LOCK (self);
  *x += private_of (self)->shift[0];
  *y += private_of (self)->shift[1];
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static GstOclChannels
offered_channels (GstOclTransform *self, GstOclSettings *settings)
{
  g_autoptr (GstOclSettings) latest =
      gst_ocl_properties_ref_latest (&self->properties);
  /* New caps come before the frame at which a new choice takes effect. */
  GstOclChannels channels = gst_ocl_settings_int (settings, "channels") |
      gst_ocl_settings_int (latest, "channels");

  return channels ? channels : ALL_BUT_ALPHA;
}

static GstCaps *
gst_ocl_base_filter_transform_caps (GstBaseTransform *base,
    GstPadDirection direction, GstCaps *caps, GstCaps *wanted)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (base);
  g_autoptr (GstOclSettings) settings =
      gst_ocl_properties_ref_current (&self->properties);
  g_autoptr (GstOclFilter) filter = make_filter (self, settings, NULL);
  GstOclChannels channels = offered_channels (self, settings);

  return gst_ocl_caps_narrow (
      gst_ocl_caps_across_filter (caps, direction, filter, channels), wanted);
}

static GstFlowReturn
gst_ocl_base_filter_transform (
    GstBaseTransform *base, GstBuffer *in, GstBuffer *out)
{
  GstOclBaseFilterPrivate *priv = private_of (base);

  return gst_ocl_delay_push (&priv->delay, in, out, priv->filter,
      gst_ocl_transform_find_regions (
          GST_OCL_TRANSFORM (base), priv->filter, out));
}

/* Outputs leave by way of the delay, when their turn comes. */
static GstFlowReturn
gst_ocl_base_filter_generate_output (GstBaseTransform *base, GstBuffer **out)
{
  GstFlowReturn flow =
      GST_BASE_TRANSFORM_CLASS (parent_class)->generate_output (base, out);

  gst_clear_buffer (out);
  return flow == GST_FLOW_OK
      ? gst_ocl_delay_pop (&private_of (base)->delay, out)
      : flow;
}

static gboolean
gst_ocl_base_filter_set_caps (GstBaseTransform *base, GstCaps *in, GstCaps *out)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (base);
  g_autoptr (GstOclSettings) settings =
      gst_ocl_properties_ref_current (&self->properties);
  g_autoptr (GstOclFilter) filter = make_filter (self, settings, NULL);

  if (!GST_BASE_TRANSFORM_CLASS (parent_class)->set_caps (base, in, out))
    return FALSE;
  /* The pipeline may ask before the first frame. */
  if (filter)
    set_latency (self, latency_of (self, filter));
  return TRUE;
}

static gboolean
gst_ocl_base_filter_sink_event (GstBaseTransform *base, GstEvent *event)
{
  return gst_ocl_delay_handle_event (&private_of (base)->delay, event) ||
      GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (base, event);
}

static gboolean
gst_ocl_base_filter_query (
    GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
  GstClockTime least, most, latency;
  gboolean is_live;

  if (!GST_BASE_TRANSFORM_CLASS (parent_class)->query (base, direction, query))
    return FALSE;
  if (direction != GST_PAD_SRC || GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return TRUE;

  GST_OBJECT_LOCK (base);
  latency = private_of (base)->latency;
  GST_OBJECT_UNLOCK (base);
  gst_query_parse_latency (query, &is_live, &least, &most);
  gst_query_set_latency (query, is_live, least + latency,
      GST_CLOCK_TIME_IS_VALID (most) ? most + latency : most);
  return TRUE;
}

static gboolean
gst_ocl_base_filter_stop (GstBaseTransform *base)
{
  gst_ocl_delay_reset (&private_of (base)->delay);
  g_clear_pointer (&private_of (base)->filter, gst_ocl_filter_unref);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (base);
}

static void
install_properties (GstOclBaseFilterClass *klass)
{
  GParamSpec *const pspecs[] = {
    g_param_spec_boolean ("flip", "Flip",
        "false applies the kernel as written (OpenCV, FFmpeg); true reverses "
        "it, as convolution does in SciPy and ArrayFire",
        FALSE, GST_OCL_PARAM_FLAGS),
    gst_ocl_param_int ("anchor-x", "Anchor x",
        "The column of taps over the output pixel, from 0; -1 is floor(size/2)",
        -1, GST_OCL_MAX_AXIS_TAPS - 1, -1),
    gst_ocl_param_int ("anchor-y", "Anchor y",
        "The row of taps over the output pixel, from 0; -1 is floor(size/2)",
        -1, GST_OCL_MAX_AXIS_TAPS - 1, -1),
    g_param_spec_boolean ("normalize", "Normalize",
        "Divide the taps by their sum unless it is nearly 0, so that \"1 2 1\" "
        "keeps the brightness",
        FALSE, GST_OCL_PARAM_FLAGS),
    gst_ocl_param_double ("gain", "Gain",
        "Multiplies the result, which counts from black; 0.25 suits sobel",
        -MAX_GAIN, MAX_GAIN, 1),
    gst_ocl_param_double ("bias", "Bias",
        "Added last, in 255ths of black to white at any depth, but not to "
        "chroma; 128 puts zero at mid-grey",
        -MAX_GAIN, MAX_GAIN, 0),
    g_param_spec_enum ("response", "Response",
        "What is made of the result; abs and magnitude leave chroma neutral",
        gst_ocl_response_get_type (), GST_OCL_RESPONSE_LINEAR,
        GST_OCL_PARAM_FLAGS),
    g_param_spec_enum ("border", "Border", "What taps find beyond the frame",
        gst_ocl_border_get_type (), GST_OCL_BORDER_MIRROR, GST_OCL_PARAM_FLAGS),
    g_param_spec_enum ("extent", "Extent",
        "The output's size, for n pixels and K taps; full and valid ignore the "
        "anchors",
        gst_ocl_extent_get_type (), GST_OCL_EXTENT_SAME, GST_OCL_PARAM_FLAGS),
    g_param_spec_flags ("channels", "Channels",
        "What to filter, as in luma or red+alpha; the rest passes bit for bit",
        gst_ocl_channels_get_type (), ALL_BUT_ALPHA, GST_OCL_PARAM_FLAGS),
    gst_ocl_param_int ("lookahead", "Lookahead",
        "How many of a temporal kernel's frames lie in the future, each adding "
        "a frame of latency; 1 centres three frames",
        0, GST_OCL_MAX_FRAMES - 1, 0),
    gst_ocl_param_numbers ("regions", "Regions",
        "Filter only in these rectangles of input pixels, each "
        "x,y,width,height: \"10,20,64,48; 200,0,32,32\"",
        gst_ocl_regions_read, NULL),
    g_param_spec_string ("roi-type", "Region-of-interest type",
        "Filter only in each frame's region-of-interest metas of this type, "
        "such as face (* for any), and in regions",
        NULL, GST_OCL_PARAM_FLAGS),
    g_param_spec_boolean ("outside", "Outside",
        "Filter everywhere but in the regions, as for a blurred background",
        FALSE, GST_OCL_PARAM_FLAGS),
    NULL,
  };

  gst_ocl_transform_class_install (klass, pspecs);
}

static void
gst_ocl_base_filter_class_init (GstOclBaseFilterClass *klass)
{
  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstOclTransformClass *ocl_class = GST_OCL_TRANSFORM_CLASS (klass);

  install_properties (klass);

  base_class->transform_caps = gst_ocl_base_filter_transform_caps;
  base_class->set_caps = gst_ocl_base_filter_set_caps;
  base_class->transform = gst_ocl_base_filter_transform;
  base_class->generate_output = gst_ocl_base_filter_generate_output;
  base_class->sink_event = gst_ocl_base_filter_sink_event;
  base_class->query = gst_ocl_base_filter_query;
  base_class->stop = gst_ocl_base_filter_stop;

  ocl_class->check = gst_ocl_base_filter_check;
  ocl_class->needs_new_caps = gst_ocl_base_filter_needs_new_caps;
  ocl_class->plan = gst_ocl_base_filter_plan;
  ocl_class->prepare = gst_ocl_base_filter_prepare;
  ocl_class->moves_picture = gst_ocl_base_filter_moves_picture;
  ocl_class->map_rect = gst_ocl_base_filter_map_rect;
  ocl_class->to_input = gst_ocl_base_filter_to_input;

  gst_type_mark_as_plugin_api (GST_TYPE_OCL_BASE_FILTER, 0);
}

static void
gst_ocl_base_filter_init (GstOclBaseFilter *self)
{
  private_of (self)->delay.element = GST_OCL_TRANSFORM (self);
}
