/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The same operations beside two libraries: NPP on a GPU, OpenCV on a CPU. */

#include "check.h"
#include "maths/taps.h"
#include "ops/filterop.h"
#include "ops/warpop.h"
#include "peer.h"

/* OpenCV's, and no slower than any other. */
static constexpr gdouble CUBIC_A = -0.75;

typedef enum {
  DENSE,
  SEPARABLE,
  BILINEAR,
  BICUBIC
} Kind;

static const gchar *const kind_names[] = { "dense", "separable", "bilinear",
  "bicubic" };

static const struct {
  const gchar *name;
  Kind kind;
  gint size;
  gboolean is_gpu_only;
} operations[] = {
  { "2D 3x3", DENSE, 3, FALSE },
  { "2D 5x5", DENSE, 5, FALSE },
  { "2D 7x7", DENSE, 7, FALSE },
  { "2D 15x15", DENSE, 15, FALSE },
  { "2D 31x31", DENSE, 31, TRUE },
  { "separable 7", SEPARABLE, 7, FALSE },
  { "separable 15", SEPARABLE, 15, FALSE },
  { "separable 31", SEPARABLE, 31, FALSE },
  { "perspective bilinear", BILINEAR, 3, FALSE },
  { "perspective bicubic", BICUBIC, 3, FALSE },
};

/* One operation on one picture. */
typedef struct {
  Picture picture;
  Kind kind;
  gint size;
  gchar *numbers, *element;
} Case;

static void
case_clear (Case *self)
{
  g_free (self->numbers);
  g_free (self->element);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Case, case_clear)

/* Both libraries have faster routes for symmetric taps, and get to use them. */
static gchar *
gaussian (gint size)
{
  gint first;
  g_autoptr (GstOclNumbers) taps =
      gst_ocl_taps_gaussian (size / 6.0, 0, size / 2, &first);
  GString *text = g_string_new (NULL);

  for (gint i = 0; i < taps->width; i++)
    g_string_append_printf (text, "%.7g ", taps->values[i]);
  return g_string_free (g_string_append_c (text, ';'), FALSE);
}

/* NPP's only border is `replicate`. */
static Case
case_of (Picture picture, Kind kind, gint size)
{
  Case self = { .picture = picture, .kind = kind, .size = size };
  const gchar *rest = "border=replicate channels=luma+red+green+blue+alpha";

  if (kind >= BILINEAR)
    self.numbers = bench_perspective (&picture);
  else
    self.numbers = kind == DENSE ? bench_taps (size, size) : gaussian (size);
  if (kind == DENSE)
    self.element =
        g_strdup_printf ("oclconvolve kernel=\"%s\" %s", self.numbers, rest);
  else if (kind == SEPARABLE)
    self.element =
        g_strdup_printf ("oclsepconv kernel-x=\"%s\" kernel-y=\"%s\" %s",
            self.numbers, self.numbers, rest);
  else
    self.element = g_strdup_printf (
        "oclwarp matrix=\"%s\" interpolation=%s cubic-a=%g antialias=false",
        self.numbers, kind_names[kind], CUBIC_A);
  return self;
}

static Figure
ask_library (Peer *peer, const Case *self)
{
  GstVideoInfo info = bench_picture_info (&self->picture);
  g_autofree gchar *request =
      g_strdup_printf ("%s %d %d %u %g %d %s", kind_names[self->kind],
          info.width, info.height, GST_VIDEO_INFO_N_COMPONENTS (&info),
          bench_options.seconds, self->size, self->numbers);

  return bench_peer_ask (peer, g_strdelimit (request, ";", ' '));
}

/* An operation with no element round it. */
typedef struct {
  GstOclLayout layout;
  GPtrArray *in, *out;
  guint turn;

  GstOclFilterOp *op;
  GstOclFilter *filter;
  GstOclGeometry geometry;
  GstOclSampling sampling;
} Kernel;

static gboolean
plan (Kernel *kernel, const Case *self, GError **error)
{
  GstOclNumbers *numbers = gst_ocl_taps_read_kernel (self->numbers, error);
  GstOclFilter *filter;

  if (!numbers)
    return FALSE;
  if (self->kind >= BILINEAR) {
    g_autoptr (GstOclNumbers) matrix = numbers;
    GstOclFraming framing = { .matrix = matrix, .scale = { 1, 1 } };
    GstOclCanvas canvas = gst_ocl_canvas_of (&kernel->layout.info);

    kernel->sampling.cubic_a = CUBIC_A;
    kernel->sampling.interpolation = self->kind == BICUBIC
        ? GST_OCL_INTERPOLATION_BICUBIC
        : GST_OCL_INTERPOLATION_BILINEAR;
    return gst_ocl_geometry_init (
        &kernel->geometry, &framing, &kernel->layout.info, &canvas, error);
  }

  filter = kernel->filter = gst_ocl_filter_new ();
  if (self->kind == DENSE) {
    filter->kernel = numbers;
  } else {
    filter->axes[GST_OCL_X] = numbers;
    filter->axes[GST_OCL_Y] = gst_ocl_numbers_ref (numbers);
  }
  filter->anchor[0] = filter->anchor[1] = -1;
  filter->gain = 1;
  filter->border = GST_OCL_BORDER_REPLICATE;
  filter->channels = gst_ocl_format_channels (kernel->layout.info.finfo);
  return gst_ocl_filter_resolve (filter, error);
}

static GstOclFrame
use (GstOclWork *work, Kernel *kernel, GstBuffer *buffer, GstOclAccess access)
{
  return gst_ocl_frame_in_buffer (&kernel->layout,
      gst_ocl_batch_use (
          work->batch, gst_buffer_peek_memory (buffer, 0), access));
}

static gboolean
run_kernel (gpointer data, guint count, GError **error)
{
  Kernel *kernel = data;
  g_autoptr (GstOclBatch) batch = gst_ocl_batch_new (bench_context ());
  GstOclWork work = { .context = bench_context (),
    .device = gst_ocl_context_get_device (bench_context ()),
    .batch = batch,
    .is_first = TRUE,
    .has_output = TRUE };
  GstOclFilterTask tasks[BENCH_RING];

  for (guint i = 0; i < kernel->in->len; i++)
    tasks[i] = (GstOclFilterTask){ .filter = kernel->filter,
      .in = use (&work, kernel, kernel->in->pdata[i], GST_OCL_ACCESS_READ),
      .out =
          use (&work, kernel, kernel->out->pdata[i], GST_OCL_ACCESS_MODIFY) };

  for (guint i = 0; i < count; i++) {
    GstOclFilterTask *task = &tasks[kernel->turn];

    if (++kernel->turn == kernel->in->len)
      kernel->turn = 0;
    if (kernel->filter)
      gst_ocl_filter_op_run (kernel->op, &work, task);
    else
      gst_ocl_warp_run (
          &work, &kernel->geometry, &kernel->sampling, &task->in, &task->out);
  }
  return gst_ocl_batch_submit (batch, error) &&
      gst_ocl_batch_wait (batch, error);
}

static GPtrArray *
first_sample (const Kernel *kernel, GPtrArray *ring)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&kernel->layout.info);
  GPtrArray *samples =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  g_ptr_array_add (samples, gst_sample_new (ring->pdata[0], caps, NULL, NULL));
  return samples;
}

/* The element is never started: it only says what should have come out. */
static Figure
check_kernel (const Kernel *kernel, const Case *self)
{
  g_autoptr (GPtrArray) in = first_sample (kernel, kernel->in);
  g_autoptr (GPtrArray) out = first_sample (kernel, kernel->out);
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) element = gst_parse_launch (self->element, &error);

  return error ? bench_failure ("%s", error->message)
               : bench_check (element, in, out);
}

static Figure
time_kernel (const Case *self)
{
  GstVideoInfo info = bench_picture_info (&self->picture);
  g_autoptr (GPtrArray) in = bench_ring_of_noise (bench_context (), &info);
  g_autoptr (GPtrArray) out = bench_ring_new (bench_context (), &info);
  g_autoptr (GError) error = NULL;
  Kernel kernel = { .in = in, .out = out, .op = gst_ocl_filter_op_new () };
  Figure result;

  gst_ocl_layout_init (&kernel.layout, &info);
  result = plan (&kernel, self, &error) ? bench_repeat (run_kernel, &kernel)
                                        : bench_failure ("%s", error->message);
  if (!isnan (result.value)) {
    gdouble seconds = result.value;

    result = check_kernel (&kernel, self);
    result.value += seconds;
  }
  gst_ocl_filter_op_free (kernel.op);
  g_clear_pointer (&kernel.filter, gst_ocl_filter_unref);
  return result;
}

static Figure
time_element (const Case *self)
{
  return bench_stream_time (&(Run){ .picture = self->picture,
      .chain = self->element,
      .context = bench_cpu_context () });
}

static void
compare_all (Peer *peer, const gchar *peer_name, gboolean is_alone, Target each)
{
  static const gchar *const formats[] = { "GRAY8", "RGBA" };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    for (gsize i = 0; i < G_N_ELEMENTS (operations); i++) {
      g_auto (Case) self =
          case_of (is_alone ? UHD (formats[f]) : HD (formats[f]),
              operations[i].kind, operations[i].size);
      Figure ours;

      if ((operations[i].is_gpu_only && !is_alone) ||
          !bench_row ("%s %s", operations[i].name, formats[f]))
        continue;
      ours = is_alone ? time_kernel (&self) : time_element (&self);
      bench_compare (ours, peer_name, ask_library (peer, &self), each);
    }
  }
}

void
bench_npp (void)
{
  g_autofree gchar *program = bench_find_beside ("ocl-bench-npp");
  g_autoptr (Peer) npp =
      bench_peer_new ((const gchar *[]){ program, NULL }, NULL);
  g_autofree gchar *title = g_strdup_printf (
      "Kernel alone, 3840x2160 (%s)", bench_peer_describe (npp));

  bench_table (title);
  compare_all (npp, "NPP", TRUE, ON_GPU (FASTER (1)));
  bench_mean (ON_GPU (FASTER (2.5)));
}

void
bench_opencv (void)
{
  const gchar *python = g_getenv ("PYTHON");
  g_autofree gchar *script = bench_find_beside ("opencv_peer.py");
  g_autoptr (Peer) opencv = bench_peer_new (
      (const gchar *[]){ python && *python ? python : "python3",
          g_path_is_absolute (script) ? script : "tests/bench/opencv_peer.py",
          NULL },
      NULL);
  g_autoptr (Peer) pinned = bench_peer_new_pinned ();
  g_autofree gchar *title = NULL;

  if (!bench_has_cpu_device ("opencv"))
    return;
  title = g_strdup_printf ("Whole element on the CPU device, 1920x1080 (%s)",
      bench_peer_describe (opencv));
  bench_table (title);
  compare_all (opencv, "OpenCV", FALSE, FASTER (1));
  bench_mean (FASTER (3));

  if (bench_row ("2D 5x5 GRAY8, POCL_AFFINITY=1")) {
    g_auto (Case) self = case_of (HD ("GRAY8"), DENSE, 5);
    Figure ours = bench_peer_time (
        pinned, &(Run){ .picture = self.picture, .chain = self.element });

    bench_compare (ours, "OpenCV", ask_library (opencv, &self), FASTER (2));
  }
}
