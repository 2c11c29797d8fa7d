/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Pictures as plain numbers, whatever the format. */

#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

static constexpr gint TEST_N_FORMATS = 35;
extern const gchar *const test_formats[TEST_N_FORMATS];

/* One component's codes, row by row. */
typedef struct {
  gint width, height;
  gfloat *codes;
} TestPlane;

typedef struct {
  GstVideoInfo info;
  /* Follows the caps; set it for each frame of a mixed stream. */
  gboolean is_interlaced;
  gint n_components;
  TestPlane planes[GST_VIDEO_MAX_COMPONENTS];
} TestPicture;

typedef enum {
  TEST_PACKING_DEFAULT,
  /* Odd strides and offsets, told by a GstVideoMeta. */
  TEST_PACKING_PADDED,
  /* The same, with one memory for each plane. */
  TEST_PACKING_SPLIT,
  TEST_N_PACKINGS
} TestPacking;

/* All codes are 0. */
TestPicture *test_picture_new (const GstVideoInfo *info);
/* From the fields of caps, such as "format=NV12,width=%d,height=%d". The rate
 * is 25 frames a second unless they say otherwise. */
TestPicture *test_picture_new_noise (guint32 seed, const gchar *fields, ...)
    G_GNUC_PRINTF (2, 3);
void test_picture_free (gpointer data);

void test_picture_fill_noise (TestPicture *picture, guint32 seed);
void test_picture_fill (TestPicture *picture, gint component, gdouble code);

static inline gfloat *
test_picture_at (const TestPicture *picture, gint component, gint x, gint y)
{
  const TestPlane *plane = &picture->planes[component];

  return plane->codes + (gsize) y * plane->width + x;
}

GstBuffer *test_picture_pack (const TestPicture *picture, TestPacking packing);
/* Into a buffer that is already laid out, such as a pool's. */
void test_picture_write (const TestPicture *picture, GstBuffer *buffer);
TestPicture *test_picture_unpack (GstBuffer *buffer, const GstVideoInfo *info);

/* The largest difference in codes; infinite if the shapes differ. */
gdouble test_picture_distance (const TestPicture *a, const TestPicture *b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestPicture, test_picture_free)

G_END_DECLS
