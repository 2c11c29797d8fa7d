/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a pipeline, and checks the frames that follow the timed ones. */

#pragma once

#include "frames.h"

#define CHAIN_OF_THREE \
  "oclsepconv sigma=1.5 ! oclconvolve kernel=sharpen ! oclwarp angle=7"

typedef enum {
  /* From the host to the host: the sink maps every frame. */
  FEED_POOL,
  FEED_FOREIGN,
  /* Frames start and stay on the device. */
  FEED_DEVICE,
  FEED_OCLTESTSRC,
} Feed;

typedef struct {
  Picture picture;
  Feed feed;
  /* As for gst-launch. A queue may stand only at its end. */
  const gchar *chain;
  /* NULL for a chain of other plugins' elements. */
  GstOclContext *context;
  gboolean is_live;
  /* For most of many streams that all do the same. */
  gboolean skips_check;
  /* How many earlier frames an output depends on. */
  gint history;
  /* Runs before each frame, on the chain's element called `animated`. */
  void (*animate) (GstElement *element, guint frame);
} Run;

typedef struct _Stream Stream;

/* Runs in a streaming thread, as a frame leaves the source or has reached the
 * sink. */
typedef void (*StreamFunc) (Stream *stream, gpointer data);

Stream *bench_stream_start (
    const Run *run, StreamFunc leaving, StreamFunc arrived, gpointer data);
/* Asks for the frames to check, and then the end. From any thread. */
void bench_stream_stop (Stream *stream);
gboolean bench_stream_has_failed (Stream *stream);
/* Waits for the end and frees the stream. The value is 0 if all was right. */
Figure bench_stream_finish (Stream *stream);

/* The median time between frames, after a warm-up. */
Figure bench_stream_time (const Run *run);
