/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstocldelay.h"

/* A frame keeps the filter that was set when it came. */
typedef struct {
  GstOclDelay *delay;
  GstBuffer *out;
  GstOclFilter *filter;
  GArray *regions;
  /* The events that go before it. */
  GQueue events;
  gboolean is_interlaced, is_made;
  gint64 number;
} Waiting;

static void
drop_events (GQueue *events)
{
  g_queue_clear_full (events, (GDestroyNotify) gst_event_unref);
}

static void
push_events (GstOclDelay *delay, GQueue *events)
{
  while (events->length > 0)
    gst_pad_push_event (
        GST_BASE_TRANSFORM_SRC_PAD (delay->element), g_queue_pop_head (events));
}

static void
waiting_free (Waiting *frame)
{
  gst_clear_buffer (&frame->out);
  gst_ocl_filter_unref (frame->filter);
  g_clear_pointer (&frame->regions, g_array_unref);
  drop_events (&frame->events);
  g_free (frame);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Waiting, waiting_free)

static gint
frames_in_kernel (const Waiting *frame)
{
  return gst_ocl_filter_size (frame->filter, GST_OCL_T, 8);
}

static void
make (GstOclTransform *element, GstOclWork *work, const GstOclFrame *in,
    gpointer data)
{
  Waiting *frame = data;
  GstOclDelay *delay = frame->delay;
  GstOclFilterTask task = { frame->filter, *in,
    gst_ocl_frame_for_output (work, &element->out, frame->out), &delay->history,
    frame->number, frame->regions };

  if (!delay->op)
    delay->op = gst_ocl_filter_op_new ();
  gst_ocl_filter_op_run (delay->op, work, &task);
  frame->is_made = TRUE;
}

static void
remember (GstOclTransform *element, GstOclWork *work, const GstOclFrame *in,
    gpointer data)
{
  Waiting *frame = data;
  GstOclDelay *delay = frame->delay;
  gint64 needed = G_MAXINT64;

  frame->number = delay->history.count;
  frame->is_interlaced = in->is_interlaced;
  for (const GList *link = delay->waiting.head; link; link = link->next) {
    const Waiting *other = link->data;

    needed = MIN (needed,
        other->number + other->filter->lookahead -
            (frames_in_kernel (other) - 1));
    /* Room for a whole kernel at once, rather than a slot more each frame. */
    needed = MIN (needed, frame->number - (frames_in_kernel (other) - 1));
  }
  gst_ocl_history_push (&delay->history, work, in, needed);
}

static void
drop_waiting (GstOclDelay *delay)
{
  g_queue_clear_full (&delay->waiting, (GDestroyNotify) waiting_free);
  drop_events (&delay->events);
  gst_ocl_history_empty (&delay->history);
}

GstFlowReturn
gst_ocl_delay_push (GstOclDelay *delay, GstBuffer *in, GstBuffer *out,
    GstOclFilter *filter, GArray *regions)
{
  Waiting *frame = g_new0 (Waiting, 1);
  gboolean is_direct;
  GstFlowReturn flow;

  *frame = (Waiting){ .delay = delay,
    .out = gst_buffer_ref (out),
    .filter = gst_ocl_filter_ref (filter),
    .regions = regions,
    .events = delay->events };
  g_queue_init (&delay->events);
  is_direct = frames_in_kernel (frame) == 1 && delay->waiting.length == 0;
  if (is_direct)
    gst_ocl_history_empty (&delay->history);
  g_queue_push_tail (&delay->waiting, frame);

  flow = gst_ocl_transform_process (
      delay->element, in, is_direct ? make : remember, frame);
  if (flow != GST_FLOW_OK)
    drop_waiting (delay);
  return flow;
}

static GstFlowReturn
take_first (GstOclDelay *delay, GstBuffer **out)
{
  GstOclTransform *element = delay->element;
  g_autoptr (Waiting) frame = g_queue_pop_head (&delay->waiting);
  GstFlowReturn flow = GST_FLOW_OK;

  push_events (delay, &frame->events);
  if (!frame->is_made) {
    GstOclWork work = gst_ocl_stream_begin (&element->stream);
    GstOclFrame in =
        gst_ocl_history_frame (&delay->history, &element->in, frame->number);

    in.is_interlaced = frame->is_interlaced;
    make (element, &work, &in, frame);
    flow = gst_ocl_stream_end (&element->stream, &work);
  }
  *out = flow == GST_FLOW_OK ? g_steal_pointer (&frame->out) : NULL;
  return flow;
}

static GstFlowReturn
push_first (GstOclDelay *delay)
{
  GstBuffer *out;
  GstFlowReturn flow = take_first (delay, &out);

  return flow == GST_FLOW_OK
      ? gst_pad_push (GST_BASE_TRANSFORM_SRC_PAD (delay->element), out)
      : flow;
}

static gboolean
can_make_first (GstOclDelay *delay)
{
  const Waiting *first = g_queue_peek_head (&delay->waiting);

  return first &&
      (first->is_made ||
          first->number + first->filter->lookahead < delay->history.count);
}

static gboolean
has_later_discont (const GstOclDelay *delay)
{
  for (const GList *link = delay->waiting.head->next; link; link = link->next)
    if (GST_BUFFER_IS_DISCONT (((const Waiting *) link->data)->out))
      return TRUE;
  return FALSE;
}

GstFlowReturn
gst_ocl_delay_pop (GstOclDelay *delay, GstBuffer **out)
{
  GstFlowReturn flow = GST_FLOW_OK;

  *out = NULL;
  /* GstBaseTransform would put the flag on whichever frame it pushed next. */
  while (flow == GST_FLOW_OK && !*out && can_make_first (delay))
    flow = has_later_discont (delay) ? push_first (delay)
                                     : take_first (delay, out);
  return flow;
}

void
gst_ocl_delay_drain (GstOclDelay *delay)
{
  /* The next frame meets whatever stopped these, and reports it. */
  while (delay->waiting.length > 0)
    if (push_first (delay) != GST_FLOW_OK)
      drop_waiting (delay);
  push_events (delay, &delay->events);
}

static gboolean
brings_new_caps (GstOclDelay *delay, GstEvent *event)
{
  g_autoptr (GstCaps) old =
      gst_pad_get_current_caps (GST_BASE_TRANSFORM_SINK_PAD (delay->element));
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  return !old || !gst_caps_is_equal (old, caps);
}

gboolean
gst_ocl_delay_handle_event (GstOclDelay *delay, GstEvent *event)
{
  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      if (brings_new_caps (delay, event)) {
        gst_ocl_delay_drain (delay);
        gst_ocl_delay_reset (delay);
      }
      break;
    case GST_EVENT_GAP:
      gst_ocl_delay_drain (delay);
      break;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_SEGMENT:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_EOS:
      gst_ocl_delay_drain (delay);
      drop_waiting (delay);
      break;
    case GST_EVENT_FLUSH_STOP:
      drop_waiting (delay);
      break;
    default:
      /* A sticky one goes ahead, so that no flush can lose it. */
      if (!GST_EVENT_IS_SERIALIZED (event) || GST_EVENT_IS_STICKY (event) ||
          delay->waiting.length == 0)
        break;
      g_queue_push_tail (&delay->events, event);
      return TRUE;
  }
  return FALSE;
}

void
gst_ocl_delay_reset (GstOclDelay *delay)
{
  drop_waiting (delay);
  gst_ocl_history_clear (&delay->history);
  g_clear_pointer (&delay->op, gst_ocl_filter_op_free);
}
