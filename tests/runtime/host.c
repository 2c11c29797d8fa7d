/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The process round the plugin. Each case needs a fresh one, so the program
 * runs itself again with the case's number. */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "pipe.h"

#include <locale.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static constexpr gint STANDARD_SIGNALS = 32;
#define LINE TEST_IN " ! " TEST_CONVOLVE "name=a ! " TEST_OUT

static gint interruptions;

static void
count_interruption (int number)
{
  g_atomic_int_inc (&interruptions);
}

static void
handle (int number)
{
  sigaction (
      number, &(struct sigaction){ .sa_handler = count_interruption }, NULL);
}

static TestPipe *
start_one_frame (void)
{
  TestPipe *pipe = test_pipe_new_alone (LINE);

  test_pipe_play (pipe);
  test_pipe_push_frames (pipe, 0, 1);
  return pipe;
}

static void
run_one_frame (void)
{
  g_autoptr (TestPipe) pipe = start_one_frame ();
  g_autoptr (TestPicture) out = test_pipe_pull (pipe);

  g_assert_true (test_is_frame (out, 0, 1));
}

static gchar *
describe_process (void)
{
  g_auto (GStrv) environment = g_get_environ ();
  g_autofree gchar *variables = g_strjoinv ("\n", environment);
  GString *text = g_string_new (setlocale (LC_ALL, NULL));
  sigset_t mask;

  pthread_sigmask (SIG_BLOCK, NULL, &mask);
  for (gint number = 1; number < STANDARD_SIGNALS; number++) {
    struct sigaction action = {};

    sigaction (number, NULL, &action);
    g_string_append_printf (text, "\n%d: %p %d", number,
        (gpointer) action.sa_handler, sigismember (&mask, number));
  }
  g_string_append_printf (text, "\n%s", variables);
  return g_string_free (text, FALSE);
}

static void
keeps_handlers_locale_and_environment (guint unused)
{
  g_autofree gchar *before = NULL, *during = NULL, *after = NULL;
  g_autoptr (TestPipe) pipe = NULL;
  g_autoptr (TestPicture) out = NULL;

  handle (SIGINT);
  handle (SIGUSR1);
  g_assert_nonnull (setlocale (LC_ALL, "C.UTF-8"));
  before = describe_process ();
  pipe = start_one_frame ();
  out = test_pipe_pull (pipe);
  g_assert_true (test_is_frame (out, 0, 1));
  during = describe_process ();
  test_pipe_reset (pipe);
  after = describe_process ();
  g_assert_cmpstr (during, ==, before);
  g_assert_cmpstr (after, ==, before);
}

/* Its own kernels may rely on a handler that the runtime installed for it. */
static void
keeps_what_the_hosts_own_opencl_set_up (guint unused)
{
  g_autofree gchar *before = NULL, *after = NULL;
  g_autoptr (GPtrArray) devices = NULL;
  cl_platform_id platforms[8];
  cl_uint count, found;

  g_assert_cmpint (
      clGetPlatformIDs (G_N_ELEMENTS (platforms), platforms, &count), ==, 0);
  for (guint i = 0; i < MIN (count, G_N_ELEMENTS (platforms)); i++)
    clGetDeviceIDs (platforms[i], CL_DEVICE_TYPE_ALL, 0, NULL, &found);
  before = describe_process ();
  devices = gst_ocl_list_devices (NULL);
  after = describe_process ();
  g_assert_nonnull (devices);
  g_assert_cmpstr (after, ==, before);
}

static void
loads_without_opencl (guint unused)
{
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (
      "ocltestsrc ! oclconvolve kernel=sobel ! oclsepconv sigma=2 ! "
      "oclwarp name=a angle=3 ! fakesink");

  g_assert_cmpuint (
      test_element_count (test_pipe_get (pipe, "a"), "builds"), ==, 0);
  g_assert_cmpuint (shim_count_calls ("any"), ==, 0);
}

static void
takes_the_device_from_the_environment (guint unused)
{
  g_autoptr (TestPipe) pipe = NULL;
  g_autofree gchar *name = NULL;
  g_autoptr (GPtrArray) devices = NULL;

  shim_configure ("devices=2");
  g_setenv ("GST_OCL_DEVICE", "0", TRUE);
  pipe = test_pipe_new_alone (LINE);
  gst_element_set_state (pipe->pipeline, GST_STATE_READY);
  g_object_get (test_pipe_get (pipe, "a"), "device-name", &name, NULL);
  devices = gst_ocl_list_devices (NULL);
  g_assert_cmpstr (name, ==, ((GstOclDevice *) devices->pdata[0])->name);
}

static void
forks_before_the_start (guint unused)
{
  gint status;
  pid_t child;

  loads_without_opencl (0);
  child = fork ();
  run_one_frame ();
  if (child > 0) {
    g_assert_cmpint (waitpid (child, &status, 0), ==, child);
    g_assert_cmpint (status, ==, 0);
  }
}

/* A terminal signals the whole group, and so any linker that is running. */
static void
survives_ctrl_c_in_a_build (guint milliseconds)
{
  g_autoptr (TestPipe) pipe = NULL;

  g_assert_cmpint (setpgid (0, 0), ==, 0);
  handle (SIGINT);
  pipe = start_one_frame ();
  while (shim_count_calls ("clBuildProgram") == 0)
    g_usleep (1000);
  g_usleep (milliseconds * 1000UL);
  kill (0, SIGINT);
  while (!g_atomic_int_get (&interruptions))
    g_usleep (1000);
  gst_element_set_state (pipe->pipeline, GST_STATE_NULL);
  g_assert_cmpint (g_async_queue_length (pipe->errors), ==, 0);
}

static void
exits_holding_a_sample (guint unused)
{
  static GstSample *volatile held;
  g_autoptr (TestPipe) pipe = start_one_frame ();

  held = test_pipe_pull_from (pipe, "out");
  g_assert_nonnull (held);
}

static const struct {
  const gchar *name;
  void (*run) (guint argument);
  guint argument;
  gboolean is_cold;
} cases[] = {
#define CASE(function, argument, is_cold) \
  { #function, function, argument, is_cold }
  CASE (keeps_handlers_locale_and_environment, 0, TRUE),
  CASE (keeps_what_the_hosts_own_opencl_set_up, 0, FALSE),
  CASE (loads_without_opencl, 0, FALSE),
  CASE (takes_the_device_from_the_environment, 0, FALSE),
  CASE (forks_before_the_start, 0, FALSE),
  CASE (survives_ctrl_c_in_a_build, 0, TRUE),
  CASE (survives_ctrl_c_in_a_build, 60, TRUE),
  CASE (survives_ctrl_c_in_a_build, 400, TRUE),
  CASE (exits_holding_a_sample, 0, FALSE),
};

GST_START_TEST (test_process_ends_with_status_0)
{
  g_autofree gchar *number = g_strdup_printf ("%d", __i__);
  g_autofree gchar *program = g_file_read_link ("/proc/self/exe", NULL);
  g_auto (GStrv) environment = g_get_environ ();
  gint status;

  /* The tracer would report what a case leaves on purpose. */
  environment = g_environ_unsetenv (environment, "GST_TRACERS");
  if (cases[__i__].is_cold) {
    environment = g_environ_setenv (environment, "POCL_KERNEL_CACHE", "0", 1);
    environment = g_environ_setenv (environment, "CUDA_CACHE_DISABLE", "1", 1);
  }
  fail_unless (g_spawn_sync (NULL, (gchar *[]){ program, "case", number, NULL },
      environment, G_SPAWN_DEFAULT, NULL, NULL, NULL, NULL, &status, NULL));
  fail_unless (status == 0, "%s (%u) ended with wait status %d",
      cases[__i__].name, cases[__i__].argument, status);
}
GST_END_TEST;

int
main (int argc, char **argv)
{
  Suite *suite;

  if (argc == 3 && g_str_equal (argv[1], "case")) {
    guint64 number =
        g_ascii_strtoull (argv[2], NULL, 10) % G_N_ELEMENTS (cases);

    gst_init (NULL, NULL);
    cases[number].run (cases[number].argument);
    return 0;
  }

  gst_check_init (&argc, &argv);
  suite = suite_create ("host");
  tcase_add_loop_test (test_case_new (suite, "host"),
      test_process_ends_with_status_0, 0, G_N_ELEMENTS (cases));
  return gst_check_run_suite (suite, "host", __FILE__);
}
