/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the benchmark's groups share: options, figures and tables. */

#pragma once

#include <gst/ocl/ocl.h>
#include <gst/video/video.h>
#include <math.h>

typedef struct {
  gchar *device, *rows;
  gdouble seconds, live_seconds;
  gint streams, patience;
} BenchOptions;

extern BenchOptions bench_options;

/* A measurement; times are in seconds. NAN if it failed, and then the note
 * says why. */
typedef struct {
  gdouble value;
  gchar note[240];
} Figure;

Figure bench_figure (gdouble value, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);
#define bench_failure(...) bench_figure (NAN, __VA_ARGS__)
#define BENCH_NO_FIGURE ((Figure) { NAN, "" })

/* In seconds, on a clock that all processes share. */
gdouble bench_now (void);
/* Sorts the array of doubles. */
gdouble bench_percentile (GArray *values, gdouble percent);

/* Does `count` rounds of some work and waits for them. */
typedef gboolean (*BenchWork) (gpointer data, guint count, GError **error);
/* The median time of a round, after a warm-up. */
Figure bench_repeat (BenchWork work, gpointer data);

/* Both stay open until the end, which keeps their kernels built. */
GstOclContext *bench_context (void);
GstOclContext *bench_cpu_context (void);
gboolean bench_is_on_gpu (void);
/* If not, says that the group is skipped. */
gboolean bench_has_cpu_device (const gchar *group);

/* How many times as fast as its peer a row should be, or how many times as
 * slow it may be. Zero sets no target. */
typedef struct {
  gdouble faster, slower;
} Target;

#define FASTER(times) ((Target) { times, 0 })
#define WITHIN(times) ((Target) { 0, times })
#define NO_TARGET ((Target) { 0, 0 })
#define ON_GPU(target) (bench_is_on_gpu () ? (target) : NO_TARGET)

/* Starts a table, which is printed with its first row. */
void bench_table (const gchar *title);
/* Names the next row, and tells whether the user asked for it. */
gboolean bench_row (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
/* Ends the row with two times. `peer_name` may be NULL. */
void bench_compare (
    Figure ours, const gchar *peer_name, Figure peer, Target target);
/* The same with times divided among `count` things called `unit`. */
void bench_compare_per (const gchar *unit, gdouble count, Figure ours,
    const gchar *peer_name, Figure peer, gdouble peer_count, Target target);
/* Ends the row with a value that should not exceed `limit`, unless NAN. */
void bench_limit (Figure ours, const gchar *unit, gdouble limit);
/* Adds the geometric mean of the table's speed-ups. */
void bench_mean (Target target);
/* Prints the totals, and returns whether all our own rows ran correctly. */
gboolean bench_summarize (void);

void bench_npp (void);
void bench_link (void);
void bench_live (void);
void bench_start (void);
void bench_opencv (void);
void bench_gstreamer (void);
void bench_ffmpeg (void);
void bench_jobs (void);
void bench_formats (void);
void bench_sizes (void);

/* What a child process measures for the groups `start` and `live`. */
Figure bench_first_frame (void);
Figure bench_sweep (void);
