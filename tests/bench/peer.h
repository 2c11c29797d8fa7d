/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Programs that measure beside us.
 *
 * Each prints a line that names it. Then it answers each line that it reads
 * with one of its own: a number, or "nan" if it failed, and a note. */

#pragma once

#include "stream.h"

typedef struct _Peer Peer;

/* `argv` and the NAME=value `variables` end with NULL. It starts when asked. */
Peer *bench_peer_new (const gchar *const *argv, const gchar *const *variables);
/* This program as a peer, so that a crash or an environment stays apart. */
Peer *bench_peer_new_self (const gchar *device, const gchar *const *variables);
/* The same on the CPU device, with PoCL's workers pinned to their cores. */
Peer *bench_peer_new_pinned (void);
void bench_peer_free (Peer *peer);

/* The peer's first line, or why there was none. */
const gchar *bench_peer_describe (Peer *peer);
Figure bench_peer_ask (Peer *peer, const gchar *request);
/* bench_stream_time() in a peer made by bench_peer_new_self(). */
Figure bench_peer_time (Peer *peer, const Run *run);
/* The other end of bench_peer_new_self(). */
void bench_serve (void);

/* A file beside this program, else `name` itself. */
gchar *bench_find_beside (const gchar *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Peer, bench_peer_free)
