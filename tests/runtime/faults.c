/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Each OpenCL call fails in turn, and devices are absent or small. */

#include "pipe.h"

static constexpr gint FRAMES = 4;
#define PATTERN \
  "ocltestsrc pattern=frame num-buffers=4 ! " \
  "video/x-raw,format=GRAY8,width=64,height=48 ! "

typedef struct {
  const gchar *line;
  /* Of fed frames; 0 for a line that starts with PATTERN. */
  gint moves;
  gint elements;
} Trial;

static const Trial pattern = { PATTERN TEST_OUT, 0, 1 };
static const Trial single = { TEST_IN " ! " TEST_CONVOLVE "! " TEST_OUT, 1, 1 };
static const Trial chain = { TEST_IN " ! " TEST_CONVOLVE "! " TEST_SEPCONV
                                     "kernel-t=\"1 0\" lookahead=1 ! queue "
                                     "! " TEST_WARP "! " TEST_OUT,
  3, 3 };

static gboolean
can_map (GstBuffer *buffer)
{
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    return FALSE;
  gst_buffer_unmap (buffer, &map);
  return TRUE;
}

/* Returns how many frames could be read, all of which must be right. */
static guint
run (TestPipe *pipe, const Trial *trial)
{
  guint good = 0;

  if (!test_pipe_play (pipe))
    return 0;
  if (trial->moves) {
    test_pipe_push_frames (pipe, 0, FRAMES);
    test_pipe_end (pipe);
  }
  for (guint number = 0; number < FRAMES; number++) {
    g_autoptr (GstSample) sample = test_pipe_pull_from (pipe, "out");
    g_autoptr (TestPicture) out = NULL;

    if (!sample)
      break;
    /* A second try must not be shown what the first was spared. */
    for (gint tries = 0; tries < 2 && !out; tries++)
      if (can_map (gst_sample_get_buffer (sample)))
        out = test_sample_unpack (sample);
    if (!out)
      continue;
    fail_unless (trial->moves ? test_is_frame (out, number, trial->moves)
                              : test_flat_code (out) == (gint) number,
        "frame %u is wrong after %s failed", number, shim_get_failed_call ());
    good++;
  }
  test_pipe_wait (pipe);
  return good;
}

static void
check_outcome (TestPipe *pipe, const Trial *trial, const gchar *fault)
{
  guint good = run (pipe, trial);
  g_autoptr (GError) error = NULL;
  gint errors;

  gst_element_set_state (pipe->pipeline, GST_STATE_NULL);
  errors = g_async_queue_length (pipe->errors);
  fail_unless (good == FRAMES || errors > 0, "%s (%s) lost frames in silence",
      fault, shim_get_failed_call ());
  fail_unless (errors <= trial->elements, "%s (%s) gave %d errors", fault,
      shim_get_failed_call (), errors);
  error = g_async_queue_try_pop (pipe->errors);
  fail_unless (!error ||
          (error->domain == GST_RESOURCE_ERROR &&
              strstr (error->message, "OpenCL")),
      "%s gave \"%s\"", fault, error ? error->message : "");
}

/* Fails the first call of `what`, then the second, until a run has fewer. */
static void
sweep (const Trial *trial, const gchar *what, gboolean keeps_context)
{
  gboolean has_struck = TRUE;
  guint number = 0;

  while (has_struck) {
    g_autofree gchar *fault = g_strdup_printf ("fail=%s:%u", what, ++number);
    g_autoptr (TestPipe) pipe = keeps_context
        ? test_pipe_new ("%s", trial->line)
        : test_pipe_new_alone (trial->line);

    shim_configure (fault);
    check_outcome (pipe, trial, fault);
    has_struck = shim_get_failed_call () != NULL;

    shim_configure ("");
    test_pipe_reset (pipe);
    fail_unless (run (pipe, trial) == FRAMES, "no restart after %s", fault);
    test_pipe_finish (pipe);
    g_clear_pointer (&pipe, test_pipe_free);
    fail_unless (keeps_context || shim_count_objects () == 0,
        "%u objects are left after %s", shim_count_objects (), fault);
  }
  fail_unless (number > FRAMES);
}

static void
start_afresh (void)
{
  test_context_release ();
  shim_configure ("");
}

GST_START_TEST (test_any_call_fails_from_the_start)
{
  sweep (&pattern, "any", FALSE);
}
GST_END_TEST;

GST_START_TEST (test_any_call_fails_in_a_chain)
{
  g_autoptr (TestPipe) builder = test_pipe_new ("%s", chain.line);

  fail_unless_equals_int (run (builder, &chain), FRAMES);
  test_pipe_reset (builder);
  sweep (&chain, "any", TRUE);
}
GST_END_TEST;

GST_START_TEST (test_any_command_fails_on_the_device)
{
  sweep (&single, "async", FALSE);
}
GST_END_TEST;

GST_START_TEST (test_failed_build_is_tried_again)
{
  g_autoptr (TestPipe) pipe = test_pipe_new ("%s", pattern.line);

  shim_configure ("fail=clBuildProgram:1");
  fail_unless_equals_int (run (pipe, &pattern), 0);
  test_pipe_expect_error (pipe, "Could not build a kernel");
  test_pipe_reset (pipe);
  fail_unless_equals_int (run (pipe, &pattern), FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_restart_while_a_sample_holds_the_dead_device)
{
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (single.line);
  g_autoptr (GstSample) held = NULL;
  g_autoptr (TestPicture) out = NULL;

  test_pipe_play (pipe);
  test_pipe_push_frames (pipe, 0, 1);
  held = test_pipe_pull_from (pipe, "out");
  fail_unless (can_map (gst_sample_get_buffer (held)));

  shim_configure ("fail=async:1");
  test_pipe_push_frames (pipe, 1, 2 * FRAMES);
  test_pipe_end (pipe);
  test_pipe_expect_error (pipe, "OpenCL error");
  test_pipe_reset (pipe);
  fail_unless_equals_int (run (pipe, &single), FRAMES);
  out = test_sample_unpack (held);
  fail_unless (test_is_frame (out, 0, 1));
}
GST_END_TEST;

GST_START_TEST (test_no_runtime_says_what_to_install)
{
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (chain.line);

  shim_configure ("platforms=none");
  fail_if (test_pipe_play (pipe));
  test_pipe_expect_error (pipe, "pocl-opencl-icd");
}
GST_END_TEST;

GST_START_TEST (test_empty_first_platform_is_passed_over)
{
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (pattern.line);

  shim_configure ("platforms=empty-first");
  fail_unless_equals_int (run (pipe, &pattern), FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_frame_past_the_largest_allocation)
{
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (single.line);

  shim_configure ("max-allocation=2048");
  fail_unless_equals_int (run (pipe, &single), 0);
  test_pipe_expect_error (pipe, "past the largest allocation");
}
GST_END_TEST;

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tc = test_case_new (suite, "faults");

  tcase_add_checked_fixture (tc, start_afresh, NULL);
  tcase_add_test (tc, test_no_runtime_says_what_to_install);
  tcase_add_test (tc, test_empty_first_platform_is_passed_over);
  tcase_add_test (tc, test_frame_past_the_largest_allocation);
  tcase_add_test (tc, test_failed_build_is_tried_again);
  tcase_add_test (tc, test_restart_while_a_sample_holds_the_dead_device);
  tcase_add_test (tc, test_any_call_fails_from_the_start);
  tcase_add_test (tc, test_any_call_fails_in_a_chain);
  tcase_add_test (tc, test_any_command_fails_on_the_device);
  test_case_add_leak_check (tc);
  return suite;
}

GST_CHECK_MAIN (faults)
