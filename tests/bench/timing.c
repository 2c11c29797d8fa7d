/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "bench.h"

/* Long enough to hide the wait at its end, and short enough for any queue. */
static constexpr gint MAX_ROUNDS_PER_LAP = 400;
static constexpr gint LAPS = 5;

gdouble
bench_now (void)
{
  return (gdouble) g_get_monotonic_time () / G_USEC_PER_SEC;
}

static gint
compare_doubles (gconstpointer a, gconstpointer b)
{
  gdouble first = *(const gdouble *) a, second = *(const gdouble *) b;

  return (first > second) - (first < second);
}

gdouble
bench_percentile (GArray *values, gdouble percent)
{
  if (values->len == 0)
    return NAN;
  g_array_sort (values, compare_doubles);
  return g_array_index (
      values, gdouble, (guint) ceil (values->len * percent / 100) - 1);
}

Figure
bench_repeat (BenchWork work, gpointer data)
{
  g_autoptr (GArray) laps = g_array_new (FALSE, FALSE, sizeof (gdouble));
  g_autoptr (GError) error = NULL;
  gdouble end = INFINITY;
  guint count = 1;

  /* The first lap builds kernels, and the second sizes the rest. */
  for (gint lap = 0; laps->len == 0 || bench_now () < end; lap++) {
    gdouble start = bench_now (), round;

    if (!work (data, count, &error))
      return bench_failure ("%s", error->message);
    round = (bench_now () - start) / count;
    count = (guint) CLAMP (
        bench_options.seconds / LAPS / round, 1, MAX_ROUNDS_PER_LAP);
    if (lap == 1)
      end = bench_now () + bench_options.seconds;
    else if (lap > 1)
      g_array_append_val (laps, round);
  }
  return (Figure){ .value = bench_percentile (laps, 50) };
}
