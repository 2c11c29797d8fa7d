/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's use of its device: the properties that choose it, and the
 * frames in flight. */

#pragma once

#include "ops/work.h"

G_BEGIN_DECLS

enum {
  GST_OCL_PROP_DEVICE = 1,
  GST_OCL_PROP_DEVICE_NAME,
  GST_OCL_PROP_STATS,
  GST_OCL_PROP_NEXT
};

typedef struct {
  GstElement *element;

  /* Under the element's lock. The last two outlast the context. */
  gchar *device;
  gboolean device_changed;
  GstOclContext *context;
  gchar *device_name;
  GstStructure *stats;

  /* The streaming thread's. */
  GQueue in_flight;
  gboolean has_run, is_live;

  /* Atomic. */
  gint has_failed;
} GstOclStream;

void gst_ocl_stream_install_properties (GObjectClass *klass);
void gst_ocl_stream_init (GstOclStream *stream, GstElement *element);
void gst_ocl_stream_clear (GstOclStream *stream);
void gst_ocl_stream_set_property (
    GstOclStream *stream, guint id, const GValue *value, GParamSpec *pspec);
void gst_ocl_stream_get_property (
    GstOclStream *stream, guint id, GValue *value, GParamSpec *pspec);

/* Opens and closes the device round the parent class's change of state. */
GstStateChangeReturn gst_ocl_stream_change_state (
    GstOclStream *stream, GstElementClass *parent, GstStateChange transition);
gboolean gst_ocl_stream_answer (GstOclStream *stream, GstQuery *query);
/* Puts a pool of our own first in an allocation query. */
gboolean gst_ocl_stream_add_pool (
    GstOclStream *stream, GstQuery *query, guint min_buffers);

/* Posts an error for a size past the limit. */
gboolean gst_ocl_stream_read_caps (
    GstOclStream *stream, GstCaps *caps, GstVideoInfo *info);
/* Posts a bad value as an error. */
void gst_ocl_stream_refuse (GstOclStream *stream, const GError *error);

/* Every begin needs an end, which posts any failure. */
GstOclWork gst_ocl_stream_begin (GstOclStream *stream);
GstFlowReturn gst_ocl_stream_end (GstOclStream *stream, GstOclWork *work);
/* Waits for the frames in flight, and posts any failure. */
GstFlowReturn gst_ocl_stream_finish (GstOclStream *stream);

G_END_DECLS
