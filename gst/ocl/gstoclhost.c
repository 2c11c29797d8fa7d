/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps the host process as it was. Runtimes set environment variables when
 * they start, and their compilers replace signal handlers. */

#define _GNU_SOURCE

#include "gstocl-private.h"

#include <dlfcn.h>
#include <signal.h>
#include <string.h>

static constexpr gint STANDARD_SIGNALS = 32;

struct _GstOclHostState {
  sigset_t mask;
  GStrv environment;
};

/* The host's handlers as last seen. Builds overlap, so one that starts while
 * a compiler's handler is in place must not take that for the host's. */
static struct sigaction host_actions[STANDARD_SIGNALS];
static guint calls_in_runtime;
static GMutex lock;

static gboolean
belongs_to_runtime (const struct sigaction *action)
{
  Dl_info info;

  return dladdr ((void *) action->sa_handler, &info) && info.dli_fname &&
      g_regex_match_simple ("/lib[^/]*(llvm|clang|pocl|intelocl|opencl)[^/]*$",
          info.dli_fname, G_REGEX_CASELESS, 0);
}

static void
keep_host_handlers (gboolean undo_runtime)
{
  for (gint number = 1; number < STANDARD_SIGNALS; number++) {
    struct sigaction action;

    if (sigaction (number, NULL, &action) != 0)
      continue;
    /* What was there before is the host's, which may use OpenCL itself. */
    if (calls_in_runtime == 0 || !belongs_to_runtime (&action))
      host_actions[number] = action;
    else if (undo_runtime)
      sigaction (number, &host_actions[number], NULL);
  }
}

/* Other variables may be the work of the host's own threads. */
static void
undo_runtime_variables (GStrv before)
{
  g_auto (GStrv) names = g_listenv ();

  for (GStrv name = names; *name; name++) {
    const gchar *value = g_environ_getenv (before, *name);

    if (!g_strcmp0 (value, g_getenv (*name)) ||
        !g_regex_match_simple (
            "^_*(HWLOC|POCL|OCL|CL|CUDA|ZES?|KMP|TBB)_", *name, 0, 0))
      continue;
    if (value)
      g_setenv (*name, value, TRUE);
    else
      g_unsetenv (*name);
  }
}

GstOclHostState *
gst_ocl_host_state_save (void)
{
  GstOclHostState *state = g_new (GstOclHostState, 1);
  sigset_t from_terminal;

  /* The runtime's threads and linker inherit this mask, so Ctrl-C reaches the
   * host rather than killing a build half way. */
  sigemptyset (&from_terminal);
  sigaddset (&from_terminal, SIGINT);
  sigaddset (&from_terminal, SIGTERM);
  sigaddset (&from_terminal, SIGHUP);
  pthread_sigmask (SIG_BLOCK, &from_terminal, &state->mask);

  g_mutex_lock (&lock);
  keep_host_handlers (FALSE);
  calls_in_runtime++;
  state->environment = g_get_environ ();
  g_mutex_unlock (&lock);
  return state;
}

void
gst_ocl_host_state_restore (GstOclHostState *state)
{
  g_mutex_lock (&lock);
  keep_host_handlers (TRUE);
  calls_in_runtime--;
  undo_runtime_variables (state->environment);
  g_mutex_unlock (&lock);

  pthread_sigmask (SIG_SETMASK, &state->mask, NULL);
  g_strfreev (state->environment);
  g_free (state);
}
