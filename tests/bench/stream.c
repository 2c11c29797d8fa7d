/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "stream.h"

#include "check.h"
#include "source.h"

static constexpr gint LAPS = 5;
/* Pools have grown to their size by then. */
static constexpr gint WARM_UP_FRAMES = 24;

/* The frames that one element saw once the timing was over. */
typedef struct {
  GstElement *element;
  GPtrArray *in, *out;
} Stage;

struct _Stream {
  Run run;
  StreamFunc leaving, arrived;
  gpointer data;

  GstElement *pipeline, *animated;
  GError *error;
  GArray *stages;
  GstVideoInfo sink_info;
  guint sent;
  gint is_stopping, sent_since_stop;
};

static GstPadProbeReturn
keep_sample (GstPad *pad, GstPadProbeInfo *info, gpointer samples)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  g_ptr_array_add (samples, gst_sample_new (info->data, caps, NULL, NULL));
  return GST_PAD_PROBE_OK;
}

static void
probe (GstElement *element, const gchar *pad_name, GstPadProbeCallback callback,
    gpointer data)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, pad_name);

  if (pad)
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, callback, data, NULL);
}

static GPtrArray *
record (GstElement *element, const gchar *pad_name)
{
  GPtrArray *samples =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  probe (element, pad_name, keep_sample, samples);
  return samples;
}

/* Of a peer's chain, only what reaches the sink is of interest. */
static void
add_stage (const GValue *item, gpointer data)
{
  Stream *stream = data;
  Stage stage = { .element = g_value_get_object (item) };

  if (!g_str_has_prefix (G_OBJECT_TYPE_NAME (stage.element),
          stream->run.context ? "GstOcl" : "GstFakeSink"))
    return;
  stage.in = record (stage.element, "sink");
  stage.out = record (stage.element, "src");
  g_array_append_val (stream->stages, stage);
}

static void
clear_stage (gpointer data)
{
  Stage *stage = data;

  g_ptr_array_unref (stage->in);
  g_ptr_array_unref (stage->out);
}

static GstPadProbeReturn
on_leaving (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stream *stream = data;

  if (g_atomic_int_get (&stream->is_stopping)) {
    if (stream->sent_since_stop++ == 0) {
      g_autoptr (GstIterator) elements =
          gst_bin_iterate_elements (GST_BIN (stream->pipeline));

      gst_iterator_foreach (elements, add_stage, stream);
    } else if (stream->sent_since_stop > stream->run.history + 1) {
      gst_buffer_unref (info->data);
      GST_PAD_PROBE_INFO_FLOW_RETURN (info) = GST_FLOW_EOS;
      return GST_PAD_PROBE_HANDLED;
    }
  }
  if (stream->leaving)
    stream->leaving (stream, stream->data);
  if (stream->run.animate)
    stream->run.animate (stream->animated, stream->sent++);
  return GST_PAD_PROBE_OK;
}

static gboolean
map_frame (Stream *stream, GstPad *pad, GstBuffer *buffer)
{
  GstVideoFrame frame;

  if (!stream->sink_info.finfo) {
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

    if (!gst_video_info_from_caps (&stream->sink_info, caps))
      return FALSE;
  }
  if (!gst_video_frame_map (&frame, &stream->sink_info, buffer, GST_MAP_READ))
    return FALSE;
  gst_video_frame_unmap (&frame);
  return TRUE;
}

static GstPadProbeReturn
on_arrived (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stream *stream = data;

  if (stream->run.feed < FEED_DEVICE && !map_frame (stream, pad, info->data))
    GST_ELEMENT_ERROR (GST_PAD_PARENT (pad), RESOURCE, READ,
        ("Could not map an output frame"), (NULL));
  else
    stream->arrived (stream, stream->data);
  return GST_PAD_PROBE_OK;
}

static GstElement *
parse (const Run *run, const GstVideoInfo *info, GError **error)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  g_autofree gchar *caps_text = gst_caps_to_string (caps);
  g_autofree gchar *description = g_strdup_printf (
      "%s ! capsfilter name=start caps=\"%s\" ! %s ! fakesink name=sink "
      "sync=false async=false enable-last-sample=false",
      run->feed == FEED_OCLTESTSRC ? "ocltestsrc pattern=x"
                                   : "benchsrc name=source",
      caps_text, run->chain);

  gst_element_register (NULL, "benchsrc", GST_RANK_NONE, BENCH_TYPE_SOURCE);
  return gst_parse_launch_full (
      description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
}

Stream *
bench_stream_start (
    const Run *run, StreamFunc leaving, StreamFunc arrived, gpointer data)
{
  Stream *stream = g_new (Stream, 1);
  GstVideoInfo info = bench_picture_info (&run->picture);
  g_autoptr (GstElement) source = NULL, start = NULL, sink = NULL;
  GstBin *bin;

  *stream = (Stream){ *run, leaving, arrived, data,
    .stages = g_array_new (FALSE, FALSE, sizeof (Stage)) };
  g_array_set_clear_func (stream->stages, clear_stage);
  stream->pipeline = parse (run, &info, &stream->error);
  if (!stream->pipeline)
    return stream;

  bin = GST_BIN (gst_object_ref_sink (stream->pipeline));
  source = gst_bin_get_by_name (bin, "source");
  start = gst_bin_get_by_name (bin, "start");
  sink = gst_bin_get_by_name (bin, "sink");
  stream->animated = gst_bin_get_by_name (bin, "animated");
  if (source) {
    gst_base_src_set_live (GST_BASE_SRC (source), run->is_live);
    bench_source_set_frames (BENCH_SOURCE (source), &info,
        run->feed == FEED_POOL
            ? NULL
            : bench_ring_of_noise (
                  run->feed == FEED_DEVICE ? run->context : NULL, &info));
  }
  if (run->context) {
    g_autoptr (GstContext) carrier = gst_context_new_ocl_context (run->context);

    gst_element_set_context (stream->pipeline, carrier);
  }
  probe (start, "src", on_leaving, stream);
  probe (sink, "sink", on_arrived, stream);
  gst_element_set_state (stream->pipeline, GST_STATE_PLAYING);
  return stream;
}

void
bench_stream_stop (Stream *stream)
{
  g_atomic_int_set (&stream->is_stopping, TRUE);
}

static gboolean
await (Stream *stream, GstMessageType types, GstClockTime timeout)
{
  g_autoptr (GstMessage) message = NULL;

  if (stream->error)
    return TRUE;
  message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (stream->pipeline), timeout, types);
  if (message && GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &stream->error, NULL);
  return message != NULL;
}

gboolean
bench_stream_has_failed (Stream *stream)
{
  return await (stream, GST_MESSAGE_ERROR, 0);
}

static Figure
check_stages (Stream *stream)
{
  Figure result = bench_failure ("No frame was checked");

  for (guint i = 0; i < stream->stages->len; i++) {
    Stage *stage = &g_array_index (stream->stages, Stage, i);

    result = stream->run.context
        ? bench_check (stage->element, stage->in, stage->out)
        : bench_check_not_blank (stage->in);
    if (isnan (result.value))
      break;
  }
  return result;
}

Figure
bench_stream_finish (Stream *stream)
{
  Figure result;

  if (!await (stream, GST_MESSAGE_EOS | GST_MESSAGE_ERROR,
          bench_options.patience * GST_SECOND))
    result = bench_failure ("No end after %d s", bench_options.patience);
  else if (stream->error)
    result = bench_failure ("%s", stream->error->message);
  else if (stream->run.skips_check)
    result = (Figure){};
  else
    result = check_stages (stream);

  if (stream->pipeline)
    gst_element_set_state (stream->pipeline, GST_STATE_NULL);
  g_array_unref (stream->stages);
  gst_clear_object (&stream->animated);
  gst_clear_object (&stream->pipeline);
  g_clear_error (&stream->error);
  g_free (stream);
  return result;
}

typedef struct {
  GArray *laps;
  gdouble lap_start, end;
  guint frames;
} Stopwatch;

/* Frames that nobody maps may still be queued. */
static gdouble
time_when_done (const Run *run)
{
  if (run->feed >= FEED_DEVICE)
    clFinish (gst_ocl_context_get_queue (run->context));
  return bench_now ();
}

static void
count_frame (Stream *stream, gpointer data)
{
  Stopwatch *watch = data;
  gdouble seconds = bench_options.seconds, now, frame;
  gboolean is_warm = watch->end > 0;

  if (g_atomic_int_get (&stream->is_stopping))
    return;
  if (watch->lap_start == 0) {
    if (stream->run.context)
      gst_ocl_context_settle (stream->run.context);
    watch->lap_start = time_when_done (&stream->run);
    return;
  }

  watch->frames++;
  if (bench_now () - watch->lap_start <
      (is_warm || watch->frames >= WARM_UP_FRAMES ? seconds / LAPS
                                                  : 2 * seconds))
    return;
  now = time_when_done (&stream->run);
  frame = (now - watch->lap_start) / watch->frames;
  watch->lap_start = now;
  watch->frames = 0;

  if (is_warm)
    g_array_append_val (watch->laps, frame);
  else
    watch->end = now + seconds;
  if (is_warm && now >= watch->end)
    bench_stream_stop (stream);
}

Figure
bench_stream_time (const Run *run)
{
  g_autoptr (GArray) laps = g_array_new (FALSE, FALSE, sizeof (gdouble));
  Stopwatch watch = { .laps = laps };
  Figure result =
      bench_stream_finish (bench_stream_start (run, NULL, count_frame, &watch));

  result.value += bench_percentile (laps, 50);
  return result;
}
