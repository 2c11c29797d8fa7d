/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A source that costs nothing per frame. */

#pragma once

#include <gst/base/gstpushsrc.h>

#include "frames.h"

#define BENCH_TYPE_SOURCE (bench_source_get_type ())
G_DECLARE_FINAL_TYPE (BenchSource, bench_source, BENCH, SOURCE, GstPushSrc)

/* Takes `ring`, whose frames it pushes in turn. With NULL it takes the pool
 * that it is offered, and maps each frame for writing as a camera would. */
void bench_source_set_frames (
    BenchSource *self, const GstVideoInfo *info, GPtrArray *ring);
