/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "source.h"

struct _BenchSource {
  GstPushSrc parent;
  GstVideoInfo info;
  GPtrArray *ring;
  guint64 number;
};

G_DEFINE_TYPE (BenchSource, bench_source, GST_TYPE_PUSH_SRC)

void
bench_source_set_frames (
    BenchSource *self, const GstVideoInfo *info, GPtrArray *ring)
{
  self->info = *info;
  self->ring = ring;
}

static GstFlowReturn
bench_source_alloc (GstPushSrc *base, GstBuffer **buffer)
{
  BenchSource *self = BENCH_SOURCE (base);
  g_autoptr (GstBufferPool) pool = NULL;

  if (self->ring) {
    *buffer =
        gst_buffer_copy (self->ring->pdata[self->number % self->ring->len]);
    return GST_FLOW_OK;
  }
  pool = gst_base_src_get_buffer_pool (GST_BASE_SRC (base));
  return gst_buffer_pool_acquire_buffer (pool, buffer, NULL);
}

static GstFlowReturn
bench_source_fill (GstPushSrc *base, GstBuffer *buffer)
{
  BenchSource *self = BENCH_SOURCE (base);

  GST_BUFFER_DURATION (buffer) = GST_SECOND / self->info.fps_n;
  GST_BUFFER_PTS (buffer) = self->number++ * GST_BUFFER_DURATION (buffer);
  return self->ring || bench_frame_touch (buffer, &self->info) ? GST_FLOW_OK
                                                               : GST_FLOW_ERROR;
}

static gboolean
bench_source_decide_allocation (GstBaseSrc *base, GstQuery *query)
{
  BenchSource *self = BENCH_SOURCE (base);
  g_autoptr (GstBufferPool) pool = NULL;
  guint size = 0, min = 0, max = 0;

  if (self->ring)
    return TRUE;
  if (gst_query_get_n_allocation_pools (query) == 0)
    gst_query_add_allocation_pool (query, NULL, 0, 0, 0);
  gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, &min, &max);
  if (!pool)
    pool = gst_video_buffer_pool_new ();
  gst_query_set_nth_allocation_pool (
      query, 0, pool, MAX (size, self->info.size), min, max);
  return GST_BASE_SRC_CLASS (bench_source_parent_class)
      ->decide_allocation (base, query);
}

static void
bench_source_finalize (GObject *object)
{
  g_clear_pointer (&BENCH_SOURCE (object)->ring, g_ptr_array_unref);

  G_OBJECT_CLASS (bench_source_parent_class)->finalize (object);
}

static void
bench_source_class_init (BenchSourceClass *klass)
{
  static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw"));

  G_OBJECT_CLASS (klass)->finalize = bench_source_finalize;
  gst_element_class_add_static_pad_template (
      GST_ELEMENT_CLASS (klass), &src_template);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "Benchmark source", "Source/Video", "Repeats frames of noise", "gst-ocl");
  GST_BASE_SRC_CLASS (klass)->decide_allocation =
      bench_source_decide_allocation;
  GST_PUSH_SRC_CLASS (klass)->alloc = bench_source_alloc;
  GST_PUSH_SRC_CLASS (klass)->fill = bench_source_fill;
}

static void
bench_source_init (BenchSource *self)
{
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}
