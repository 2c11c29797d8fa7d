/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstocltransform.h"

#include "gstoclmetas.h"

G_DEFINE_ABSTRACT_TYPE (
    GstOclTransform, gst_ocl_transform, GST_TYPE_BASE_TRANSFORM)
#define parent_class gst_ocl_transform_parent_class

static void
warn (GstOclTransform *self, const GError *error)
{
  GST_ELEMENT_WARNING (self, LIBRARY, SETTINGS, ("%s", error->message),
      ("The last good value stays"));
}

static void
apply (GstOclSettings **settings, GstOclSetting *setting)
{
  g_autoptr (GstOclSettings) old = *settings;

  *settings = gst_ocl_settings_with (old, setting);
}

static void
gst_ocl_transform_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (object);
  g_autoptr (GstOclSetting) setting = NULL;
  gboolean is_refused;

  if (id == GST_OCL_PROP_DEVICE) {
    gst_ocl_stream_set_device (&self->stream, value);
    return;
  }

  setting = gst_ocl_setting_new (pspec, value);
  GST_OBJECT_LOCK (self);
  /* Before the first frame a bad value is kept, to stop that frame. */
  is_refused = setting->error && self->accepted;
  if (!is_refused)
    apply (&self->latest, setting);
  GST_OBJECT_UNLOCK (self);

  if (is_refused)
    warn (self, setting->error);
}

static void
gst_ocl_transform_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (object);

  if (id < GST_OCL_PROP_NEXT) {
    gst_ocl_stream_get_property (&self->stream, id, value);
    return;
  }
  GST_OBJECT_LOCK (self);
  g_value_copy (gst_ocl_settings_value (self->latest, pspec->name), value);
  GST_OBJECT_UNLOCK (self);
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

GstOclSettings *
gst_ocl_transform_get_settings (GstOclTransform *self)
{
  GstOclSettings *settings;

  GST_OBJECT_LOCK (self);
  settings =
      gst_ocl_settings_ref (self->accepted ? self->accepted : self->latest);
  GST_OBJECT_UNLOCK (self);
  return settings;
}

static gboolean
check (GstOclTransform *self, GstOclSettings *settings, GError **error)
{
  return gst_ocl_settings_check (settings, error) &&
      GST_OCL_TRANSFORM_GET_CLASS (self)->check (self, settings, error);
}

/* The accepted settings, with each change that works in any order. */
static GstOclSettings *
salvage (GstOclTransform *self, GstOclSettings *wanted)
{
  g_autoptr (GPtrArray) changes =
      gst_ocl_settings_changes (self->accepted, wanted);
  GstOclSettings *good = gst_ocl_settings_ref (self->accepted);
  guint i = 0;

  while (i < changes->len) {
    g_autoptr (GstOclSettings) trial =
        gst_ocl_settings_with (good, changes->pdata[i]);

    if (check (self, trial, NULL)) {
      apply (&good, g_ptr_array_remove_index (changes, i));
      i = 0;
    } else {
      i++;
    }
  }
  return good;
}

/* Takes `good` in place of `wanted`, and keeps whatever was set since. */
static void
accept (GstOclTransform *self, GstOclSettings *wanted, GstOclSettings *good)
{
  g_autoptr (GstOclSettings) latest = NULL;
  g_autoptr (GPtrArray) since = NULL;

  GST_OBJECT_LOCK (self);
  latest = self->latest;
  since = gst_ocl_settings_changes (wanted, latest);
  self->latest = gst_ocl_settings_ref (good);
  for (guint i = 0; i < since->len; i++)
    apply (&self->latest, since->pdata[i]);
  g_clear_pointer (&self->accepted, gst_ocl_settings_unref);
  self->accepted = gst_ocl_settings_ref (good);
  GST_OBJECT_UNLOCK (self);

  self->needs_check = FALSE;
  self->needs_plan = TRUE;
}

static gboolean
update_settings (GstOclTransform *self)
{
  g_autoptr (GstOclSettings) wanted = NULL, good = NULL;
  g_autoptr (GError) error = NULL;

  GST_OBJECT_LOCK (self);
  wanted = gst_ocl_settings_ref (self->latest);
  GST_OBJECT_UNLOCK (self);
  if (wanted == self->accepted && !self->needs_check)
    return TRUE;

  if (check (self, wanted, &error)) {
    accept (self, wanted, wanted);
    return TRUE;
  }
  if (self->accepted)
    good = salvage (self, wanted);
  if (!good || !check (self, good, NULL)) {
    gst_ocl_stream_refuse (&self->stream, error);
    return FALSE;
  }
  accept (self, wanted, good);
  warn (self, error);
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
  if (!self->accepted)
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

void
gst_ocl_caps_state_colors (GstCaps *out, const GstCaps *in)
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

static void
prepare (GstOclTransform *self)
{
  g_autoptr (GstOclSettings) settings = gst_ocl_transform_get_settings (self);
  GstOclContext *context = self->stream.context;
  GstOclWork work = { .context = context,
    .device = gst_ocl_context_get_device (context),
    .is_first = TRUE,
    .is_live = is_upstream_live (GST_BASE_TRANSFORM (self)) };
  GstOclFrame in = gst_ocl_frame_in_buffer (&self->in, NULL);
  GstOclFrame out = gst_ocl_frame_in_buffer (&self->out, NULL);

  /* A CPU builds one at a time, so it would gain nothing. */
  if (work.device->is_cpu || !check (self, settings, NULL))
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
  if (!self->accepted)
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
  GST_OBJECT_LOCK (self);
  g_clear_pointer (&self->accepted, gst_ocl_settings_unref);
  GST_OBJECT_UNLOCK (self);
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
  GST_OCL_TRANSFORM (object)->latest =
      gst_ocl_settings_new (G_OBJECT_GET_CLASS (object));

  G_OBJECT_CLASS (parent_class)->constructed (object);
}

static void
gst_ocl_transform_finalize (GObject *object)
{
  GstOclTransform *self = GST_OCL_TRANSFORM (object);

  gst_ocl_settings_unref (self->latest);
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
