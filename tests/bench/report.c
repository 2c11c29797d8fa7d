/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Prints Markdown tables, a row as soon as it is known. */

#include "bench.h"

#include <stdio.h>
#include <unistd.h>

/* A row has up to four runs, each of which gives up by itself. */
static constexpr gint PATIENCES_PER_ROW = 4;

static struct {
  gchar *title, *row;
  gdouble log_sum;
  guint ratios, compared;
} table;

static guint met, missed, failed, peers_absent;

Figure
bench_figure (gdouble value, const gchar *format, ...)
{
  Figure figure = { .value = value };
  va_list args;

  va_start (args, format);
  g_vsnprintf (figure.note, sizeof figure.note, format, args);
  va_end (args);
  g_strdelimit (figure.note, "|\n", ' ');
  return figure;
}

void
bench_table (const gchar *title)
{
  g_free (table.title);
  table.title = g_strdup (title);
  table.log_sum = 0;
  table.ratios = table.compared = 0;
}

gboolean
bench_row (const gchar *format, ...)
{
  va_list args;

  g_free (table.row);
  va_start (args, format);
  table.row = g_strdup_vprintf (format, args);
  va_end (args);

  /* The last resort, for a driver that never returns. */
  alarm (PATIENCES_PER_ROW * bench_options.patience +
      (guint) bench_options.live_seconds);
  return !bench_options.rows ||
      g_pattern_match_simple (bench_options.rows, table.row);
}

static void
print_cell (gdouble value, const gchar *unit)
{
  if (isnan (value))
    printf (" |");
  else
    printf (value < 1000 ? " %.3g%s |" : " %.0f%s |", value, unit);
}

static void
print_time (gdouble seconds, const gchar *per)
{
  static const gchar *const prefixes[] = { "", "m", "µ", "n", "p" };
  g_autofree gchar *unit = NULL;
  gsize i = 0;

  for (; seconds < 1 && i + 1 < G_N_ELEMENTS (prefixes); i++)
    seconds *= 1000;
  unit = g_strconcat (" ", prefixes[i], "s", per ? "/" : NULL, per, NULL);
  print_cell (seconds, unit);
}

static void
begin_row (const gchar *name)
{
  if (table.title)
    printf ("\n## %s\n\n| Row | Ours | Peer | Peer's | Ratio | Target | Met | "
            "Notes |\n|---|--:|---|--:|--:|---|---|---|\n",
        table.title);
  g_clear_pointer (&table.title, g_free);
  printf ("| %s |", name);
}

static void
print_verdict (gdouble value, gboolean holds)
{
  if (isnan (value)) {
    printf (" |");
    return;
  }
  printf (holds ? " yes |" : " **no** |");
  met += holds;
  missed += !holds;
}

static void
print_ratio (gdouble speedup, Target target)
{
  if (target.slower > 0) {
    print_cell (1 / speedup, "x the time");
    printf (" ≤ %gx |", target.slower);
    print_verdict (speedup, 1 / speedup <= target.slower);
    return;
  }
  print_cell (speedup, "x as fast");
  if (target.faster > 0) {
    printf (" ≥ %gx |", target.faster);
    print_verdict (speedup, speedup >= target.faster);
  } else {
    printf (" | |");
  }
}

static void
end_row (const Figure *ours, const gchar *peer_note)
{
  failed += isnan (ours->value) != 0;
  printf (" %s%s%s%s |\n", isnan (ours->value) ? "**FAILED:** " : "",
      ours->note, *ours->note && *peer_note ? "; " : "", peer_note);
  fflush (stdout);
}

void
bench_compare_per (const gchar *unit, gdouble count, Figure ours,
    const gchar *peer_name, Figure peer, gdouble peer_count, Target target)
{
  gdouble speedup = (peer.value / peer_count) / (ours.value / count);
  gboolean is_absent = peer_name && isnan (peer.value);
  g_autofree gchar *note =
      g_strconcat (is_absent ? "no peer: " : "", peer.note, NULL);

  begin_row (table.row);
  print_time (ours.value / count, unit);
  printf (" %s |", peer_name ? peer_name : "");
  print_time (peer.value / peer_count, unit);
  print_ratio (speedup, target);
  end_row (&ours, note);

  peers_absent += is_absent;
  table.compared++;
  if (!isnan (speedup)) {
    table.log_sum += log (speedup);
    table.ratios++;
  }
}

void
bench_compare (Figure ours, const gchar *peer_name, Figure peer, Target target)
{
  bench_compare_per (NULL, 1, ours, peer_name, peer, 1, target);
}

void
bench_limit (Figure ours, const gchar *unit, gdouble limit)
{
  begin_row (table.row);
  print_cell (ours.value, unit);
  printf (" | | |");
  if (isnan (limit)) {
    printf (" | |");
  } else {
    printf (" ≤ %.3g%s |", limit, unit);
    print_verdict (ours.value, ours.value <= limit);
  }
  end_row (&ours, "");
}

void
bench_mean (Target target)
{
  gboolean is_whole = !bench_options.rows && table.ratios == table.compared;

  if (table.ratios < 2)
    return;
  begin_row ("**Geometric mean**");
  printf (" | | |");
  print_ratio (
      exp (table.log_sum / table.ratios), is_whole ? target : NO_TARGET);
  printf (" of %u rows |\n", table.ratios);
  fflush (stdout);
}

gboolean
bench_summarize (void)
{
  printf ("\n%u targets met, %u missed; %u rows failed; %u rows lack their "
          "peer.\n",
      met, missed, failed, peers_absent);
  fflush (stdout);
  return failed == 0;
}
