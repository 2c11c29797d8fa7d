/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every limit is refused by name, before any memory is spent on it. */

#include "pipe.h"

#include <sys/resource.h>
#include <unistd.h>

static constexpr gint HEADROOM = 192 << 20;

static struct rlimit old_cap;

static void
cap_memory (void)
{
  g_autofree gchar *pages = NULL;
  struct rlimit cap;

  test_context_get ();
  g_assert_true (g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL));
  getrlimit (RLIMIT_AS, &old_cap);
  cap = old_cap;
  cap.rlim_cur = MIN (cap.rlim_cur,
      g_ascii_strtoull (pages, NULL, 10) * sysconf (_SC_PAGESIZE) + HEADROOM);
  g_assert_cmpint (setrlimit (RLIMIT_AS, &cap), ==, 0);
}

static void
lift_cap (void)
{
  setrlimit (RLIMIT_AS, &old_cap);
}

static void
assert_refused (TestRig *rig, const gchar *name, const gchar *limit)
{
  g_autofree gchar *error = test_rig_pop_message (rig, GST_MESSAGE_ERROR);

  fail_unless (error && strstr (error, name) && strstr (error, limit),
      "%s gave \"%s\", not %s and %s", rig->line, error ? error : "no error",
      name, limit);
  fail_unless_equals_int (gst_harness_buffers_received (rig->harness), 0);
  fail_unless_equals_int (test_context_count ("allocations"), 0);
  fail_unless_equals_int (test_context_count ("builds"), 0);
}

/* A value is `text` so many times over. */
static const struct {
  const gchar *element, *property, *text;
  guint repeats;
  const gchar *limit;
} excesses[] = {
  { "oclconvolve", "kernel", "box(128)", 1, "127" },
  { "oclconvolve", "kernel", "box(2000000000)", 1, "127" },
  { "oclconvolve", "kernel", "disc(1e9)", 1, "127" },
  { "oclconvolve", "kernel", "motion(1e9,30)", 1, "127" },
  { "oclconvolve", "kernel", "1 1;", 128, "127" },
  { "oclconvolve", "kernel", "1|", 33, "32" },
  { "oclconvolve", "kernel", "1 ", 3 << 20, "4 MiB" },
  { "oclconvolve", "kernel-file", "/dev/zero", 1, "" },
  { "oclconvolve", "lookahead", "32", 1, "31" },
  { "oclsepconv", "kernel-x", "1 ", 2050, "2049" },
  { "oclsepconv", "kernel-y", "box(2000000000)", 1, "2049" },
  { "oclsepconv", "kernel-t", "box(33)", 1, "32" },
  { "oclsepconv", "sigma", "256.5", 1, "256" },
  { "oclsepconv", "sigma-x", "1e300", 1, "256" },
  { "oclsepconv", "regions", "0 0 1 1;", 1 << 20, "4 MiB" },
  { "oclwarp", "matrix", "1 ", 3 << 20, "4 MiB" },
};

GST_START_TEST (test_value_past_its_limit)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", excesses[__i__].element);
  g_autoptr (TestPicture) in = test_frame_new (0);
  g_autoptr (GString) value = g_string_new (NULL);

  for (guint i = 0; i < excesses[__i__].repeats; i++)
    g_string_append (value, excesses[__i__].text);
  test_rig_set (rig, excesses[__i__].property, value->str);
  fail_if (test_rig_push (rig, in) == GST_FLOW_OK);
  assert_refused (rig, excesses[__i__].property, excesses[__i__].limit);
}
GST_END_TEST;

static const struct {
  const gchar *line;
  gint width, height;
} oversizes[] = {
  { "oclconvolve", 16385, 16384 },
  { "oclsepconv", 16384, 16385 },
  { "oclwarp", G_MAXINT, G_MAXINT },
  { "oclwarp ! capsfilter caps=video/x-raw,width=100000", 64, 48 },
  { "oclwarp fit=expand zoom=100000", 64, 48 },
  { "oclconvolve kernel=box(3) extent=full", 16384, 16384 },
};

GST_START_TEST (test_frame_past_its_limit)
{
  g_autoptr (TestRig) rig = test_rig_new ("%s", oversizes[__i__].line);

  gst_harness_set_src_caps (rig->harness,
      gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "RGBA",
          "width", G_TYPE_INT, oversizes[__i__].width, "height", G_TYPE_INT,
          oversizes[__i__].height, "framerate", GST_TYPE_FRACTION, 25, 1,
          NULL));
  fail_if (gst_harness_push (rig->harness, gst_buffer_new ()) == GST_FLOW_OK);
  assert_refused (rig, "", "16384");
}
GST_END_TEST;

static Suite *
limits_suite (void)
{
  Suite *suite = suite_create ("limits");
  TCase *tc = test_case_new (suite, "limits");

  tcase_add_unchecked_fixture (tc, cap_memory, lift_cap);
  tcase_add_loop_test (
      tc, test_value_past_its_limit, 0, G_N_ELEMENTS (excesses));
  tcase_add_loop_test (
      tc, test_frame_past_its_limit, 0, G_N_ELEMENTS (oversizes));
  test_case_add_leak_check (tc);
  return suite;
}

GST_CHECK_MAIN (limits)
