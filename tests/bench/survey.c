/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every feature, format and size, on frames that stay on the device. */

#include "common/picture.h"
#include "stream.h"

#define ROTATION "oclwarp angle=7"
#define CAMERA "oclwarp camera-matrix=\"1400 0 960; 0 1400 540; 0 0 1\" "
#define BOX(n) "oclsepconv kernel-x=\"box(" #n ")\" kernel-y=\"box(" #n ")\""
#define FEW_REGIONS \
  "regions=\"200,150,160,200; 900,400,240,300; 1500,700,120,150\""

static Figure
time_on_device (Run run)
{
  run.context = bench_context ();
  if (run.feed != FEED_OCLTESTSRC)
    run.feed = FEED_DEVICE;
  return bench_stream_time (&run);
}

static gchar *
dense_chain (gint width, gint height)
{
  g_autofree gchar *taps = bench_taps (width, height);

  return g_strdup_printf ("oclconvolve kernel=\"%s\"", taps);
}

static gchar *
dense_127 (void)
{
  return dense_chain (127, 127);
}

static gdouble
uneven_tap (gint i)
{
  return 1 + i * i % 17;
}

static gchar *
product_127 (void)
{
  GString *chain = g_string_new ("oclconvolve normalize=true kernel=\"");

  for (gint i = 0; i < 127 * 127; i++)
    g_string_append_printf (chain, (i + 1) % 127 ? "%g " : "%g; ",
        uneven_tap (i % 127) * uneven_tap (i / 127 + 5));
  return g_string_free (g_string_append_c (chain, '"'), FALSE);
}

static gchar *
separable_127 (void)
{
  g_autofree gchar *taps = bench_taps (127, 1);

  return g_strdup_printf (
      "oclsepconv kernel-x=\"%s\" kernel-y=\"%s\"", taps, taps);
}

static gchar *
many_regions (void)
{
  GString *chain = g_string_new ("oclsepconv sigma=6 regions=\"");

  for (gint i = 0; i < 500; i++)
    g_string_append_printf (
        chain, "%d,%d,24,24; ", i % 25 * 75 + i % 13, i / 25 * 53 + i % 7);
  return g_string_free (g_string_append_c (chain, '"'), FALSE);
}

static void
shake (GstElement *element, guint frame)
{
  g_autofree gchar *matrix = g_strdup_printf (
      "1 0.01 %g; -0.01 1 %g; 0 0 1", 9 * sin (frame), 9 * cos (frame));

  g_object_set (element, "matrix", matrix, NULL);
}

typedef struct {
  const gchar *name;
  /* On 1080p NV12 unless it names a format. */
  Run run;
  gchar *(*make_chain) (void);
  /* The earlier job that it is held to, and how closely. */
  const gchar *baseline;
  gdouble within;
} Job;

#define JOB(title, ...) .name = (title), .run = { .chain = __VA_ARGS__ }
#define INTERPOLATION(method) \
  JOB ("rotation, " method, ROTATION " interpolation=" method)

static const Job jobs[] = {
  { JOB ("copy", "oclsepconv") },
  { JOB ("ocltestsrc", "identity", .feed = FEED_OCLTESTSRC) },
  { JOB ("sigma 2", "oclsepconv sigma=2") },
  { JOB ("sigma 2, interlaced", "oclsepconv sigma=2",
        .picture.is_interlaced = TRUE),
      .baseline = "sigma 2" },
  { JOB ("sigma 2, sharpen", "oclsepconv sigma=2 sharpen=0.8"),
      .baseline = "sigma 2" },
  { JOB ("sigma 2, extent full", "oclsepconv sigma=2 extent=full"),
      .baseline = "sigma 2" },
  { JOB ("sigma 2, extent valid", "oclsepconv sigma=2 extent=valid"),
      .baseline = "sigma 2" },
  { JOB (
      "temporal, 3 frames", "oclsepconv kernel-t=\"box(3)\"", .history = 2) },
  { JOB ("temporal, 3x3x3",
      "oclconvolve normalize=true kernel=\"1 2 1; 3 4 2; 1 1 2 | "
      "2 3 1; 4 9 3; 2 5 1 | 1 1 3; 2 6 1; 3 2 2\"",
      .history = 2) },
  { JOB ("sigma 6", "oclsepconv sigma=6") },
  { JOB ("sigma 6, 3 regions", "oclsepconv sigma=6 " FEW_REGIONS),
      .baseline = "sigma 6" },
  { JOB ("sigma 6, outside 3 regions",
        "oclsepconv sigma=6 outside=true " FEW_REGIONS),
      .baseline = "sigma 6" },
  { .name = "sigma 6, 500 regions",
      .make_chain = many_regions,
      .baseline = "sigma 6" },
  { JOB ("sigma 8", "oclsepconv sigma=8") },
  { JOB ("sigma 200", "oclsepconv sigma=200"), .baseline = "sigma 8",
      .within = 2 },
  { JOB ("box(17)", "oclconvolve kernel=\"box(17)\"") },
  { JOB ("box(65)", "oclconvolve kernel=\"box(65)\""), .baseline = "box(17)" },
  { JOB ("box(201)", BOX (201)), .baseline = "box(17)" },
  { JOB ("box(2049)", BOX (2049)), .baseline = "box(201)", .within = 1.5 },
  { JOB ("sobel magnitude",
      "oclconvolve kernel=sobel response=magnitude gain=0.25") },
  { JOB ("sobel magnitude, GRAY16_LE",
      "oclconvolve kernel=sobel response=magnitude gain=0.25",
      .picture.format = "GRAY16_LE") },
  { .name = "127 and 127 taps", .make_chain = separable_127 },
  { .name = "127x127 that is separable",
      .make_chain = product_127,
      .baseline = "127 and 127 taps" },
  { .name = "127x127 dense", .make_chain = dense_127 },

  { INTERPOLATION ("nearest") },
  { INTERPOLATION ("lower") },
  { INTERPOLATION ("bilinear") },
  { INTERPOLATION ("cosine") },
  { INTERPOLATION ("bicubic") },
  { INTERPOLATION ("lanczos") },
  { JOB ("rotation, no antialias", ROTATION " antialias=false"),
      .baseline = "rotation, bilinear" },
  { JOB ("rotation, interlaced", ROTATION, .picture.is_interlaced = TRUE),
      .baseline = "rotation, bilinear" },
  { JOB ("rotation, fit expand", ROTATION " fit=expand"),
      .baseline = "rotation, bilinear" },
  { JOB ("rotation, fit contain", ROTATION " fit=contain"),
      .baseline = "rotation, bilinear" },
  { JOB ("rotation, fit cover", ROTATION " fit=cover"),
      .baseline = "rotation, bilinear" },
  { JOB ("a matrix for each frame", "oclwarp name=animated", .animate = shake),
      .baseline = "rotation, bilinear" },
  { JOB ("tee to three warps",
        "tee name=t t. ! oclwarp angle=3 ! fakesink async=false "
        "enable-last-sample=false t. ! oclwarp angle=5 ! fakesink async=false "
        "enable-last-sample=false t. ! " ROTATION),
      .baseline = "rotation, bilinear" },
  { JOB ("corners",
      "oclwarp src-corners=\"420,130; 1560,210; 1700,980; 250,900\"") },
  { JOB (
      "pinhole lens", CAMERA "distortion=\"-0.2 0.05 0.001 0.002 0 0 0 0\"") },
  { JOB ("fisheye lens",
      CAMERA "lens=fisheye distortion=\"-0.03 0.01 -0.002 0.001\"") },
  { JOB ("ground plane, no antialias",
      "oclwarp antialias=false "
      "dst-corners=\"860,100; 1060,100; 2400,1080; -480,1080\"") },
  { JOB ("ground plane",
        "oclwarp dst-corners=\"860,100; 1060,100; 2400,1080; -480,1080\""),
      .baseline = "ground plane, no antialias" },
  { JOB ("resize to 720p", "oclwarp ! video/x-raw,width=1280,height=720") },
  { JOB ("4x shrink", "oclwarp ! video/x-raw,width=480,height=270") },
};

/* `known` holds a figure for each job, 0 until it has run. */
static Figure
time_job (const gchar *name, Figure *known)
{
  g_autofree gchar *chain = NULL;
  const Job *job = jobs;
  Run run;

  for (; !g_str_equal (job->name, name); job++)
    known++;
  if (known->value != 0)
    return *known;

  run = job->run;
  run.picture = HD (run.picture.format ? run.picture.format : "NV12");
  run.picture.is_interlaced = job->run.picture.is_interlaced;
  chain = job->make_chain ? job->make_chain () : g_strdup (run.chain);
  run.chain = chain;
  *known = time_on_device (run);
  return *known;
}

void
bench_jobs (void)
{
  g_autofree Figure *known = g_new0 (Figure, G_N_ELEMENTS (jobs));

  bench_table ("Jobs, 1080p NV12 on the device");
  for (const Job *job = jobs; job < jobs + G_N_ELEMENTS (jobs); job++) {
    Figure ours;

    if (!bench_row ("%s", job->name))
      continue;
    ours = time_job (job->name, known);
    bench_compare (ours, job->baseline,
        job->baseline ? time_job (job->baseline, known) : BENCH_NO_FIGURE,
        job->baseline ? WITHIN (job->within) : NO_TARGET);
  }
}

/* What the formats and sizes are timed with, each beside one baseline. */
typedef struct {
  const gchar *name;
  gchar *chain;
  Figure baseline;
} Probe;

static constexpr gint N_PROBES = 3;

static Probe *
probes_new (void)
{
  Probe *probes = g_new0 (Probe, N_PROBES);

  probes[0] = (Probe){ .name = "5x5", .chain = dense_chain (5, 5) };
  probes[1] =
      (Probe){ .name = "sigma 2", .chain = g_strdup ("oclsepconv sigma=2") };
  probes[2] = (Probe){ .name = "rotation", .chain = g_strdup (ROTATION) };
  return probes;
}

static void
probes_free (Probe *probes)
{
  for (gint i = 0; i < N_PROBES; i++)
    g_free (probes[i].chain);
  g_free (probes);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Probe, probes_free)

static Figure
time_probe (const Probe *probe, Picture picture)
{
  return time_on_device ((Run){ .picture = picture, .chain = probe->chain });
}

static Figure
baseline_of (Probe *probe, Picture picture)
{
  if (probe->baseline.value == 0)
    probe->baseline = time_probe (probe, picture);
  return probe->baseline;
}

/* Large enough that the kernel outlasts its launch. */
static Picture
large_picture (const gchar *format)
{
  return bench_is_on_gpu () ? UHD (format) : HD (format);
}

static gdouble
bytes_of (Picture picture)
{
  return (gdouble) bench_picture_info (&picture).size;
}

void
bench_formats (void)
{
  g_autoptr (Probe) probes = probes_new ();
  Picture gray = large_picture ("GRAY8");
  g_autofree gchar *title =
      g_strdup_printf ("Formats, %dx%d on the device", gray.width, gray.height);

  bench_table (title);
  for (gint i = 0; i < TEST_N_FORMATS * N_PROBES; i++) {
    Picture picture = large_picture (test_formats[i / N_PROBES]);
    Probe *probe = &probes[i % N_PROBES];
    Figure baseline;

    if (g_str_equal (picture.format, gray.format) ||
        !bench_row ("%s %s", picture.format, probe->name))
      continue;
    baseline = baseline_of (probe, gray);
    bench_compare_per ("byte", bytes_of (picture), time_probe (probe, picture),
        "GRAY8", baseline, bytes_of (gray), WITHIN (2));
  }
}

static gdouble
pixels_of (Picture picture)
{
  return (gdouble) picture.width * picture.height;
}

static void
compare_size (Probe *probes, Picture picture)
{
  Picture usual = large_picture ("GRAY8");
  g_autofree gchar *name = g_strdup_printf ("%dx%d", usual.width, usual.height);

  for (Probe *probe = probes; probe < probes + N_PROBES; probe++) {
    Figure baseline;

    if (!bench_row ("%dx%d, stride %d, %s", picture.width, picture.height,
            bench_picture_info (&picture).stride[0], probe->name))
      continue;
    baseline = baseline_of (probe, usual);
    bench_compare_per ("pixel", pixels_of (picture),
        time_probe (probe, picture), name, baseline, pixels_of (usual),
        NO_TARGET);
  }
}

void
bench_sizes (void)
{
  static const gint sizes[][2] = { { 160, 90 }, { 321, 181 }, { 641, 359 },
    { 1279, 721 }, { 1921, 1081 }, { 3839, 2161 }, { 7680, 4320 },
    { 7681, 4319 } };
  static const gint kernels[][2] = { { 2, 2 }, { 4, 4 }, { 6, 6 }, { 8, 8 },
    { 9, 1 }, { 1, 9 }, { 3, 11 }, { 11, 3 }, { 16, 5 } };
  static const gint paddings[] = { 1, 4, 30 };
  g_autoptr (Probe) probes = probes_new ();
  Picture usual = large_picture ("GRAY8");

  bench_table ("Sizes, strides and kernels, GRAY8 on the device");
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++)
    compare_size (probes,
        (Picture){
            .format = "GRAY8", .width = sizes[i][0], .height = sizes[i][1] });
  for (gsize i = 0; i < G_N_ELEMENTS (paddings); i++) {
    Picture padded = usual;

    padded.padding = paddings[i];
    compare_size (probes, padded);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (kernels); i++) {
    g_autofree gchar *chain = dense_chain (kernels[i][0], kernels[i][1]);
    Figure baseline;

    if (!bench_row ("kernel %dx%d", kernels[i][0], kernels[i][1]))
      continue;
    baseline = baseline_of (probes, usual);
    bench_compare_per ("pixel", pixels_of (usual),
        time_on_device ((Run){ .picture = usual, .chain = chain }),
        probes->name, baseline, pixels_of (usual), NO_TARGET);
  }
}
