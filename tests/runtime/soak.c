/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs for a long time, checks every picture, and watches memory for growth. */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "pipe.h"

#include <malloc.h>
#include <unistd.h>

/* Growth is measured from the end of the first fifth of a phase. */
static constexpr gint WARM_UP_PART = 5;
static constexpr gint MAX_GROWTH_KIB = 8192;
/* A runtime's compiler leaves megabytes more or less behind at each start. */
static constexpr gint MAX_STARTS_GROWTH_KIB = 16384;
static constexpr gint SPOTS = 64;
static constexpr gint MAX_FRAMES_PER_SETTING = 20;

static gint n_frames = 1000000, n_starts = 1000, n_streams = 8, seconds = 60;
static gint width = 640, height = 360, seed = 1;

static const GOptionEntry options[] = {
  { "frames", 0, 0, G_OPTION_ARG_INT, &n_frames,
      "Small frames through one pipeline (1000000)", "N" },
  { "starts", 0, 0, G_OPTION_ARG_INT, &n_starts,
      "Pipelines started and stopped, one after another (1000)", "N" },
  { "streams", 0, 0, G_OPTION_ARG_INT, &n_streams,
      "Live streams with random property changes (8)", "N" },
  { "seconds", 0, 0, G_OPTION_ARG_INT, &seconds, "How long they run (60)",
      "S" },
  { "width", 0, 0, G_OPTION_ARG_INT, &width, "Their width (640)", "W" },
  { "height", 0, 0, G_OPTION_ARG_INT, &height, "Their height (360)", "H" },
  { "seed", 0, 0, G_OPTION_ARG_INT, &seed, "Seed of the changes (1)", "N" },
  {},
};

static gint64
resident_kib (void)
{
  g_autofree gchar *text = NULL;

#ifdef __GLIBC__
  malloc_trim (0);
#endif
  g_assert_true (g_file_get_contents ("/proc/self/statm", &text, NULL, NULL));
  return g_ascii_strtoll (strchr (text, ' '), NULL, 10) *
      sysconf (_SC_PAGESIZE) / 1024;
}

static gboolean
report (const gchar *phase, gint count, gint64 warm, gint64 allowed)
{
  gint64 last = resident_kib ();
  gboolean is_flat = last - warm <= allowed;

  g_print ("%d %s: resident %" G_GINT64_FORMAT
           " KiB when warm, %" G_GINT64_FORMAT " KiB at the end: %s\n",
      count, phase, warm, last, is_flat ? "flat" : "GROWING");
  return is_flat;
}

static gboolean
soak_frames (void)
{
  g_autoptr (TestPipe) pipe = test_pipe_new (
      TEST_IN " ! " TEST_CONVOLVE "! " TEST_SEPCONV
              "kernel-t=\"0 1\" ! queue ! " TEST_WARP "! " TEST_OUT);
  gint64 warm = 0;

  test_pipe_play (pipe);
  test_pipe_push_frames (pipe, 0, 4);
  for (gint number = 0; number < n_frames; number++) {
    g_autoptr (TestPicture) out = test_pipe_pull (pipe);

    if (!test_is_frame (out, number, 3))
      g_error ("frame %d is wrong", number);
    test_pipe_push_frames (pipe, number + 4, 1);
    if (number == n_frames / WARM_UP_PART)
      warm = resident_kib ();
  }
  return report ("frames", n_frames, warm, MAX_GROWTH_KIB);
}

static gboolean
soak_starts (void)
{
  gint64 warm = 0;

  for (gint number = 0; number < n_starts; number++) {
    TestPipe *pipe =
        test_pipe_new_alone (TEST_IN " ! " TEST_CHAIN "! " TEST_OUT);
    g_autoptr (TestPicture) out = NULL;

    test_pipe_play (pipe);
    test_pipe_push_frames (pipe, number, 3);
    out = test_pipe_pull (pipe);
    test_pipe_free (pipe);
    if (!test_is_frame (out, number, 3))
      g_error ("start %d gave a wrong frame", number);
    if (number == n_starts / WARM_UP_PART)
      warm = resident_kib ();
  }
  return report ("starts", n_starts, warm, MAX_STARTS_GROWTH_KIB);
}

typedef struct {
  gint index, frames;
  gint64 end;
  GThread *thread;

  GRand *random;
  TestPipe *pipe;
  TestPicture *in;
  TestFilter filter;
  TestWarp warp;
  gdouble taps[7 * 7];
} Stream;

static void
change_dense (Stream *stream, GstElement *element)
{
  g_autoptr (GString) text = g_string_new (NULL);
  gint side = 2 * g_rand_int_range (stream->random, 1, 4) + 1;

  for (gint i = 0; i < side * side; i++) {
    gint tap = g_rand_int_range (stream->random, -4, 12);

    stream->taps[i] = tap / 128.0;
    g_string_append_printf (text, "%d/128%c", tap, (i + 1) % side ? ' ' : ';');
  }
  stream->filter.kernel = stream->taps;
  stream->filter.size[0] = stream->filter.size[1] = side;
  stream->filter.border = g_rand_int_range (stream->random, 0, TEST_N_BORDERS);
  g_object_set (
      element, "kernel", text->str, "border", stream->filter.border, NULL);
}

static void
change_blur (Stream *stream, GstElement *element)
{
  gdouble sigma = g_rand_double_range (stream->random, 0.5, 12);

  stream->filter.sigma[0] = stream->filter.sigma[1] = sigma;
  g_object_set (element, "sigma", sigma, NULL);
}

static void
change_warp (Stream *stream, GstElement *element)
{
  TestWarp *warp = &stream->warp;

  warp->angle = g_rand_double_range (stream->random, -180, 180);
  warp->zoom = g_rand_double_range (stream->random, 1, 2);
  warp->interpolation =
      g_rand_int_range (stream->random, 0, TEST_N_INTERPOLATIONS);
  g_object_set (element, "angle", warp->angle, "zoom", warp->zoom,
      "interpolation", warp->interpolation, NULL);
}

static const struct {
  const gchar *element;
  void (*change) (Stream *stream, GstElement *element);
} kinds[] = { { "oclconvolve", change_dense }, { "oclsepconv", change_blur },
  { "oclwarp", change_warp } };

static void
check_next_frame (Stream *stream, gboolean is_warp)
{
  g_autoptr (TestReference) reference = NULL;
  g_autoptr (TestPicture) out = NULL;
  g_autofree gchar *fault = NULL;

  test_picture_fill_noise (stream->in, g_rand_int (stream->random));
  reference = is_warp
      ? test_warp_reference_new (&stream->warp, stream->in)
      : test_filter_reference_new (&stream->filter, &stream->in, 1, 0);
  test_pipe_push (stream->pipe, stream->in, stream->frames);
  out = test_pipe_pull (stream->pipe);
  fault = test_reference_check (reference, out, SPOTS);
  if (fault)
    g_error ("stream %d, frame %d, %s: %s", stream->index, stream->frames,
        is_warp ? test_warp_describe (&stream->warp)
                : test_filter_describe (&stream->filter),
        fault);
  stream->frames++;
}

static gpointer
run_stream (gpointer data)
{
  static const gchar *const formats[] = { "NV12", "RGBA", "I420", "P010_10LE" };
  Stream *stream = data;
  gsize kind = stream->index % G_N_ELEMENTS (kinds);
  g_autofree gchar *line =
      g_strdup_printf (TEST_IN " is-live=true ! %s name=a ! queue ! " TEST_OUT,
          kinds[kind].element);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed + stream->index);
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (line);
  g_autoptr (TestPicture) in =
      test_picture_new_noise (0, "format=%s,width=%d,height=%d",
          formats[stream->index % G_N_ELEMENTS (formats)], width, height);

  stream->random = random;
  stream->pipe = pipe;
  stream->in = in;
  test_pipe_play (pipe);
  do {
    gint frames = g_rand_int_range (random, 1, MAX_FRAMES_PER_SETTING);

    kinds[kind].change (stream, test_pipe_get (pipe, "a"));
    while (frames-- > 0)
      check_next_frame (stream, kinds[kind].change == change_warp);
  } while (g_get_monotonic_time () < stream->end);
  return NULL;
}

/* Memory is not judged here, since each new kernel variant adds to it. */
static void
soak_streams (void)
{
  g_autofree Stream *streams = g_new0 (Stream, n_streams);
  gint64 end = g_get_monotonic_time () + (gint64) seconds * G_USEC_PER_SEC;
  gint frames = 0;

  for (gint i = 0; i < n_streams; i++) {
    streams[i] = (Stream){ .index = i,
      .end = end,
      .filter = test_filter_default (),
      .warp = test_warp_default () };
    streams[i].thread = g_thread_new ("stream", run_stream, &streams[i]);
  }
  for (gint i = 0; i < n_streams; i++) {
    g_thread_join (streams[i].thread);
    frames += streams[i].frames;
  }
  g_print ("%d streams: %d frames right, %" G_GINT64_FORMAT " KiB resident\n",
      n_streams, frames, resident_kib ());
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) parser =
      g_option_context_new ("- a count of 0 skips its phase");
  g_autoptr (GError) error = NULL;
  gboolean is_flat = TRUE;

  g_option_context_add_main_entries (parser, options, NULL);
  g_option_context_add_group (parser, gst_init_get_option_group ());
  if (!g_option_context_parse (parser, &argc, &argv, &error) || width < 1 ||
      height < 1) {
    g_printerr ("%s\n", error ? error->message : "The size must be positive");
    return 2;
  }

  if (n_frames > 0)
    is_flat &= soak_frames ();
  /* Each start then opens the device and builds its kernels anew. */
  test_context_release ();
  if (n_starts > 0)
    is_flat &= soak_starts ();
  if (n_streams > 0 && seconds > 0)
    soak_streams ();
  g_print ("%u OpenCL objects left\n", shim_count_objects ());
  return is_flat && shim_count_objects () == 0 ? 0 : 1;
}
