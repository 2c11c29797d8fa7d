/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* ocl-bench: times the plugin beside its peers, and prints Markdown. */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "peer.h"

BenchOptions bench_options = {
  .seconds = 0.15, .live_seconds = 30, .patience = 60
};

static const struct {
  const gchar *name;
  void (*run) (void);
  const gchar *summary;
} groups[] = {
  { "npp", bench_npp, "kernels alone, beside NVIDIA's NPP" },
  { "link", bench_link, "host to host, beside bare transfers and OpenGL" },
  { "live", bench_live, "late frames, latency, load and memory" },
  { "start", bench_start, "the time to the first frame" },
  { "opencv", bench_opencv, "the CPU device beside OpenCV, run by $PYTHON" },
  { "gstreamer", bench_gstreamer, "the CPU device beside GStreamer's filters" },
  { "ffmpeg", bench_ffmpeg, "the CPU device beside FFmpeg's filters" },
  { "jobs", bench_jobs, "each feature" },
  { "formats", bench_formats, "each format, per byte" },
  { "sizes", bench_sizes, "odd sizes, strides and kernels, per pixel" },
};

static GstOclContext *context, *cpu_context;

GstOclContext *
bench_context (void)
{
  g_autoptr (GError) error = NULL;

  if (!context)
    context = gst_ocl_context_new (bench_options.device, &error);
  if (!context) {
    g_printerr ("%s\n", error->message);
    exit (EXIT_FAILURE);
  }
  return context;
}

GstOclContext *
bench_cpu_context (void)
{
  if (!bench_is_on_gpu ())
    return bench_context ();
  if (!cpu_context)
    cpu_context = gst_ocl_context_new ("cpu", NULL);
  return cpu_context;
}

gboolean
bench_is_on_gpu (void)
{
  return !gst_ocl_context_get_device (bench_context ())->is_cpu;
}

gboolean
bench_has_cpu_device (const gchar *group)
{
  if (!bench_cpu_context ())
    printf ("\nThe group %s is skipped: no CPU device was found.\n", group);
  return bench_cpu_context () != NULL;
}

static void
print_machine (void)
{
  const GstOclDevice *device = gst_ocl_context_get_device (bench_context ());
  g_autoptr (GRegex) model =
      g_regex_new ("^model name\\s*: (.*)", G_REGEX_MULTILINE, 0, NULL);
  g_autofree gchar *version = gst_version_string (), *cpus = NULL, *cpu = NULL;
  g_autoptr (GMatchInfo) match = NULL;
  gchar driver[256] = "";

  if (g_file_get_contents ("/proc/cpuinfo", &cpus, NULL, NULL) &&
      g_regex_match (model, cpus, 0, &match))
    cpu = g_match_info_fetch (match, 1);
  clGetDeviceInfo (device->id, CL_DRIVER_VERSION, sizeof driver, driver, NULL);
  printf ("# ocl-bench\n\n- Device: %s (%s, driver %s)\n- CPU: %s, %u cores\n"
          "- %s\n- Medians over %g s a row, after a warm-up\n",
      device->name, device->platform_name, driver, cpu ? cpu : "unknown",
      g_get_num_processors (), version, bench_options.seconds);
  fflush (stdout);
}

static gint
find_group (const gchar *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    if (g_str_equal (name, groups[i].name))
      return (gint) i;
  return -1;
}

static gboolean
parse_options (gint *argc, gchar ***argv, gboolean *serves)
{
  const GOptionEntry entries[] = {
    { "rows", 'r', 0, G_OPTION_ARG_STRING, &bench_options.rows,
        "Only the rows whose names match, such as '*RGBA*'", "GLOB" },
    { "seconds", 's', 0, G_OPTION_ARG_DOUBLE, &bench_options.seconds,
        "How long to time each row (0.15)", "S" },
    { "live-seconds", 'l', 0, G_OPTION_ARG_DOUBLE, &bench_options.live_seconds,
        "How long many live streams run (30); a single one runs 5 at most",
        "S" },
    { "streams", 'n', 0, G_OPTION_ARG_INT, &bench_options.streams,
        "How many live streams (128 on a GPU, else 2)", "N" },
    { "device", 'd', 0, G_OPTION_ARG_STRING, &bench_options.device,
        "As the elements' device property", "DEVICE" },
    { "patience", 'p', 0, G_OPTION_ARG_INT, &bench_options.patience,
        "When to give up on a pipeline or a peer (60)", "S" },
    { "serve", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, serves, NULL, NULL },
    {},
  };
  g_autoptr (GOptionContext) options = g_option_context_new ("[GROUP...]");
  g_autoptr (GString) summary = g_string_new ("Groups (all by default):");
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    g_string_append_printf (
        summary, "\n  %-10s %s", groups[i].name, groups[i].summary);
  g_option_context_set_summary (options, summary->str);
  g_option_context_add_main_entries (options, entries, NULL);
  if (!g_option_context_parse (options, argc, argv, &error)) {
    g_printerr ("%s\n", error->message);
    return FALSE;
  }
  if (!(bench_options.seconds > 0 && bench_options.live_seconds > 0 &&
          bench_options.patience > 0 && bench_options.streams >= 0)) {
    g_printerr ("Times and counts must be positive\n");
    return FALSE;
  }
  for (gint i = 1; i < *argc; i++) {
    if (find_group ((*argv)[i]) < 0) {
      g_printerr ("No group is called %s. %s\n", (*argv)[i], summary->str);
      return FALSE;
    }
  }
  return TRUE;
}

int
main (int argc, char **argv)
{
  const gchar *device = g_getenv ("GST_OCL_DEVICE");
  gboolean serves = FALSE;

  if (!parse_options (&argc, &argv, &serves))
    return 2;
  /* Each row gives its elements their context, which they must not refuse. */
  if (!bench_options.device)
    bench_options.device = g_strdup (device && *device ? device : "auto");
  g_unsetenv ("GST_OCL_DEVICE");
  signal (SIGPIPE, SIG_IGN);
  gst_init (NULL, NULL);

  if (serves) {
    bench_serve ();
  } else {
    print_machine ();
    for (gint i = 1; i < argc; i++)
      groups[find_group (argv[i])].run ();
    for (gsize i = 0; argc == 1 && i < G_N_ELEMENTS (groups); i++)
      groups[i].run ();
  }

  bench_ring_of_noise (NULL, NULL);
  gst_clear_object (&cpu_context);
  gst_clear_object (&context);
  return serves || bench_summarize () ? EXIT_SUCCESS : EXIT_FAILURE;
}
