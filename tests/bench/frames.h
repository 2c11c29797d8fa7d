/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames and kernels of noise. */

#pragma once

#include "bench.h"

/* More than a GPU's cache holds, at 4K. */
static constexpr gint BENCH_RING = 8;

typedef struct {
  const gchar *format;
  gint width, height;
  gboolean is_interlaced;
  /* Bytes added to the stride, for a format of one plane. */
  gint padding;
} Picture;

#define HD(name) ((Picture) { .format = (name), .width = 1920, .height = 1080 })
#define UHD(name) \
  ((Picture) { .format = (name), .width = 3840, .height = 2160 })

GstVideoInfo bench_picture_info (const Picture *picture);

/* Maps the frame for writing, and fills it if that has not been done yet. */
gboolean bench_frame_touch (GstBuffer *buffer, const GstVideoInfo *info);

/* Blank frames on a device, or in plain memory if `context` is NULL. */
GPtrArray *bench_ring_new (GstOclContext *context, const GstVideoInfo *info);
/* The same with noise. The last ring is kept for the next row; NULL drops it.
 */
GPtrArray *bench_ring_of_noise (
    GstOclContext *context, const GstVideoInfo *info);

/* Positive taps of sum 1 with no symmetry, in rows that end with `;`. */
gchar *bench_taps (gint width, gint height);
/* A mild perspective that leaves nearly all of the output covered. */
gchar *bench_perspective (const Picture *picture);
