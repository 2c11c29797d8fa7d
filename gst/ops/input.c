/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "input.h"

#include <string.h>

/* One thread copies cold memory at a tenth of the link's speed. */
static constexpr gint MAX_COPIERS = 8;
static constexpr gint BYTES_PER_COPIER = 384 << 10;

/* Where a plane's picture lies in its buffer. */
typedef struct {
  gsize plane_offset, crop_offset;
  gint stride, rows, row_size;
  guint memory, n_memories;
  gsize memory_offset;
  const guint8 *data;
} Plane;

typedef struct {
  const GstOclLayout *layout;
  const Plane *planes;
  guint8 *to;
  gint part, parts;
} Copy;

GstBufferPool *
gst_ocl_pool_new (GstOclContext *context, GstCaps *caps, guint min_buffers,
    gboolean with_meta)
{
  g_autoptr (GstBufferPool) pool = gst_ocl_buffer_pool_new (context);
  GstStructure *config;
  GstVideoInfo info;

  if (!caps || !gst_video_info_from_caps (&info, caps))
    return NULL;
  config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (config, caps, info.size, min_buffers, 0);
  if (with_meta)
    gst_buffer_pool_config_add_option (
        config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  return gst_buffer_pool_set_config (pool, config) ? g_steal_pointer (&pool)
                                                   : NULL;
}

guint
gst_ocl_upload_depth (GstOclContext *context)
{
  return gst_ocl_context_get_device (context)->shares_host_memory ? 2 : 3;
}

GstVideoCropMeta *
gst_ocl_buffer_get_crop (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  /* With caps of the uncropped size, cropping is left to the sink. */
  return crop && meta && (gint) crop->width == info->width &&
          (gint) crop->height == info->height
      ? crop
      : NULL;
}

static gboolean G_GNUC_PRINTF (2, 3)
    refuse (GstOclWork *work, const gchar *format, ...)
{
  va_list args;

  va_start (args, format);
  gst_ocl_batch_fail (work->batch,
      g_error_new_valist (
          GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, format, args));
  va_end (args);
  return FALSE;
}

static gsize
extent (const Plane *plane)
{
  return (gsize) plane->stride * (plane->rows - 1) + plane->row_size;
}

static gboolean
find_planes (GstOclWork *work, const GstOclLayout *layout, GstBuffer *buffer,
    Plane *planes)
{
  const GstVideoInfo *info = &layout->info;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoCropMeta *crop = gst_ocl_buffer_get_crop (buffer, info);
  gsize left = crop ? crop->x : 0, top = crop ? crop->y : 0;

  if (meta &&
      (meta->format != GST_VIDEO_INFO_FORMAT (info) ||
          meta->width < left + info->width ||
          meta->height < top + info->height))
    return refuse (work,
        "A buffer's video meta (%s, %ux%u) does not hold the picture of its "
        "caps (%s, %dx%d)",
        gst_video_format_to_string (meta->format), meta->width, meta->height,
        GST_VIDEO_INFO_NAME (info), info->width, info->height);

  for (gint p = 0; p < layout->n_planes; p++) {
    const GstOclPlane *kind = &layout->planes[p];
    const GstOclLayer *coarsest = &kind->layers[kind->n_layers - 1];
    Plane *plane = &planes[p];
    gsize start;

    plane->plane_offset = meta ? meta->offset[p] : info->offset[p];
    plane->stride = meta ? meta->stride[p] : info->stride[p];
    plane->rows = gst_ocl_plane_rows (layout, p);
    plane->row_size =
        gst_ocl_plane_row_samples (layout, p) * layout->sample_size;
    plane->crop_offset = top / coarsest->scale[GST_OCL_Y] * plane->stride +
        left / coarsest->scale[GST_OCL_X] * kind->period * layout->sample_size;

    if (plane->stride < plane->row_size || extent (plane) > G_MAXUINT32 ||
        plane->stride > G_MAXINT / 256)
      return refuse (work,
          "A buffer's plane %d has an unusable stride of %d, for rows of %d "
          "bytes",
          p, plane->stride, plane->row_size);
    start = plane->plane_offset;
    if (start > gst_buffer_get_size (buffer) ||
        !gst_buffer_find_memory (buffer, start,
            plane->crop_offset + extent (plane), &plane->memory,
            &plane->n_memories, &plane->memory_offset))
      return refuse (work,
          "A buffer of %" G_GSIZE_FORMAT " bytes is too small for %s at %dx%d",
          gst_buffer_get_size (buffer), GST_VIDEO_INFO_NAME (info), info->width,
          info->height);
  }
  return TRUE;
}

static gboolean
is_aligned (const GstOclLayout *layout, const Plane *plane, gsize address)
{
  return (address | plane->stride) % layout->sample_size == 0;
}

static gboolean
use_in_place (GstOclWork *work, GstBuffer *buffer, const Plane *planes,
    GstOclFrame *frame)
{
  GstMemory *memories[GST_VIDEO_MAX_PLANES] = { NULL };

  for (gint p = 0; p < frame->layout->n_planes; p++) {
    const Plane *plane = &planes[p];

    memories[p] = gst_buffer_peek_memory (buffer, plane->memory);
    frame->planes[p].stride = plane->stride;
    frame->planes[p].offset =
        memories[p]->offset + plane->memory_offset + plane->crop_offset;
    if (plane->n_memories > 1 ||
        !gst_ocl_batch_can_use (work->batch, memories[p]) ||
        !is_aligned (frame->layout, plane, frame->planes[p].offset))
      return FALSE;
  }
  for (gint p = 0; p < frame->layout->n_planes; p++)
    frame->planes[p].buffer = p > 0 && memories[p] == memories[p - 1]
        ? frame->planes[p - 1].buffer
        : gst_ocl_batch_use (work->batch, memories[p], GST_OCL_ACCESS_READ);
  return TRUE;
}

/* A video meta maps only the memory in which a plane starts. */
static gboolean
map_planes (GstOclInput *input, const GstOclLayout *layout, GstBuffer *buffer,
    Plane *planes)
{
  gboolean is_split = FALSE;

  for (gint p = 0; p < layout->n_planes; p++)
    is_split |= planes[p].n_memories > 1;

  if (is_split || !gst_buffer_get_video_meta (buffer)) {
    if (!gst_buffer_map (buffer, &input->merged_map, GST_MAP_READ))
      return FALSE;
    input->merged = buffer;
  } else if (!gst_video_frame_map (&input->planes, &layout->info, buffer,
                 GST_MAP_READ | GST_VIDEO_FRAME_MAP_FLAG_NO_REF)) {
    return FALSE;
  }

  for (gint p = 0; p < layout->n_planes; p++) {
    if (input->merged) {
      planes[p].data = input->merged_map.data + planes[p].plane_offset;
    } else {
      planes[p].data = input->planes.data[p];
      planes[p].stride = input->planes.info.stride[p];
    }
    planes[p].data += planes[p].crop_offset;
  }
  return TRUE;
}

static gboolean
borrow (GstOclWork *work, const Plane *planes, GstOclFrame *frame)
{
  for (gint p = 0; p < frame->layout->n_planes; p++)
    if (!is_aligned (frame->layout, &planes[p], (guintptr) planes[p].data))
      return FALSE;
  for (gint p = 0; p < frame->layout->n_planes; p++) {
    frame->planes[p].stride = planes[p].stride;
    frame->planes[p].buffer = gst_ocl_batch_borrow (work->batch, planes[p].data,
        extent (&planes[p]), &frame->planes[p].offset);
  }
  return TRUE;
}

static void
copy_part (gpointer data)
{
  const Copy *copy = data;
  const GstVideoInfo *info = &copy->layout->info;

  for (gint p = 0; p < copy->layout->n_planes; p++) {
    const Plane *plane = &copy->planes[p];
    gsize y = (gsize) plane->rows * copy->part / copy->parts;
    gsize end = (gsize) plane->rows * (copy->part + 1) / copy->parts;
    gboolean is_gapless =
        plane->stride == plane->row_size && info->stride[p] == plane->row_size;
    gsize run = is_gapless ? end - y : 1;

    for (; y < end; y += run)
      memcpy (copy->to + info->offset[p] + y * info->stride[p],
          plane->data + y * plane->stride, run * plane->row_size);
  }
}

static void
copy_in_parallel (GstOclInput *input, Copy whole)
{
  Copy copies[MAX_COPIERS];
  gpointer tasks[MAX_COPIERS] = { NULL };

  whole.parts = (gint) CLAMP (whole.layout->info.size / BYTES_PER_COPIER, 1,
      MIN (g_get_num_processors (), MAX_COPIERS));
  for (gint i = whole.parts - 1; i >= 0; i--) {
    copies[i] = whole;
    copies[i].part = i;
    if (i > 0)
      tasks[i] =
          gst_task_pool_push (input->copiers, copy_part, &copies[i], NULL);
    if (!tasks[i])
      copy_part (&copies[i]);
  }
  for (gint i = 0; i < whole.parts; i++)
    if (tasks[i])
      gst_task_pool_join (input->copiers, tasks[i]);
}

static void
start_staging (GstOclInput *input, GstOclWork *work, const GstOclLayout *layout)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&layout->info);

  input->staging = gst_ocl_pool_new (
      work->context, caps, gst_ocl_upload_depth (work->context), FALSE);
  gst_buffer_pool_set_active (input->staging, TRUE);
  input->copiers = gst_shared_task_pool_new ();
  gst_shared_task_pool_set_max_threads (
      GST_SHARED_TASK_POOL (input->copiers), MAX_COPIERS - 1);
  gst_task_pool_prepare (input->copiers, NULL);
}

static gboolean
stage (GstOclInput *input, GstOclWork *work, const Plane *planes,
    GstOclFrame *frame)
{
  GstMapInfo map;

  if (!input->staging)
    start_staging (input, work, frame->layout);
  if (gst_buffer_pool_acquire_buffer (input->staging, &input->staged, NULL) !=
          GST_FLOW_OK ||
      !gst_buffer_map (input->staged, &map, GST_MAP_WRITE))
    return FALSE;
  copy_in_parallel (input, (Copy){ frame->layout, planes, map.data, 0, 1 });
  gst_buffer_unmap (input->staged, &map);

  *frame = gst_ocl_frame_in_buffer (frame->layout,
      gst_ocl_batch_use (work->batch, gst_buffer_peek_memory (input->staged, 0),
          GST_OCL_ACCESS_READ));
  return TRUE;
}

gboolean
gst_ocl_input_open (GstOclInput *input, GstOclWork *work,
    const GstOclLayout *layout, GstBuffer *buffer, GstOclFrame *frame)
{
  GstVideoInterlaceMode mode = layout->info.interlace_mode;
  Plane planes[GST_VIDEO_MAX_PLANES] = {};

  *frame = (GstOclFrame){ .layout = layout };
  if (!find_planes (work, layout, buffer, planes))
    return FALSE;

  if (!use_in_place (work, buffer, planes, frame) &&
      !(map_planes (input, layout, buffer, planes) &&
          ((work->device->is_cpu && borrow (work, planes, frame)) ||
              stage (input, work, planes, frame))))
    return refuse (work, "Could not map an input frame");

  frame->is_interlaced = mode == GST_VIDEO_INTERLACE_MODE_MIXED
      ? GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED)
      : mode != GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  return TRUE;
}

void
gst_ocl_input_close (GstOclInput *input)
{
  if (input->merged)
    gst_buffer_unmap (g_steal_pointer (&input->merged), &input->merged_map);
  if (input->planes.buffer)
    gst_video_frame_unmap (&input->planes);
  input->planes.buffer = NULL;
  gst_clear_buffer (&input->staged);
}

void
gst_ocl_input_reset (GstOclInput *input)
{
  if (!input->staging)
    return;
  gst_buffer_pool_set_active (input->staging, FALSE);
  gst_clear_object (&input->staging);
  gst_task_pool_cleanup (input->copiers);
  gst_clear_object (&input->copiers);
}
