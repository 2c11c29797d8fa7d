/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstoclstream.h"

#include "gstoclelements.h"
#include "ops/input.h"

/* Without a cap, a sink that maps nothing would let work pile up. */
static constexpr gint MAX_IN_FLIGHT = 3;

static const gchar *
default_device (void)
{
  const gchar *device = g_getenv ("GST_OCL_DEVICE");

  return device && *device ? device : "auto";
}

void
gst_ocl_stream_install_properties (GObjectClass *klass)
{
  g_object_class_install_property (klass, GST_OCL_PROP_DEVICE,
      g_param_spec_string ("device", "Device",
          "auto (the pipeline's device, else the best one), gpu, cpu, an index "
          "from gst-ocl-devices, or part of a name such as nvidia. "
          "GST_OCL_DEVICE replaces the default",
          "auto",
          G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
              GST_PARAM_MUTABLE_READY));
  g_object_class_install_property (klass, GST_OCL_PROP_DEVICE_NAME,
      g_param_spec_string ("device-name", "Device name",
          "The device in use, from the READY state on", NULL,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (klass, GST_OCL_PROP_STATS,
      g_param_spec_boxed ("stats", "Statistics",
          "The shared context's counts, as uint64: uploads and downloads (in "
          "frames), builds and allocations",
          GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

void
gst_ocl_stream_init (GstOclStream *stream, GstElement *element)
{
  stream->element = element;
  stream->device = g_strdup (default_device ());
  stream->stats = gst_ocl_context_get_stats (NULL);
}

void
gst_ocl_stream_clear (GstOclStream *stream)
{
  gst_clear_object (&stream->context);
  gst_structure_free (stream->stats);
  g_free (stream->device_name);
  g_free (stream->device);
}

void
gst_ocl_stream_set_property (
    GstOclStream *stream, guint id, const GValue *value, GParamSpec *pspec)
{
  const gchar *device;

  if (id != GST_OCL_PROP_DEVICE) {
    G_OBJECT_WARN_INVALID_PROPERTY_ID (stream->element, id, pspec);
    return;
  }
  device = g_value_get_string (value);
  GST_OBJECT_LOCK (stream->element);
  g_free (stream->device);
  stream->device = g_strdup (device && *device ? device : default_device ());
  stream->device_changed = TRUE;
  GST_OBJECT_UNLOCK (stream->element);
}

void
gst_ocl_stream_get_property (
    GstOclStream *stream, guint id, GValue *value, GParamSpec *pspec)
{
  GST_OBJECT_LOCK (stream->element);
  switch (id) {
    case GST_OCL_PROP_DEVICE:
      g_value_set_string (value, stream->device);
      break;
    case GST_OCL_PROP_DEVICE_NAME:
      g_value_set_string (value, stream->device_name);
      break;
    case GST_OCL_PROP_STATS:
      g_value_take_boxed (value,
          stream->context ? gst_ocl_context_get_stats (stream->context)
                          : gst_structure_copy (stream->stats));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (stream->element, id, pspec);
      break;
  }
  GST_OBJECT_UNLOCK (stream->element);
}

static void
close_device (GstOclStream *stream)
{
  g_autoptr (GstOclContext) context = NULL;

  GST_OBJECT_LOCK (stream->element);
  context = g_steal_pointer (&stream->context);
  if (context) {
    gst_structure_free (stream->stats);
    stream->stats = gst_ocl_context_get_stats (context);
  }
  GST_OBJECT_UNLOCK (stream->element);

  if (context)
    gst_ocl_context_settle (context);
}

static gboolean
open_device (GstOclStream *stream)
{
  GstElement *element = stream->element;
  g_autoptr (GError) error = NULL;
  g_autofree gchar *device = NULL;
  GstOclContext *context;

  GST_OBJECT_LOCK (element);
  if (!stream->context || stream->device_changed)
    device = g_strdup (stream->device);
  stream->device_changed = FALSE;
  GST_OBJECT_UNLOCK (element);
  if (!device)
    return TRUE;

  close_device (stream);
  context = gst_ocl_element_find_context (element, device, &error);
  if (!context) {
    GST_ELEMENT_ERROR (
        element, RESOURCE, NOT_FOUND, ("%s", error->message), (NULL));
    return FALSE;
  }

  GST_OBJECT_LOCK (element);
  stream->context = context;
  g_free (stream->device_name);
  stream->device_name = g_strdup (gst_ocl_context_get_device (context)->name);
  GST_OBJECT_UNLOCK (element);
  g_object_notify (G_OBJECT (element), "device-name");
  return TRUE;
}

/* Returns the first failure. */
static GError *
retire_frames (GstOclStream *stream, guint keep)
{
  GError *error = gst_ocl_context_take_error (stream->context);

  while (stream->in_flight.length > keep) {
    g_autoptr (GstOclBatch) batch = g_queue_pop_head (&stream->in_flight);

    gst_ocl_batch_wait (batch, error ? NULL : &error);
  }
  return error;
}

GstStateChangeReturn
gst_ocl_stream_change_state (
    GstOclStream *stream, GstElementClass *parent, GstStateChange transition)
{
  GstStateChangeReturn result;

  if ((transition == GST_STATE_CHANGE_NULL_TO_READY ||
          transition == GST_STATE_CHANGE_READY_TO_PAUSED) &&
      !open_device (stream))
    return GST_STATE_CHANGE_FAILURE;
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED)
    g_atomic_int_set (&stream->has_failed, FALSE);

  result = parent->change_state (stream->element, transition);

  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY && stream->context) {
    g_autoptr (GError) too_late = retire_frames (stream, 0);

    if (too_late)
      GST_WARNING_OBJECT (stream->element, "%s", too_late->message);
    stream->has_run = FALSE;
  } else if (transition == GST_STATE_CHANGE_READY_TO_NULL) {
    close_device (stream);
  }
  return result;
}

static GstOclContext *
ref_context (GstOclStream *stream)
{
  GstOclContext *context;

  GST_OBJECT_LOCK (stream->element);
  context = stream->context ? gst_object_ref (stream->context) : NULL;
  GST_OBJECT_UNLOCK (stream->element);
  return context;
}

gboolean
gst_ocl_stream_answer (GstOclStream *stream, GstQuery *query)
{
  g_autoptr (GstOclContext) context = ref_context (stream);

  return gst_ocl_handle_context_query (query, context);
}

/* Also called by whichever thread fails to map one of the stream's frames. */
static void
post_failure (const GError *error, gpointer data)
{
  GstOclStream *stream = data;
  g_autofree gchar *device_name = NULL;

  if (!g_atomic_int_compare_and_exchange (&stream->has_failed, FALSE, TRUE))
    return;
  g_object_get (stream->element, "device-name", &device_name, NULL);
  if (error->domain == GST_STREAM_ERROR)
    GST_ELEMENT_ERROR (
        stream->element, STREAM, FORMAT, ("%s", error->message), (NULL));
  else
    GST_ELEMENT_ERROR (stream->element, RESOURCE, FAILED,
        ("%s", error->message), ("On %s", device_name));
}

gboolean
gst_ocl_stream_add_pool (
    GstOclStream *stream, GstQuery *query, guint min_buffers)
{
  g_autoptr (GstBufferPool) pool = NULL;
  gboolean needs_pool;
  GstVideoInfo info;
  GstCaps *caps;

  gst_query_parse_allocation (query, &caps, &needs_pool);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    return FALSE;
  if (needs_pool)
    pool = gst_ocl_pool_new (stream->context, caps, min_buffers,
        gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  if (pool)
    gst_ocl_buffer_pool_watch (
        pool, GST_OBJECT (stream->element), post_failure, stream);

  while (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_remove_nth_allocation_pool (query, 0);
  while (gst_query_get_n_allocation_params (query) > 0)
    gst_query_remove_nth_allocation_param (query, 0);
  gst_query_add_allocation_pool (query, pool, info.size, min_buffers, 0);
  return TRUE;
}

void
gst_ocl_stream_refuse (GstOclStream *stream, const GError *error)
{
  GST_ELEMENT_ERROR (
      stream->element, LIBRARY, SETTINGS, ("%s", error->message), (NULL));
}

gboolean
gst_ocl_stream_read_caps (
    GstOclStream *stream, GstCaps *caps, GstVideoInfo *info)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  g_autoptr (GError) error = NULL;
  gint width = 0, height = 0;

  gst_structure_get_int (structure, "width", &width);
  gst_structure_get_int (structure, "height", &height);
  if (gst_ocl_check_frame_size (width, height, &error))
    return gst_video_info_from_caps (info, caps);
  /* GStreamer may offer the same caps again. */
  if (g_atomic_int_compare_and_exchange (&stream->has_failed, FALSE, TRUE))
    gst_ocl_stream_refuse (stream, error);
  return FALSE;
}

/* What a failed frame left on the device is not to be trusted, so the first
 * failure stops every later frame. */
static GstFlowReturn
flow_after (GstOclStream *stream, const GError *error)
{
  if (error)
    post_failure (error, stream);
  return g_atomic_int_get (&stream->has_failed) ? GST_FLOW_ERROR : GST_FLOW_OK;
}

GstOclWork
gst_ocl_stream_begin (GstOclStream *stream)
{
  GError *error = retire_frames (stream, MAX_IN_FLIGHT - 1);
  GstOclWork work = { stream->context,
    gst_ocl_context_get_device (stream->context),
    gst_ocl_batch_new (stream->context), !stream->has_run, stream->is_live,
    FALSE };

  if (error)
    gst_ocl_batch_fail (work.batch, error);
  else if (g_atomic_int_get (&stream->has_failed))
    gst_ocl_batch_fail (work.batch,
        g_error_new_literal (GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
            "An earlier frame failed"));
  return work;
}

GstFlowReturn
gst_ocl_stream_end (GstOclStream *stream, GstOclWork *work)
{
  /* A failed map is latched with its cause, which says more. */
  g_autoptr (GError) latched = gst_ocl_context_take_error (stream->context);
  g_autoptr (GError) error = NULL;

  gst_ocl_batch_submit (work->batch, &error);
  stream->has_run |= work->has_output;
  g_queue_push_tail (&stream->in_flight, g_steal_pointer (&work->batch));
  return flow_after (stream, latched ? latched : error);
}

GstFlowReturn
gst_ocl_stream_finish (GstOclStream *stream)
{
  g_autoptr (GError) error = retire_frames (stream, 0);

  return flow_after (stream, error);
}
