/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU device beside the filters of GStreamer and FFmpeg. */

#include "peer.h"

static constexpr gint FFMPEG_REPEATS = 3;
#define TAPS_3 "1 2 3 4 9 5 3 1 4"
#define TAPS_5 "1 2 3 1 2 4 1 5 2 3 2 6 9 1 4 3 1 2 5 1 2 1 1 1 1"
#define GAUSSIAN "oclsepconv sigma=2 channels=luma+chroma+alpha"

typedef struct {
  const gchar *name, *format, *ours, *theirs;
  gdouble faster;
  gboolean is_pinned;
} Pair;

/* rotate has no interpolation but the nearest. */
static const Pair gstreamer_pairs[] = {
  { "sigma 2", "AYUV", GAUSSIAN, "gaussianblur sigma=2", 25, FALSE },
  { "sigma 2, POCL_AFFINITY=1", "AYUV", GAUSSIAN, "gaussianblur sigma=2", 20,
      TRUE },
  { "rotation, nearest", "RGBA", "oclwarp angle=7 interpolation=nearest",
      "rotate angle=0.122173", 4, FALSE },
  { "rotation, bilinear", "RGBA", "oclwarp angle=7", "rotate angle=0.122173", 4,
      FALSE },
};

#define CONVOLUTION(taps, sum) \
  "oclconvolve normalize=true kernel=\"" taps "\"", \
      "convolution=" taps ":" taps ":" taps ":" taps ":1/" sum ":1/" sum \
      ":1/" sum

static const Pair ffmpeg_pairs[] = {
  { "3x3", "I420", CONVOLUTION (TAPS_3, "32"), 2, FALSE },
  { "5x5", "I420", CONVOLUTION (TAPS_5, "64"), 2, FALSE },
  { "sigma 2", "I420", "oclsepconv sigma=2", "gblur=sigma=2", 2, FALSE },
  { "perspective", "I420",
      "oclwarp antialias=false src-corners=\"40,20; 1890,50; 1860,1060; "
      "20,1040\"",
      "perspective=40:20:1890:50:20:1040:1860:1060", 2, FALSE },
};

static Figure
time_ours (const Pair *pair)
{
  g_autoptr (Peer) pinned = bench_peer_new_pinned ();
  Run run = { .picture = HD (pair->format),
    .chain = pair->ours,
    .context = bench_cpu_context () };

  return pair->is_pinned ? bench_peer_time (pinned, &run)
                         : bench_stream_time (&run);
}

static Figure
time_gstreamer (const Pair *pair)
{
  return bench_stream_time (
      &(Run){ .picture = HD (pair->format), .chain = pair->theirs });
}

/* The shortest run over one frame of noise, repeated. */
static Figure
run_ffmpeg (const gchar *filter, gint frames)
{
  g_autofree gchar *command = g_strdup_printf (
      "timeout %d ffmpeg -nostdin -v error -f lavfi -i "
      "color=gray:s=1920x1080,format=yuv420p,noise=alls=100:allf=u,"
      "trim=end_frame=1,loop=loop=%d:size=1,setpts=N/25/TB -vf '%s' -f null -",
      bench_options.patience, frames - 1, filter);
  Figure best = { .value = INFINITY };

  for (gint i = 0; i < FFMPEG_REPEATS; i++) {
    g_autofree gchar *complaint = NULL;
    g_autoptr (GError) error = NULL;
    gdouble start = bench_now ();
    gint status;

    if (!g_spawn_command_line_sync (command, NULL, &complaint, &status, &error))
      return bench_failure ("%s", error->message);
    if (status != 0)
      return bench_failure ("%s", *complaint ? complaint : "ffmpeg hung");
    best.value = fmin (best.value, bench_now () - start);
  }
  return best;
}

/* A run with a filter that does nothing gives the cost of all the rest. */
static Figure
time_ffmpeg (const Pair *pair)
{
  gint frames = (gint) fmax (10, 600 * bench_options.seconds);
  Figure result = run_ffmpeg (pair->theirs, frames);

  result.value = (result.value - run_ffmpeg ("null", frames).value) / frames;
  return result;
}

static void
compare (const Pair *pairs, gsize count, Figure (*time_theirs) (const Pair *))
{
  for (const Pair *pair = pairs; pair < pairs + count; pair++) {
    g_auto (GStrv) words = g_strsplit_set (pair->theirs, " =", 2);
    Figure ours;

    if (!bench_row ("%s %s", pair->format, pair->name))
      continue;
    ours = time_ours (pair);
    bench_compare (ours, words[0], time_theirs (pair), FASTER (pair->faster));
  }
}

void
bench_gstreamer (void)
{
  bench_table ("The CPU device beside GStreamer's filters, 1920x1080");
  if (bench_has_cpu_device ("gstreamer"))
    compare (gstreamer_pairs, G_N_ELEMENTS (gstreamer_pairs), time_gstreamer);
}

void
bench_ffmpeg (void)
{
  bench_table ("The CPU device beside FFmpeg's filters, 1920x1080");
  if (bench_has_cpu_device ("ffmpeg"))
    compare (ffmpeg_pairs, G_N_ELEMENTS (ffmpeg_pairs), time_ffmpeg);
}
