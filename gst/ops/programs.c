/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels' sources, and choosing among their variants. */

#include "work.h"

#include "kernels/gstoclsources.h"

static const gchar jobs[] = SOURCE_JOBS, vector[] = SOURCE_VECTOR,
                   plane[] = SOURCE_PLANE, finish[] = SOURCE_FINISH,
                   tile[] = SOURCE_TILE, line[] = SOURCE_LINE,
                   pixels[] = SOURCE_LAYER;

#define PIECES(...) ((const gchar *const[]){ jobs, vector, __VA_ARGS__, NULL })

const GstOclKernelSource gst_ocl_dense_source = { "dense",
  PIECES (plane, finish, tile, SOURCE_DENSE), 4, sizeof (FilterJob) };
const GstOclKernelSource gst_ocl_separable_source = { "separable",
  PIECES (plane, finish, tile, SOURCE_SEPARABLE), 4, sizeof (FilterJob) };
const GstOclKernelSource gst_ocl_passes_source = { "passes",
  PIECES (plane, finish, SOURCE_DOWN, line, SOURCE_PASSES), 6,
  sizeof (PassJob) };
const GstOclKernelSource gst_ocl_rows_source = { "rows",
  PIECES (SOURCE_ACROSS, line, SOURCE_ROWS), 4, sizeof (RowsJob) };
const GstOclKernelSource gst_ocl_warp_source = { "warp",
  PIECES (pixels, SOURCE_SAMPLING, SOURCE_MAPPING, SOURCE_WARP), 3,
  sizeof (WarpJob) };
const GstOclKernelSource gst_ocl_pattern_source = { "pattern",
  PIECES (pixels, SOURCE_PATTERN), 1, sizeof (PatternJob) };

void
gst_ocl_options_add (GString *options, const gchar *name, gint value)
{
  g_string_append_printf (options, " -D%s=%d", name, value);
}

GString *
gst_ocl_options_new (
    const GstOclWork *work, const GstOclLayout *layout, gint vector_lanes)
{
  /* Some runtimes print a count of warnings on the host's terminal. */
  GString *options = g_string_new ("-cl-std=CL1.2 -cl-denorms-are-zero -w");

  gst_ocl_options_add (options, "CPU", work->device->is_cpu);
  gst_ocl_options_add (options, "VEC", vector_lanes);
  gst_ocl_options_add (options, "DEPTH", layout->depth);
  gst_ocl_options_add (options, "SHIFT", layout->shift);
  return options;
}

void
gst_ocl_options_add_layer (GString *options, const GstOclLayer *layer)
{
  gst_ocl_options_add (options, "STEP", layer->step);
  gst_ocl_options_add (options, "LANES", layer->lanes);
  gst_ocl_options_add (options, "GAP", layer->gap);
}

gboolean
gst_ocl_work_can_run (GstOclWork *work, GstOclKernel *tuned, guint group_size)
{
  GError *error = NULL;
  guint allowed;

  /* A CPU that is converting a file does better to finish the build. */
  if (!work->is_first && (work->is_live || !work->device->is_cpu) &&
      !gst_ocl_kernel_is_ready (tuned))
    return FALSE;

  allowed = gst_ocl_kernel_wait (tuned, &error);
  if (error)
    gst_ocl_batch_fail (work->batch, error);
  return error || allowed >= group_size;
}

gboolean
gst_ocl_work_wants_standby (const GstOclWork *work)
{
  /* A CPU would take the time from its frames. */
  return work->is_first && work->is_live && !work->device->is_cpu;
}
