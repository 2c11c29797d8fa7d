/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstocltransform.h"

#include "gstoclcaps.h"
#include "gstoclmetas.h"

G_DEFINE_ABSTRACT_TYPE (
    GstOclTransform, gst_ocl_transform, GST_TYPE_BASE_TRANSFORM)
#define parent_class gst_ocl_transform_parent_class

static void
gst_ocl_transform_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (object);

  if (id < GST_OCL_PROP_NEXT)
    gst_ocl_stream_set_property (&self->stream, id, value, pspec);
  else
    gst_ocl_properties_set (&self->properties, pspec, value);
}

static void
gst_ocl_transform_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (object);

  if (id < GST_OCL_PROP_NEXT)
    gst_ocl_stream_get_property (&self->stream, id, value, pspec);
  else
    gst_ocl_properties_get (&self->properties, pspec, value);
}

void
gst_ocl_transform_class_install (gpointer klass, GParamSpec *const *pspecs)
{
  GObjectClass *object_class = klass;

  object_class->set_property = gst_ocl_transform_set_property;
  object_class->get_property = gst_ocl_transform_get_property;
  for (guint i = 0; pspecs[i]; i++)
    g_object_class_install_property (klass, GST_OCL_PROP_NEXT + i, pspecs[i]);
}

static gboolean
check (GstElement *element, GstOclSettings *settings, GError **error)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (element);

  return gst_ocl_settings_check (settings, error) &&
      GST_OCL_TRANSFORM_GET_CLASS (self)->check (self, settings, error);
}

static gboolean
update_settings (GstOclTransform *self)
{
  g_autoptr (GError) error = NULL;

  if (!self->needs_check &&
      !gst_ocl_properties_have_changed (&self->properties))
    return TRUE;
  if (!gst_ocl_properties_accept (&self->properties, &error)) {
    gst_ocl_stream_refuse (&self->stream, error);
    return FALSE;
  }
  self->needs_check = FALSE;
  self->needs_plan = TRUE;
  return TRUE;
}

static gboolean
is_upstream_live (GstBaseTransform *base)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  gboolean is_live = FALSE;

  if (gst_pad_peer_query (base->sinkpad, query))
    gst_query_parse_latency (query, &is_live, NULL, NULL);
  return is_live;
}

static GstFlowReturn
gst_ocl_transform_submit_input_buffer (
    GstBaseTransform *base, gboolean is_discont, GstBuffer *buffer)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (base);
  GstOclTransformClass *klass = GST_OCL_TRANSFORM_GET_CLASS (self);
  g_autoptr (GstBuffer) held = buffer;
  g_autoptr (GError) error = NULL;
  GstFlowReturn flow;

  if (base->segment.format == GST_FORMAT_TIME) {
    GstClockTime time = gst_segment_to_stream_time (
        &base->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (buffer));

    if (GST_CLOCK_TIME_IS_VALID (time))
      gst_object_sync_values (GST_OBJECT (self), time);
  }

  /* Caps that came while nothing was linked are still to be taken up. */
  if (!self->in.n_planes && !gst_base_transform_reconfigure (base))
    return GST_PAD_IS_FLUSHING (base->srcpad) ? GST_FLOW_FLUSHING
                                              : GST_FLOW_NOT_NEGOTIATED;
  if (!self->in.n_planes)
    return GST_FLOW_NOT_NEGOTIATED;
  if (!self->properties.accepted)
    self->stream.is_live = is_upstream_live (base);
  if (!update_settings (self))
    return GST_FLOW_ERROR;
  if (self->needs_plan && klass->needs_new_caps (self))
    gst_base_transform_reconfigure_src (base);

  flow = GST_BASE_TRANSFORM_CLASS (parent_class)
             ->submit_input_buffer (base, is_discont, g_steal_pointer (&held));
  if (flow != GST_FLOW_OK || !self->needs_plan)
    return flow;

  if (!klass->plan (self, &error)) {
    gst_ocl_stream_refuse (&self->stream, error);
    gst_clear_buffer (&base->queued_buf);
    return GST_FLOW_ERROR;
  }
  self->needs_plan = FALSE;
  return GST_FLOW_OK;
}

GstFlowReturn
gst_ocl_transform_process (GstOclTransform *self, GstBuffer *buffer,
    GstOclFrameFunc func, gpointer data)
{
  GstOclWork work = gst_ocl_stream_begin (&self->stream);
  GstOclFrame in;
  GstFlowReturn flow;

  if (gst_ocl_input_open (&self->input, &work, &self->in, buffer, &in))
    func (self, &work, &in, data);
  flow = gst_ocl_stream_end (&self->stream, &work);
  gst_ocl_input_close (&self->input);
  return flow;
}

static void
prepare (GstOclTransform *self)
{
  g_autoptr (GstOclSettings) settings =
      gst_ocl_properties_ref_current (&self->properties);
  GstOclContext *context = self->stream.context;
  GstOclWork work = { .context = context,
    .device = gst_ocl_context_get_device (context),
    .is_first = TRUE,
    .is_live = is_upstream_live (GST_BASE_TRANSFORM (self)) };
  GstOclFrame in = gst_ocl_frame_in_buffer (&self->in, NULL);
  GstOclFrame out = gst_ocl_frame_in_buffer (&self->out, NULL);

  /* A CPU builds one at a time, so it would gain nothing. */
  if (work.device->is_cpu || !check (GST_ELEMENT (self), settings, NULL))
    return;
  in.is_interlaced = GST_VIDEO_INFO_IS_INTERLACED (&self->in.info);
  GST_OCL_TRANSFORM_GET_CLASS (self)->prepare (
      self, settings, &work, &in, &out);
}

static gboolean
gst_ocl_transform_set_caps (GstBaseTransform *base, GstCaps *in, GstCaps *out)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (base);
  GstVideoInfo in_info, out_info;

  if (!gst_ocl_stream_read_caps (&self->stream, in, &in_info) ||
      !gst_ocl_stream_read_caps (&self->stream, out, &out_info))
    return FALSE;

  if (!self->in.n_planes ||
      !gst_video_info_is_equal (&in_info, &self->in.info)) {
    gst_ocl_input_reset (&self->input);
    self->needs_check = TRUE;
  }
  gst_ocl_layout_init (&self->in, &in_info);
  gst_ocl_layout_init (&self->out, &out_info);
  self->needs_plan = TRUE;
  if (!self->properties.accepted)
    prepare (self);
  return TRUE;
}

static gboolean
gst_ocl_transform_propose_allocation (
    GstBaseTransform *base, GstQuery *decide_query, GstQuery *query)
{
  GstOclStream *stream = &GST_OCL_TRANSFORM (base)->stream;

  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return gst_ocl_stream_add_pool (
      stream, query, gst_ocl_upload_depth (stream->context));
}

static gboolean
gst_ocl_transform_decide_allocation (GstBaseTransform *base, GstQuery *query)
{
  return gst_ocl_stream_add_pool (&GST_OCL_TRANSFORM (base)->stream, query, 1);
}

static gboolean
gst_ocl_transform_query (
    GstBaseTransform *base, GstPadDirection direction, GstQuery *query)
{
  return gst_ocl_stream_answer (&GST_OCL_TRANSFORM (base)->stream, query) ||
      GST_BASE_TRANSFORM_CLASS (parent_class)->query (base, direction, query);
}

static gboolean
gst_ocl_transform_sink_event (GstBaseTransform *base, GstEvent *event)
{
  /* No later frame would report a failure of the last ones. */
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS)
    gst_ocl_stream_finish (&GST_OCL_TRANSFORM (base)->stream);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (base, event);
}

static gboolean
gst_ocl_transform_src_event (GstBaseTransform *base, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
    event = gst_ocl_transform_navigation (GST_OCL_TRANSFORM (base), event);
  return event &&
      GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (base, event);
}

static gboolean
gst_ocl_transform_stop (GstBaseTransform *base)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (base);

  gst_ocl_input_reset (&self->input);
  self->in.n_planes = 0;
  gst_ocl_properties_restart (&self->properties);
  return TRUE;
}

static GstStateChangeReturn
gst_ocl_transform_change_state (GstElement *element, GstStateChange transition)
{
  return gst_ocl_stream_change_state (
      &GST_OCL_TRANSFORM (element)->stream, parent_class, transition);
}

static void
gst_ocl_transform_constructed (GObject *object)
{
  gst_ocl_properties_init (
      &GST_OCL_TRANSFORM (object)->properties, GST_ELEMENT (object), check);

  G_OBJECT_CLASS (parent_class)->constructed (object);
}

static void
gst_ocl_transform_finalize (GObject *object)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (object);

  gst_ocl_properties_clear (&self->properties);
  gst_ocl_stream_clear (&self->stream);

  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_ocl_transform_class_init (GstOclTransformClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS (klass);
  g_autoptr (GstCaps) caps = gst_caps_from_string (GST_OCL_CAPS);

  object_class->set_property = gst_ocl_transform_set_property;
  object_class->get_property = gst_ocl_transform_get_property;
  object_class->constructed = gst_ocl_transform_constructed;
  object_class->finalize = gst_ocl_transform_finalize;
  gst_ocl_stream_install_properties (object_class);

  element_class->change_state = gst_ocl_transform_change_state;
  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (element_class,
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));

  base_class->set_caps = gst_ocl_transform_set_caps;
  base_class->propose_allocation = gst_ocl_transform_propose_allocation;
  base_class->decide_allocation = gst_ocl_transform_decide_allocation;
  base_class->submit_input_buffer = gst_ocl_transform_submit_input_buffer;
  base_class->transform_meta = gst_ocl_transform_meta;
  base_class->query = gst_ocl_transform_query;
  base_class->sink_event = gst_ocl_transform_sink_event;
  base_class->src_event = gst_ocl_transform_src_event;
  base_class->stop = gst_ocl_transform_stop;

  gst_type_mark_as_plugin_api (GST_TYPE_OCL_TRANSFORM, 0);
}

static void
gst_ocl_transform_init (GstOclTransform *self)
{
  gst_ocl_stream_init (&self->stream, GST_ELEMENT (self));
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
}
