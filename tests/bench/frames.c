/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "frames.h"

#include <string.h>

static constexpr gint MAX_RING_BYTES = 300 << 20;

static G_DEFINE_QUARK (bench_filled, filled);

GstVideoInfo
bench_picture_info (const Picture *picture)
{
  GstVideoInfo info;

  gst_video_info_set_interlaced_format (&info,
      gst_video_format_from_string (picture->format),
      picture->is_interlaced ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED
                             : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE,
      picture->width, picture->height);
  info.fps_n = 30;
  info.stride[0] += picture->padding;
  info.size += (gsize) picture->padding * picture->height;
  return info;
}

/* GRand would take longer than the row that it serves. */
static void
fill (guint8 *data, gsize size, const GstVideoFormatInfo *format)
{
  guint64 state = (guint64) g_random_int () << 32 | 1, mask = G_MAXUINT64;

  if (format->depth[0] > 8)
    mask = G_GUINT64_CONSTANT (0x0001000100010001) *
        (((1U << format->depth[0]) - 1) << format->shift[0]);
  for (gsize i = 0; i < size; i += sizeof state) {
    guint64 samples;

    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    samples = GUINT64_TO_LE (state & mask);
    if (size - i >= sizeof samples)
      memcpy (data + i, &samples, sizeof samples);
    else
      memcpy (data + i, &samples, size - i);
  }
}

gboolean
bench_frame_touch (GstBuffer *buffer, const GstVideoInfo *info)
{
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);
    GstMapInfo map;

    if (!gst_memory_map (memory, &map, GST_MAP_WRITE))
      return FALSE;
    if (!gst_mini_object_get_qdata (
            GST_MINI_OBJECT (memory), filled_quark ())) {
      fill (map.data, map.size, info->finfo);
      gst_mini_object_set_qdata (
          GST_MINI_OBJECT (memory), filled_quark (), memory, NULL);
    }
    gst_memory_unmap (memory, &map);
  }
  return TRUE;
}

/* Only a pool gives out the device's allocator. */
static GstAllocator *
device_allocator (GstOclContext *context, const GstVideoInfo *info)
{
  g_autoptr (GstBufferPool) pool = gst_ocl_buffer_pool_new (context);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  g_autoptr (GstStructure) accepted = NULL;
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstAllocator *allocator = NULL;

  gst_buffer_pool_config_set_params (config, caps, info->size, 0, 0);
  gst_buffer_pool_set_config (pool, config);
  accepted = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_get_allocator (accepted, &allocator, NULL);
  return gst_object_ref (allocator);
}

GPtrArray *
bench_ring_new (GstOclContext *context, const GstVideoInfo *info)
{
  g_autoptr (GstAllocator) allocator =
      context ? device_allocator (context, info) : NULL;
  GPtrArray *ring =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  GstVideoInfo layout = *info;

  while (ring->len < CLAMP (MAX_RING_BYTES / info->size, 2, BENCH_RING)) {
    GstBuffer *buffer = gst_buffer_new_allocate (allocator, info->size, NULL);

    gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_INFO_FORMAT (info),
        info->width, info->height, GST_VIDEO_INFO_N_PLANES (info),
        layout.offset, layout.stride);
    g_ptr_array_add (ring, buffer);
  }
  return ring;
}

GPtrArray *
bench_ring_of_noise (GstOclContext *context, const GstVideoInfo *info)
{
  static struct {
    GPtrArray *ring;
    GstOclContext *context;
    GstVideoInfo info;
  } last;

  if (!info || context != last.context ||
      (last.ring && !gst_video_info_is_equal (info, &last.info)))
    g_clear_pointer (&last.ring, g_ptr_array_unref);
  if (!info)
    return NULL;

  if (!last.ring) {
    last.ring = bench_ring_new (context, info);
    last.context = context;
    last.info = *info;
    for (guint i = 0; i < last.ring->len; i++) {
      GstBuffer *buffer = last.ring->pdata[i];
      GstMapInfo map;

      /* Uploaded now, so that no timed frame is. */
      if (bench_frame_touch (buffer, info) && context &&
          gst_buffer_map (buffer, &map, GST_MAP_READ | GST_MAP_OCL))
        gst_buffer_unmap (buffer, &map);
    }
  }
  return g_ptr_array_ref (last.ring);
}

gchar *
bench_taps (gint width, gint height)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (width * 1000 + height);
  gdouble *taps = g_new0 (gdouble, (gsize) width * height);
  GString *text = g_string_new (NULL);
  gdouble sum = 0;

  for (gint i = 0; i < width * height; i++) {
    taps[i] = g_rand_double_range (random, 0.1, 1);
    sum += taps[i];
  }
  for (gint i = 0; i < width * height; i++)
    g_string_append_printf (
        text, (i + 1) % width ? "%.7g " : "%.7g; ", taps[i] / sum);
  g_free (taps);
  return g_strchomp (g_string_free (text, FALSE));
}

gchar *
bench_perspective (const Picture *picture)
{
  gdouble width = picture->width, height = picture->height;

  return g_strdup_printf ("1.04 0.03 %g; -0.02 1.05 %g; %g %g 1", -0.03 * width,
      -0.01 * height, 0.02 / width, 0.015 / height);
}
