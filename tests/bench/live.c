/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Streams that keep a camera's pace, and the wait for the first frame. */

#define _GNU_SOURCE

#include <dlfcn.h>
#include <ftw.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>

#include "peer.h"

static constexpr gint WARM_UP_FRAMES = 10;
static constexpr gint CHECKED_EVERY = 16;
#define SINGLE_SECONDS MIN (bench_options.live_seconds, 5)
static constexpr gint SINGLE_RATE = 60;
static constexpr gint SWEEP_SIGMA = 50;

static atomic_size_t device_bytes;

/* The plugin's statistics count buffers but not their sizes, so this stands in
 * front of the loader's function. Pinned memory is the host's. */
cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size,
    void *host_ptr, cl_int *errcode_ret)
{
  typeof (&clCreateBuffer) create = dlsym (RTLD_NEXT, "clCreateBuffer");

  if (!(flags & CL_MEM_ALLOC_HOST_PTR))
    device_bytes += size;
  return create (context, flags, size, host_ptr, errcode_ret);
}

/* One stream. It has no queue, so one thread runs it from end to end. */
typedef struct {
  Stream *stream;
  gdouble period, due, sent;
  atomic_uint frames;
  /* The frames due between these times count. */
  _Atomic gdouble from, until;
  guint on_time;
  GArray *delays;
} Camera;

typedef struct {
  Figure check;
  guint frames, late;
  gdouble delay_99, longest_delay, core_share;
  guint64 allocations;
} Outcome;

static void
wait_for_frame (Stream *stream, gpointer data)
{
  Camera *camera = data;
  gdouble now = bench_now ();

  /* What the warm-up fell behind by is forgiven. */
  do
    camera->due += camera->period;
  while (camera->due < MIN (now, camera->from));
  if (camera->due > now)
    g_usleep ((gulong) ((camera->due - now) * G_USEC_PER_SEC));
  camera->sent = bench_now ();
}

static void
note_frame (Stream *stream, gpointer data)
{
  Camera *camera = data;
  gdouble now = bench_now (), delay = now - camera->sent;

  camera->frames++;
  if (camera->due < camera->from || camera->due >= camera->until)
    return;
  camera->on_time += now <= camera->due + camera->period;
  g_array_append_val (camera->delays, delay);
}

static gdouble
processor_seconds (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return (gdouble) (GST_TIMEVAL_TO_TIME (usage.ru_utime) +
             GST_TIMEVAL_TO_TIME (usage.ru_stime)) /
      GST_SECOND;
}

static guint64
count_allocations (GstOclContext *context)
{
  g_autoptr (GstStructure) stats = gst_ocl_context_get_stats (context);
  guint64 count = 0;

  gst_structure_get_uint64 (stats, "allocations", &count);
  return count;
}

static gboolean
warm_up (Camera *cameras, gint count)
{
  gdouble deadline = bench_now () + bench_options.patience;

  for (gint i = 0; i < count; i++) {
    while (cameras[i].frames < WARM_UP_FRAMES) {
      if (bench_now () > deadline ||
          bench_stream_has_failed (cameras[i].stream))
        return FALSE;
      g_usleep (G_USEC_PER_SEC / 100);
    }
  }
  return TRUE;
}

static void
observe (Outcome *outcome, const Run *run, Camera *cameras, gint count,
    gdouble seconds)
{
  gdouble period = cameras->period, start = bench_now ();
  gdouble processor = processor_seconds ();
  guint64 allocations = count_allocations (run->context);

  for (gint i = 0; i < count; i++) {
    /* Half a period from any frame, so that the window holds an exact count. */
    gdouble from = period * (ceil (start / period) + 0.5 + (gdouble) i / count);

    cameras[i].until = from + seconds;
    cameras[i].from = from;
  }
  g_usleep ((gulong) ((seconds + 4 * period) * G_USEC_PER_SEC));
  outcome->core_share =
      (processor_seconds () - processor) / (bench_now () - start);
  outcome->allocations = count_allocations (run->context) - allocations;
}

/* A frame is late if the next is due before it has been mapped. */
static Outcome
play (const Run *run, gint count, gint rate, gdouble seconds)
{
  Camera *cameras = g_new0 (Camera, count);
  g_autoptr (GArray) delays = g_array_new (FALSE, FALSE, sizeof (gdouble));
  guint frames = (guint) ceil (seconds * rate);
  Outcome outcome = { .frames = frames * count, .late = frames * count };

  for (gint i = 0; i < count; i++) {
    Camera *camera = &cameras[i];
    Run own = *run;

    own.skips_check = i % CHECKED_EVERY != 0;
    /* Cameras are not in step. */
    camera->period = 1.0 / rate;
    camera->due = (floor (bench_now () * rate) + (gdouble) i / count) / rate;
    camera->from = camera->until = INFINITY;
    camera->delays = g_array_new (FALSE, FALSE, sizeof (gdouble));
    camera->stream =
        bench_stream_start (&own, wait_for_frame, note_frame, camera);
  }
  if (warm_up (cameras, count))
    observe (&outcome, run, cameras, count, (gdouble) frames / rate);
  else
    outcome.check = bench_failure ("The streams did not start");

  for (gint i = 0; i < count; i++)
    bench_stream_stop (cameras[i].stream);
  for (gint i = 0; i < count; i++) {
    Figure check = bench_stream_finish (cameras[i].stream);

    if (isnan (check.value) || !isnan (outcome.check.value))
      outcome.check = check;
    outcome.late -= cameras[i].on_time;
    g_array_append_vals (
        delays, cameras[i].delays->data, cameras[i].delays->len);
    g_array_unref (cameras[i].delays);
  }
  g_free (cameras);
  outcome.delay_99 = bench_percentile (delays, 99);
  outcome.longest_delay = bench_percentile (delays, 100);
  return outcome;
}

static Figure
figure_of (const Outcome *outcome, gdouble value)
{
  return isnan (outcome->check.value)
      ? outcome->check
      : bench_figure (value,
            "%u of %u frames late; longest %.2f ms; %.2f cores", outcome->late,
            outcome->frames, outcome->longest_delay * 1000,
            outcome->core_share);
}

static Run
live_run (GstOclContext *context)
{
  return (Run){ .picture = HD ("NV12"),
    .chain = CHAIN_OF_THREE,
    .context = context,
    .is_live = TRUE };
}

static void
sweep_sigma (GstElement *element, guint frame)
{
  gdouble progress =
      ((gdouble) frame - 2 * WARM_UP_FRAMES) / (SINGLE_SECONDS * SINGLE_RATE);

  g_object_set (element, "sigma", SWEEP_SIGMA * CLAMP (progress, 0, 1), NULL);
}

Figure
bench_sweep (void)
{
  Run run = live_run (bench_context ());
  Outcome outcome;

  run.chain = "oclsepconv name=animated";
  run.animate = sweep_sigma;
  outcome = play (&run, 1, SINGLE_RATE,
      SINGLE_SECONDS + 2.0 * WARM_UP_FRAMES / SINGLE_RATE);
  return figure_of (&outcome, outcome.longest_delay * 1000);
}

static void
note_first_frame (Stream *stream, gpointer data)
{
  gdouble *first = data;

  *first = MIN (*first, bench_now ());
  bench_stream_stop (stream);
}

Figure
bench_first_frame (void)
{
  Run run = live_run (bench_context ());
  gdouble first = INFINITY;
  Figure result;

  run.is_live = FALSE;
  result = bench_stream_finish (
      bench_stream_start (&run, NULL, note_first_frame, &first));
  result.value += first;
  return result;
}

/* Asks a new process, whose runtime keeps its built kernels in `caches`. */
static Figure
ask_with_caches (const gchar *caches, const gchar *request)
{
  g_autofree gchar *pocl = g_strconcat ("POCL_CACHE_DIR=", caches, NULL);
  g_autofree gchar *cuda = g_strconcat ("CUDA_CACHE_PATH=", caches, NULL);
  g_autoptr (Peer) child = bench_peer_new_self (
      bench_options.device, (const gchar *[]){ pocl, cuda, NULL });

  return caches ? bench_peer_ask (child, request)
                : bench_failure ("Could not make a folder for the caches");
}

static int
remove_entry (
    const char *path, const struct stat *status, int type, struct FTW *place)
{
  return remove (path);
}

typedef gchar Caches;

static Caches *
caches_new (void)
{
  return g_dir_make_tmp ("ocl-bench-XXXXXX", NULL);
}

static void
caches_free (Caches *folder)
{
  nftw (folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  g_free (folder);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Caches, caches_free)

static gdouble
on_gpu (gdouble limit)
{
  return bench_is_on_gpu () ? limit : NAN;
}

static void
report_single_stream (void)
{
  /* A context of its own has no spare frames from earlier rows. */
  g_autoptr (GstOclContext) context =
      gst_ocl_context_new (bench_options.device, NULL);
  Run run = live_run (context);
  gsize before = device_bytes, frame = bench_picture_info (&run.picture).size;
  Outcome outcome = play (&run, 1, SINGLE_RATE, SINGLE_SECONDS);

  bench_row ("one 1080p60 stream: share of a core");
  bench_limit (figure_of (&outcome, outcome.core_share * 100), "%", on_gpu (5));
  bench_row ("one 1080p60 stream: added at the 99th percentile");
  bench_limit (
      figure_of (&outcome, outcome.delay_99 * 1000), " ms", on_gpu (1));
  bench_row ("one 1080p60 stream: allocations per frame");
  bench_limit (
      figure_of (&outcome, (gdouble) outcome.allocations / outcome.frames), "",
      0);
  bench_row ("one 1080p60 stream: on the device");
  bench_limit (
      figure_of (&outcome, (gdouble) (device_bytes - before) / (gdouble) frame),
      " frames", 16);
}

void
bench_live (void)
{
  gint streams = bench_options.streams;

  if (streams == 0)
    streams = bench_is_on_gpu () ? 128 : 2;
  bench_table ("Live, NV12 through three elements, host to host");
  if (bench_row ("one 1080p60 stream"))
    report_single_stream ();
  if (bench_row ("%d streams of 1080p30 for %g s: late frames", streams,
          bench_options.live_seconds)) {
    Run run = live_run (bench_context ());
    Outcome outcome = play (&run, streams, 30, bench_options.live_seconds);

    bench_limit (figure_of (&outcome, outcome.late), "", on_gpu (0));
  }
  if (bench_row ("sigma 0 to %d at 1080p60, oclsepconv alone, cold caches: "
                 "longest frame",
          SWEEP_SIGMA)) {
    g_autoptr (Caches) caches = caches_new ();

    bench_limit (ask_with_caches (caches, "sweep"), " ms",
        on_gpu (1000.0 / SINGLE_RATE));
  }
}

static Figure
time_start (const gchar *caches)
{
  gdouble spawned = bench_now ();
  Figure first = ask_with_caches (caches, "first-frame");

  first.value -= spawned;
  return first;
}

void
bench_start (void)
{
  g_autoptr (Caches) caches = caches_new ();
  gboolean is_warm = FALSE;

  bench_table ("From a new process to the first frame of three elements, "
               "1080p NV12");
  if (bench_row ("cold caches")) {
    bench_limit (time_start (caches), " s", 2);
    is_warm = TRUE;
  }
  if (bench_row ("warm caches")) {
    if (!is_warm)
      time_start (caches);
    bench_limit (time_start (caches), " s", 0.5);
  }
}
