/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Gets a buffer's frame to where kernels can read it, by the cheapest way. */

#pragma once

#include "work.h"

G_BEGIN_DECLS

/* Zero it to start. */
typedef struct {
  /* For memory that is not ours. */
  GstBufferPool *staging;
  GstTaskPool *copiers;

  /* Held from open to close. */
  GstVideoFrame planes;
  GstBuffer *merged, *staged;
  GstMapInfo merged_map;
} GstOclInput;

/* A failure goes to the batch. */
gboolean gst_ocl_input_open (GstOclInput *input, GstOclWork *work,
    const GstOclLayout *layout, GstBuffer *buffer, GstOclFrame *frame);
/* Call it after the submit. The buffer is then no longer needed. */
void gst_ocl_input_close (GstOclInput *input);
/* Call it when the caps or the context change. */
void gst_ocl_input_reset (GstOclInput *input);

/* The crop that makes a larger buffer the picture of the caps, or NULL. */
GstVideoCropMeta *gst_ocl_buffer_get_crop (
    GstBuffer *buffer, const GstVideoInfo *info);

/* A configured pool, of which `min_buffers` take turns. */
GstBufferPool *gst_ocl_pool_new (GstOclContext *context, GstCaps *caps,
    guint min_buffers, gboolean with_meta);
/* How many frames keep the host's writing and the device's reading apart. */
guint gst_ocl_upload_depth (GstOclContext *context);

G_END_DECLS
