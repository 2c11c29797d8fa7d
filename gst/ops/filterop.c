/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "filter-private.h"

/* What a plane keeps while the filter stays the same. */
typedef struct {
  GstOclPlaneFilter filter;
  GstOclSchedule schedules[2]; /* by field */
} Prepared;

struct _GstOclFilterOp {
  GstOclFilter *filter;
  Prepared prepared[GST_VIDEO_MAX_PLANES][2]; /* progressive, interlaced */
  GstOclKernel *passes[GST_VIDEO_MAX_PLANES][3];
  GstOclTables tables;
  GstOclScratch scratch[GST_OCL_N_SCRATCH];
};

/* One field of one plane of a task. */
typedef struct {
  gint plane, field, fields;
  GstOclPlaneRun run;
  GstOclSchedule *schedule;
} Part;

GstOclFilterOp *
gst_ocl_filter_op_new (void)
{
  return g_new0 (GstOclFilterOp, 1);
}

static void
forget_filter (GstOclFilterOp *op)
{
  for (gint i = 0; i < GST_VIDEO_MAX_PLANES * 2; i++) {
    Prepared *prepared = &op->prepared[i / 2][i % 2];

    gst_ocl_plane_filter_clear (&prepared->filter);
    gst_ocl_schedule_clear (&prepared->schedules[0]);
    gst_ocl_schedule_clear (&prepared->schedules[1]);
  }
  g_clear_pointer (&op->filter, gst_ocl_filter_unref);
}

void
gst_ocl_filter_op_free (GstOclFilterOp *op)
{
  forget_filter (op);
  gst_ocl_tables_clear (&op->tables);
  for (gint i = 0; i < GST_OCL_N_SCRATCH; i++)
    gst_ocl_scratch_clear (&op->scratch[i]);
  g_free (op);
}

static gboolean
is_filtered (const Part *part, const GstOclFilterTask *task)
{
  return !part->run.filter->is_untouched &&
      (!task->regions || task->regions->len > 0 || task->filter->outside);
}

static void
bind_part (Part *part, GstOclFilterOp *op, GstOclWork *work,
    const GstOclFilterTask *task)
{
  const GstOclLayout *layout = task->in.layout;
  Prepared *prepared = &op->prepared[part->plane][part->fields - 1];
  GstOclPlaneRun *run = &part->run;
  GstOclFrame src = task->in;
  gint frames;

  if (!prepared->filter.plane)
    gst_ocl_plane_filter_init (
        &prepared->filter, task->filter, layout, part->plane, part->fields);
  *run = (GstOclPlaneRun){ work, layout, &prepared->filter, &op->tables,
    op->scratch, op->passes[part->plane], prepared->filter.job, NULL,
    task->out.planes[part->plane].buffer, task->in.planes[part->plane].buffer };

  frames = gst_ocl_plane_filter_span (run->filter, GST_OCL_T).count;
  if (frames > 1 && task->history)
    src = gst_ocl_history_bind (task->history, layout,
        task->number + task->filter->lookahead - (frames - 1), &run->job);
  run->src = src.planes[part->plane].buffer;
  run->job.src =
      gst_ocl_frame_view (&src, part->plane, part->field, part->fields);
  run->job.centre =
      gst_ocl_frame_view (&task->in, part->plane, part->field, part->fields);
  run->job.dst =
      gst_ocl_frame_view (&task->out, part->plane, part->field, part->fields);
  run->job.right = gst_ocl_plane_row_samples (task->out.layout, part->plane);
  run->job.bottom = run->job.dst.height;

  part->schedule = &prepared->schedules[part->field];
  if (is_filtered (part, task))
    gst_ocl_schedule_update (part->schedule, run);
}

static void
filter_window (const Part *part, const GstOclPlaneRun *run)
{
  const GstOclSchedule *schedule = part->schedule;

  if (schedule->kernel &&
      gst_ocl_work_can_run (run->work, schedule->kernel, schedule->group_size))
    gst_ocl_schedule_run (schedule, run);
  else
    gst_ocl_passes_run (run);
}

static GstOclRegions
regions_of (const Part *part, const GstOclFilterTask *task)
{
  const GstVideoInfo *out = &task->out.layout->info;

  return (
      GstOclRegions){ task->regions ? (GstOclRect *) task->regions->data : NULL,
    task->regions ? task->regions->len : 0, out->width, out->height,
    part->field, part->fields, task->filter->outside };
}

static void
pass_unfiltered (const Part *part, const GstOclFilterTask *task)
{
  const GstVideoInfo *in = &task->in.layout->info,
                     *out = &task->out.layout->info;
  GstOclRegions everywhere = regions_of (part, task);

  if (in->width == out->width && in->height == out->height) {
    if (part->field == 0)
      gst_ocl_frame_copy_plane (
          part->run.work, &task->out, &task->in, part->plane);
    return;
  }
  everywhere.rects = &(GstOclRect){ 0, 0, out->width, out->height + 2 };
  everywhere.count = 1;
  gst_ocl_regions_paste (&part->run, &everywhere);
}

/* Windows are wider than their regions, so they are filtered to one side. */
static void
filter_regions (const Part *part, const GstOclFilterTask *task)
{
  GstOclPlaneRun aside = part->run, back = part->run;
  GstOclRegions regions = regions_of (part, task);
  g_autoptr (GArray) windows = gst_ocl_regions_windows (&aside, &regions);

  aside.dst = gst_ocl_scratch_reserve (&aside.scratch[GST_OCL_SCRATCH_FRAME],
      aside.work, task->out.layout->info.size);
  for (guint i = 0; i < windows->len; i++) {
    GstOclRect window = g_array_index (windows, GstOclRect, i);

    aside.job.left = window.x;
    aside.job.top = window.y;
    aside.job.right =
        MIN (GST_ROUND_UP_16 (window.x + window.width), part->run.job.right);
    aside.job.bottom = window.y + window.height;
    filter_window (part, &aside);
  }

  back.centre = aside.dst;
  back.job.centre = aside.job.dst;
  back.job.centre_x[0] = back.job.centre_x[1] = back.job.centre_y = 0;
  gst_ocl_regions_paste (&back, &regions);
}

static void
run_part (const Part *part, const GstOclFilterTask *task)
{
  GstOclRegions regions = regions_of (part, task);

  if (!is_filtered (part, task)) {
    pass_unfiltered (part, task);
  } else if (task->regions && !task->filter->outside) {
    pass_unfiltered (part, task);
    filter_regions (part, task);
  } else {
    filter_window (part, &part->run);
    gst_ocl_regions_paste (&part->run, &regions);
  }
}

/* Starts building the general kernels, and adds them to `kernels`. */
static void
request_passes (const Part *part, GPtrArray *kernels)
{
  const GstOclPlane *plane = part->run.filter->plane;

  g_ptr_array_add (kernels, gst_ocl_passes_kernel (&part->run, NULL));
  for (gint i = 0; i < plane->n_layers; i++)
    g_ptr_array_add (
        kernels, gst_ocl_passes_kernel (&part->run, &plane->layers[i]));
}

/* At the start: those that wide blurs need now, and a live stream later. */
static void
build_passes (GstOclWork *work, const Part *parts, gint count)
{
  g_autoptr (GPtrArray) kernels = g_ptr_array_new ();

  for (gint i = 0; i < count; i++)
    if (gst_ocl_work_wants_standby (work) ||
        gst_ocl_passes_are_cheaper (&parts[i].run))
      request_passes (&parts[i], kernels);
  for (guint i = 0; i < kernels->len && work->batch; i++)
    gst_ocl_work_can_run (work, kernels->pdata[i], 1);
}

void
gst_ocl_filter_op_run (
    GstOclFilterOp *op, GstOclWork *work, const GstOclFilterTask *task)
{
  Part parts[GST_VIDEO_MAX_PLANES * 2];
  gint count = 0;

  if (op->filter != task->filter) {
    forget_filter (op);
    op->filter = gst_ocl_filter_ref (task->filter);
  }
  gst_ocl_tables_next_frame (&op->tables);

  /* All builds start before any is waited for. */
  for (gint plane = 0; plane < task->in.layout->n_planes; plane++) {
    gint fields = gst_ocl_frame_fields (&task->in, plane);

    for (gint field = 0; field < fields; field++) {
      parts[count] = (Part){ .plane = plane, .field = field, .fields = fields };
      bind_part (&parts[count], op, work, task);
      count += parts[count].run.job.bottom > 0;
    }
  }
  if (work->is_first)
    build_passes (work, parts, count);
  for (gint i = 0; i < count && work->batch; i++)
    run_part (&parts[i], task);
}
