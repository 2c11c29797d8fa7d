/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/ocl-prelude.h>

#include "shim.h"

/* Calls the function that the shim stands in front of. */
#define REAL(function, ...) \
  __extension__ ({ \
    G_GNUC_UNUSED g_autoptr (GRecMutexLocker) turn = shim_take_turn (); \
    ((typeof (&(function))) shim_find_real (#function)) (__VA_ARGS__); \
  })

typedef struct {
  gboolean poses_discrete, poses_unified, poses_cpu;
  gboolean has_no_platform, has_empty_platform, has_second_device;
  gboolean is_serial;
  guint64 max_group, local_memory, max_allocation, vector_width;
} ShimDisguise;

gpointer shim_find_real (const gchar *function);
/* NULL unless calls are serial. */
GRecMutexLocker *shim_take_turn (void);
ShimDisguise shim_get_disguise (void);

void shim_wait_while_stalled (const gchar *options);
void shim_record_launch (cl_kernel kernel);

/* Counts a call, and says whether it is the one to fail. */
gboolean shim_call_fails (const gchar *function);
gboolean shim_command_fails_late (const gchar *function);

/* Both return `object`, which may be NULL. */
gpointer shim_hold (gpointer object);
gpointer shim_drop (gpointer object);
void shim_mark_broken (gpointer object);
gboolean shim_is_broken (gpointer object);

cl_device_id shim_real_device (cl_device_id device);
/* Sets `status`, if any, and returns NULL. */
gpointer shim_refuse (cl_int *status, cl_int reason);
