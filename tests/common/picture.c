/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "picture.h"

#include <math.h>

/* What lies between rows, so that reading it shows. */
static constexpr gint FILLER = 0xa5;

const gchar *const test_formats[TEST_N_FORMATS] = { "GRAY8", "GRAY16_LE",
  "NV12", "NV21", "NV16", "NV24", "I420", "YV12", "Y42B", "Y444", "A420",
  "YUY2", "UYVY", "YVYU", "AYUV", "VUYA", "RGB", "BGR", "RGBA", "BGRA", "ARGB",
  "ABGR", "RGBx", "BGRx", "xRGB", "xBGR", "RGBP", "GBR", "P010_10LE", "P016_LE",
  "I420_10LE", "I422_10LE", "Y444_10LE", "Y444_16LE", "RGBA64_LE" };

TestPicture *
test_picture_new (const GstVideoInfo *info)
{
  TestPicture *picture = g_new0 (TestPicture, 1);

  picture->info = *info;
  picture->is_interlaced =
      info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED;
  picture->n_components = (gint) GST_VIDEO_INFO_N_COMPONENTS (info);
  for (gint c = 0; c < picture->n_components; c++) {
    TestPlane *plane = &picture->planes[c];

    plane->width = GST_VIDEO_INFO_COMP_WIDTH (info, c);
    plane->height = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
    plane->codes = g_new0 (gfloat, (gsize) plane->width * plane->height);
  }
  return picture;
}

TestPicture *
test_picture_new_noise (guint32 seed, const gchar *fields, ...)
{
  g_autoptr (GString) text = g_string_new ("video/x-raw,framerate=25/1,");
  g_autoptr (GstCaps) caps = NULL;
  TestPicture *picture;
  GstVideoInfo info;
  va_list args;

  va_start (args, fields);
  g_string_append_vprintf (text, fields, args);
  va_end (args);
  caps = gst_caps_from_string (text->str);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    g_error ("not the caps of a picture: %s", text->str);
  picture = test_picture_new (&info);
  test_picture_fill_noise (picture, seed);
  return picture;
}

void
test_picture_free (gpointer data)
{
  TestPicture *picture = data;

  for (gint c = 0; c < picture->n_components; c++)
    g_free (picture->planes[c].codes);
  g_free (picture);
}

static gsize
count_samples (const TestPicture *picture, gint component)
{
  return (gsize) picture->planes[component].width *
      picture->planes[component].height;
}

void
test_picture_fill_noise (TestPicture *picture, guint32 seed)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  guint depth = GST_VIDEO_INFO_COMP_DEPTH (&picture->info, 0);

  for (gint c = 0; c < picture->n_components; c++)
    for (gsize i = 0; i < count_samples (picture, c); i++)
      picture->planes[c].codes[i] =
          (gfloat) (g_rand_int (rand) >> (32 - depth));
}

void
test_picture_fill (TestPicture *picture, gint component, gdouble code)
{
  for (gsize i = 0; i < count_samples (picture, component); i++)
    picture->planes[component].codes[i] = (gfloat) code;
}

static void
transfer_component (
    const TestPicture *picture, GstVideoFrame *frame, gint c, gboolean to_frame)
{
  const GstVideoFormatInfo *format = frame->info.finfo;
  gboolean is_wide = format->depth[c] > 8;
  gfloat unit = (gfloat) (1 << format->shift[c]);
  /* GStreamer 1.22 puts V of P010 and P016 at byte 1 rather than 2. */
  guint8 *first = (guint8 *) frame->data[format->plane[c]] +
      (is_wide ? GST_ROUND_UP_2 (format->poffset[c]) : format->poffset[c]);

  for (gint y = 0; y < picture->planes[c].height; y++) {
    guint8 *p = first + (gssize) y * GST_VIDEO_FRAME_COMP_STRIDE (frame, c);

    for (gint x = 0; x < picture->planes[c].width; x++) {
      gfloat *code = test_picture_at (picture, c, x, y);

      /* Stray bits are not masked, so that they show. */
      if (!to_frame)
        *code = (gfloat) (is_wide ? GST_READ_UINT16_LE (p) : *p) / unit;
      else if (is_wide)
        GST_WRITE_UINT16_LE (p, (guint16) (*code * unit));
      else
        *p = (guint8) *code;
      p += format->pixel_stride[c];
    }
  }
}

static void
transfer (const TestPicture *picture, GstBuffer *buffer, GstMapFlags flags)
{
  GstVideoFrame frame;

  if (!gst_video_frame_map (&frame, &picture->info, buffer,
          flags | (GstMapFlags) GST_VIDEO_FRAME_MAP_FLAG_NO_REF))
    g_error ("cannot map a frame of %s", GST_VIDEO_INFO_NAME (&picture->info));
  for (gint c = 0; c < picture->n_components; c++)
    transfer_component (picture, &frame, c, flags == GST_MAP_WRITE);
  gst_video_frame_unmap (&frame);
}

void
test_picture_write (const TestPicture *picture, GstBuffer *buffer)
{
  transfer (picture, buffer, GST_MAP_WRITE);
  if (picture->is_interlaced)
    GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
}

static GstBuffer *
new_padded (const TestPicture *picture, gboolean is_split)
{
  const GstVideoInfo *info = &picture->info;
  gint n_planes = (gint) GST_VIDEO_INFO_N_PLANES (info);
  gint sample_size = GST_VIDEO_INFO_COMP_DEPTH (info, 0) > 8 ? 2 : 1;
  gsize offsets[GST_VIDEO_MAX_PLANES] = {}, end = 0;
  gint strides[GST_VIDEO_MAX_PLANES] = {};
  GstBuffer *buffer = gst_buffer_new ();

  for (gint p = 0; p < n_planes; p++) {
    gint components[GST_VIDEO_MAX_COMPONENTS];

    gst_video_format_info_component (info->finfo, p, components);
    strides[p] = info->stride[p] + (5 + 2 * p) * sample_size;
    offsets[p] = end + (gsize) (3 + p) * sample_size;
    end =
        offsets[p] + (gsize) strides[p] * picture->planes[components[0]].height;
    if (is_split || p == n_planes - 1)
      gst_buffer_append_memory (buffer,
          gst_allocator_alloc (NULL, end - gst_buffer_get_size (buffer), NULL));
  }
  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_INFO_FORMAT (info), info->width, info->height, n_planes,
      offsets, strides);
  return buffer;
}

GstBuffer *
test_picture_pack (const TestPicture *picture, TestPacking packing)
{
  GstBuffer *buffer = packing == TEST_PACKING_DEFAULT
      ? gst_buffer_new_allocate (NULL, picture->info.size, NULL)
      : new_padded (picture, packing == TEST_PACKING_SPLIT);

  gst_buffer_memset (buffer, 0, FILLER, gst_buffer_get_size (buffer));
  test_picture_write (picture, buffer);
  return buffer;
}

TestPicture *
test_picture_unpack (GstBuffer *buffer, const GstVideoInfo *info)
{
  TestPicture *picture = test_picture_new (info);

  transfer (picture, buffer, GST_MAP_READ);
  picture->is_interlaced |= GST_VIDEO_INFO_IS_INTERLACED (info) &&
      GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return picture;
}

gdouble
test_picture_distance (const TestPicture *a, const TestPicture *b)
{
  gdouble distance = 0;

  if (a->info.finfo != b->info.finfo || a->info.width != b->info.width ||
      a->info.height != b->info.height)
    return INFINITY;
  for (gint c = 0; c < a->n_components; c++)
    for (gsize i = 0; i < count_samples (a, c); i++)
      distance = fmax (
          distance, fabsf (a->planes[c].codes[i] - b->planes[c].codes[i]));
  return distance;
}
