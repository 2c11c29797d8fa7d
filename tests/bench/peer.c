/* SPDX-License-Identifier: LGPL-2.1-or-later */

#define _POSIX_C_SOURCE 200809L

#include "peer.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RENDERER_PREFIX "GL_RENDERER: "

struct _Peer {
  GStrv argv, environment;
  gchar *description;
  /* It never gave its name or it hung, so it is not tried again. */
  gboolean is_absent;
  GPid pid;
  gint requests, replies;
};

Peer *
bench_peer_new (const gchar *const *argv, const gchar *const *variables)
{
  Peer *peer = g_new0 (Peer, 1);

  peer->argv = g_strdupv ((GStrv) argv);
  peer->environment = g_get_environ ();
  for (; variables && *variables; variables++) {
    g_auto (GStrv) pair = g_strsplit (*variables, "=", 2);

    peer->environment =
        g_environ_setenv (peer->environment, pair[0], pair[1], TRUE);
  }
  return peer;
}

static gchar *
own_path (void)
{
  gchar *path = g_file_read_link ("/proc/self/exe", NULL);

  return path ? path : g_strdup (g_get_prgname ());
}

gchar *
bench_find_beside (const gchar *name)
{
  g_autofree gchar *self = own_path ();
  g_autofree gchar *folder = g_path_get_dirname (self);
  g_autofree gchar *path = g_build_filename (folder, name, NULL);

  return g_strdup (g_file_test (path, G_FILE_TEST_EXISTS) ? path : name);
}

Peer *
bench_peer_new_self (const gchar *device, const gchar *const *variables)
{
  g_autofree gchar *self = own_path ();
  g_autofree gchar *options =
      g_strdup_printf ("--serve --seconds=%g --live-seconds=%g --patience=%d",
          bench_options.seconds, bench_options.live_seconds,
          bench_options.patience);
  g_auto (GStrv) words = g_strsplit (options, " ", -1);

  return bench_peer_new ((const gchar *[]){ self, words[0], words[1], words[2],
                             words[3], "--device", device, NULL },
      variables);
}

Peer *
bench_peer_new_pinned (void)
{
  return bench_peer_new_self (bench_is_on_gpu () ? "cpu" : bench_options.device,
      (const gchar *[]){ "POCL_AFFINITY=1", NULL });
}

/* NULL if the peer ended, or kept silent for too long. */
static gchar *
read_line (Peer *peer)
{
  g_autoptr (GString) line = g_string_new (NULL);
  GPollFD ready = { peer->replies, G_IO_IN, 0 };
  gchar letter;

  while (g_poll (&ready, 1, bench_options.patience * 1000) > 0 &&
      read (peer->replies, &letter, 1) == 1) {
    if (letter == '\n')
      return g_strdup (line->str);
    g_string_append_c (line, letter);
  }
  return NULL;
}

static void
stop (Peer *peer, gboolean at_once)
{
  if (!peer->pid)
    return;
  close (peer->requests);
  /* Runtimes write their caches as they exit. */
  if (!at_once)
    g_free (read_line (peer));
  kill (peer->pid, SIGKILL);
  waitpid (peer->pid, NULL, 0);
  close (peer->replies);
  peer->pid = 0;
}

static gboolean
start (Peer *peer)
{
  g_autoptr (GError) error = NULL;

  if (peer->pid || peer->is_absent)
    return !peer->is_absent;

  g_clear_pointer (&peer->description, g_free);
  /* With these flags GLib need not fork a process that has a GPU open. */
  if (g_spawn_async_with_pipes (NULL, peer->argv, peer->environment,
          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
              G_SPAWN_LEAVE_DESCRIPTORS_OPEN | G_SPAWN_CLOEXEC_PIPES,
          NULL, NULL, &peer->pid, &peer->requests, &peer->replies, NULL,
          &error))
    peer->description = read_line (peer);
  if (peer->description)
    return TRUE;

  stop (peer, TRUE);
  peer->is_absent = TRUE;
  peer->description = g_strdup_printf (
      "%s %s", peer->argv[0], error ? "was not found" : "did not start");
  return FALSE;
}

void
bench_peer_free (Peer *peer)
{
  stop (peer, FALSE);
  g_strfreev (peer->argv);
  g_strfreev (peer->environment);
  g_free (peer->description);
  g_free (peer);
}

const gchar *
bench_peer_describe (Peer *peer)
{
  start (peer);
  return peer->description;
}

Figure
bench_peer_ask (Peer *peer, const gchar *request)
{
  g_autofree gchar *reply = NULL;
  gchar *note;
  gdouble value, asked = bench_now ();

  if (!start (peer))
    return bench_failure ("%s", peer->description);
  if (dprintf (peer->requests, "%s\n", request) > 0)
    reply = read_line (peer);
  if (reply) {
    value = g_ascii_strtod (reply, &note);
    if (note != reply)
      return bench_figure (value, "%s", g_strchug (note));
  }
  stop (peer, TRUE);
  if (bench_now () - asked < bench_options.patience)
    return bench_failure ("%s", reply ? reply : "It crashed");

  peer->is_absent = TRUE;
  g_free (peer->description);
  peer->description =
      g_strdup_printf ("No answer after %d s", bench_options.patience);
  return bench_failure ("%s", peer->description);
}

Figure
bench_peer_time (Peer *peer, const Run *run)
{
  g_autofree gchar *request =
      g_strdup_printf ("%s %d %d %d %s", run->picture.format,
          run->picture.width, run->picture.height, run->feed, run->chain);

  return bench_peer_ask (peer, request);
}

static Figure
answer (const gchar *request)
{
  g_auto (GStrv) words = g_strsplit (request, " ", 5);
  Run run = {};

  if (g_str_equal (request, "first-frame"))
    return bench_first_frame ();
  if (g_str_equal (request, "sweep"))
    return bench_sweep ();
  if (g_strv_length (words) != 5)
    return bench_failure ("Not a request: %s", request);

  run.picture.format = words[0];
  run.picture.width = (gint) g_ascii_strtoll (words[1], NULL, 10);
  run.picture.height = (gint) g_ascii_strtoll (words[2], NULL, 10);
  run.feed = (Feed) g_ascii_strtoll (words[3], NULL, 10);
  run.chain = words[4];
  run.context = g_str_has_prefix (run.chain, "ocl") ? bench_context () : NULL;
  return bench_stream_time (&run);
}

/* OpenGL falls back to software without a word, except in its log. */
static void
note_renderer (GstDebugCategory *category, GstDebugLevel level,
    const gchar *file, const gchar *function, gint line, GObject *object,
    GstDebugMessage *message, gpointer renderer)
{
  const gchar *text = gst_debug_message_get (message);

  if (text && g_str_has_prefix (text, RENDERER_PREFIX))
    *(Figure *) renderer =
        bench_figure (0, "%s", text + strlen (RENDERER_PREFIX));
}

void
bench_serve (void)
{
  static Figure renderer;
  g_autofree gchar *version = gst_version_string ();
  gchar *line = NULL;
  size_t capacity = 0;

  if (!g_getenv ("GST_DEBUG"))
    gst_debug_remove_log_function (gst_debug_log_default);
  gst_debug_add_log_function (note_renderer, &renderer, NULL);
  gst_debug_set_threshold_for_name ("glcontext", GST_LEVEL_INFO);

  dprintf (STDOUT_FILENO, "%s\n", version);
  while (getline (&line, &capacity, stdin) > 0) {
    Figure figure = answer (g_strchomp (line));

    dprintf (STDOUT_FILENO, "%.17g %s\n", figure.value,
        *figure.note ? figure.note : renderer.note);
  }
  free (line);
}
