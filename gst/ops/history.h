/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Past frames, copied into a ring on the device so that no source's buffer is
 * kept. Frames are numbered from 0 as they arrive. Zero it to start. */

#pragma once

#include "scratch.h"

G_BEGIN_DECLS

typedef struct {
  GstOclScratch ring;
  gint slots;
  /* It holds the frames from `oldest` up to, but without, `count`. */
  gint64 oldest, count;
} GstOclHistory;

/* Adds a frame, and keeps those from number `needed` on. */
void gst_ocl_history_push (GstOclHistory *history, GstOclWork *work,
    const GstOclFrame *frame, gint64 needed);
/* Forgets the frames but keeps the ring, which suits the same layout only. */
void gst_ocl_history_empty (GstOclHistory *history);
void gst_ocl_history_clear (GstOclHistory *history);

GstOclFrame gst_ocl_history_frame (
    const GstOclHistory *history, const GstOclLayout *layout, gint64 number);
/* Tells a job to read frame `first` + t at tap t, or the nearest that is held.
 * Returns the frame that its source view must describe. */
GstOclFrame gst_ocl_history_bind (const GstOclHistory *history,
    const GstOclLayout *layout, gint64 first, FilterJob *job);

G_END_DECLS
