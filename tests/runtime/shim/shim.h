/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A library between the plugin and OpenCL that disguises devices, fails calls
 * and counts objects. Link it before OpenCL, or name it in LD_PRELOAD.
 *
 * It starts with the settings in OCL_SHIM, a list with commas:
 *
 *   pose=discrete|unified   every device is a GPU with or without own memory
 *   pose=cpu                every device is a CPU with vectors of 16 floats
 *   platforms=none          no platform is installed
 *   platforms=empty-first   the first platform has no device
 *   devices=2               a discrete GPU named SHIM_SECOND_DEVICE is added
 *   max-group=N, local-memory=N, max-allocation=N
 *                           smaller limits, which are also enforced
 *   vector-width=N          a CPU has shorter vectors
 *   stall=TEXT              builds with TEXT in their options wait until the
 *                           setting is taken away
 *   fail=WHAT:N             the Nth call of WHAT fails, counting from 1: a
 *                           function's name, or "any"; with "async" the Nth
 *                           command is accepted, but fails on the device and
 *                           takes its queue with it
 *   serial=1                one call at a time, which Oclgrind needs
 *   report=1                prints the calls and live objects at exit
 *
 * If OCL_SHIM_RECORD names a folder, each launch on real buffers adds its
 * kernel's name and options to the file "launches" there, and the kernel's
 * source is kept as NAME.cl.
 */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define SHIM_SECOND_DEVICE "Second card"

/* Puts `settings` on top of OCL_SHIM's, in place of any given before. Change
 * only `fail` and `stall` while a device is open. */
void shim_configure (const gchar *settings);

/* The name of the call that `fail` struck, or NULL. */
const gchar *shim_get_failed_call (void);

/* Calls of a function, or of "any", since the last shim_configure(). */
guint shim_count_calls (const gchar *function);

/* Contexts, queues, buffers, maps, programs, kernels and events held now. */
guint shim_count_objects (void);

G_END_DECLS
