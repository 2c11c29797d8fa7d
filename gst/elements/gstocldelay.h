/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A filter's frames on their way through: each waits here until the future
 * frames that its kernel needs have come. */

#pragma once

#include "gstocltransform.h"
#include "ops/filterop.h"

G_BEGIN_DECLS

/* Zero it and set the element to start. */
typedef struct {
  GstOclTransform *element;
  GstOclFilterOp *op;
  GstOclHistory history;
  GQueue waiting;
  /* The events that have come since the last waiting frame. */
  GQueue events;
} GstOclDelay;

/* Takes `regions`, which may be NULL. Keeps `out`, but never `in`. */
GstFlowReturn gst_ocl_delay_push (GstOclDelay *delay, GstBuffer *in,
    GstBuffer *out, GstOclFilter *filter, GArray *regions);
/* Gives the next frame if it can be made, and else NULL. */
GstFlowReturn gst_ocl_delay_pop (GstOclDelay *delay, GstBuffer **out);
/* Pushes all that wait, with the last frame standing in for their future. */
void gst_ocl_delay_drain (GstOclDelay *delay);

/* Call it before the event goes on. If it returns TRUE it has taken the event,
 * which will keep its place among the frames. */
gboolean gst_ocl_delay_handle_event (GstOclDelay *delay, GstEvent *event);
/* Drops everything, the device's buffers too. */
void gst_ocl_delay_reset (GstOclDelay *delay);

G_END_DECLS
