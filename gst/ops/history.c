/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "history.h"

static gsize
slot_size (const GstOclLayout *layout)
{
  return GST_ROUND_UP_128 (layout->info.size);
}

GstOclFrame
gst_ocl_history_frame (
    const GstOclHistory *history, const GstOclLayout *layout, gint64 number)
{
  GstOclFrame frame = gst_ocl_frame_in_buffer (layout, history->ring.buffer);

  for (gint p = 0; p < layout->n_planes; p++)
    frame.planes[p].offset += number % history->slots * slot_size (layout);
  return frame;
}

static void
store (GstOclHistory *history, GstOclWork *work, const GstOclFrame *frame,
    gint64 number)
{
  GstOclFrame slot = gst_ocl_history_frame (history, frame->layout, number);

  for (gint p = 0; p < frame->layout->n_planes; p++)
    gst_ocl_frame_copy_plane (work, &slot, frame, p);
}

static void
grow (GstOclHistory *history, GstOclWork *work, const GstOclLayout *layout,
    gint slots)
{
  GstOclHistory old = *history;

  history->ring = (GstOclScratch){};
  history->slots = slots;
  gst_ocl_scratch_reserve (&history->ring, work, slots * slot_size (layout));
  for (gint64 number = old.oldest; number < old.count; number++) {
    GstOclFrame frame = gst_ocl_history_frame (&old, layout, number);

    store (history, work, &frame, number);
  }
  gst_ocl_history_clear (&old);
}

void
gst_ocl_history_push (GstOclHistory *history, GstOclWork *work,
    const GstOclFrame *frame, gint64 needed)
{
  gint slots = (gint) (history->count - needed + 1);

  if (slots > history->slots)
    grow (history, work, frame->layout, slots);
  store (history, work, frame, history->count++);
  history->oldest = MAX (history->oldest, history->count - history->slots);
}

void
gst_ocl_history_empty (GstOclHistory *history)
{
  history->oldest = history->count = 0;
}

void
gst_ocl_history_clear (GstOclHistory *history)
{
  gst_ocl_scratch_clear (&history->ring);
  *history = (GstOclHistory){};
}

GstOclFrame
gst_ocl_history_bind (const GstOclHistory *history, const GstOclLayout *layout,
    gint64 first, FilterJob *job)
{
  job->slots = history->slots;
  job->slot_size = (JobOffset) slot_size (layout);
  job->oldest = (gint) MAX (history->oldest - first, 0);
  job->newest = (gint) (history->count - 1 - first);
  job->ring_start = (gint) ((first + job->oldest) % job->slots) - job->oldest;
  return gst_ocl_history_frame (history, layout, 0);
}
