/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The shim's settings and books. */

#define _GNU_SOURCE

#include "shim-private.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static constexpr gint GPU_MAX_GROUP = 1024;
static constexpr gint GPU_LOCAL_MEMORY = 48 << 10;

typedef struct {
  guint references;
  gboolean is_broken;
} Object;

static GMutex lock;
static GHashTable *calls, *objects;
static ShimDisguise disguise;
static gboolean reports;
static gchar stalled[64];
static GCond reconfigured;

static struct {
  gchar what[64];
  guint64 number;
  const gchar *struck;
} fault;

gpointer
shim_find_real (const gchar *function)
{
  gpointer real = dlsym (RTLD_NEXT, function);

  if (!real)
    g_error ("No library after the shim has %s", function);
  return real;
}

GRecMutexLocker *
shim_take_turn (void)
{
  static GRecMutex turn;

  return shim_get_disguise ().is_serial ? g_rec_mutex_locker_new (&turn) : NULL;
}

static void
apply_setting (const gchar *setting)
{
  const gchar *last = MAX (strrchr (setting, '='), strrchr (setting, ':'));
  guint64 number = last ? g_ascii_strtoull (last + 1, NULL, 10) : 0;

  if (g_str_equal (setting, "pose=discrete") ||
      g_str_equal (setting, "pose=unified")) {
    disguise.poses_unified = g_str_has_suffix (setting, "unified");
    disguise.poses_discrete = !disguise.poses_unified;
    disguise.max_group = MIN (disguise.max_group, GPU_MAX_GROUP);
    disguise.local_memory = MIN (disguise.local_memory, GPU_LOCAL_MEMORY);
  } else if (g_str_equal (setting, "pose=cpu")) {
    disguise.poses_cpu = TRUE;
  } else if (g_str_equal (setting, "platforms=none")) {
    disguise.has_no_platform = TRUE;
  } else if (g_str_equal (setting, "platforms=empty-first")) {
    disguise.has_empty_platform = TRUE;
  } else if (g_str_equal (setting, "devices=2")) {
    disguise.has_second_device = TRUE;
  } else if (g_str_has_prefix (setting, "max-group=")) {
    disguise.max_group = number;
  } else if (g_str_has_prefix (setting, "local-memory=")) {
    disguise.local_memory = number;
  } else if (g_str_has_prefix (setting, "max-allocation=")) {
    disguise.max_allocation = number;
  } else if (g_str_has_prefix (setting, "vector-width=")) {
    disguise.vector_width = number;
  } else if (g_str_has_prefix (setting, "stall=")) {
    g_strlcpy (stalled, setting + strlen ("stall="), sizeof stalled);
  } else if (g_str_has_prefix (setting, "serial=")) {
    disguise.is_serial = number != 0;
  } else if (g_str_has_prefix (setting, "report=")) {
    reports = number != 0;
  } else if (sscanf (setting, "fail=%63[^:]:", fault.what) == 1) {
    fault.number = number;
  } else if (*setting) {
    g_error ("The shim has no setting \"%s\"", setting);
  }
}

void
shim_configure (const gchar *settings)
{
  const gchar *base = g_getenv ("OCL_SHIM");
  g_autofree gchar *all = g_strconcat (base ? base : "", ",", settings, NULL);
  g_auto (GStrv) list = g_strsplit (all, ",", -1);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  disguise = (ShimDisguise){ .max_group = G_MAXUINT64,
    .local_memory = G_MAXUINT64,
    .max_allocation = G_MAXUINT64,
    .vector_width = G_MAXUINT64 };
  *stalled = '\0';
  memset (&fault, 0, sizeof fault);
  g_hash_table_remove_all (calls);
  for (GStrv setting = list; *setting; setting++)
    apply_setting (*setting);
  g_cond_broadcast (&reconfigured);
}

void
shim_wait_while_stalled (const gchar *options)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  while (*stalled && options && strstr (options, stalled))
    g_cond_wait (&reconfigured, &lock);
}

[[gnu::constructor]] static void
start (void)
{
  calls = g_hash_table_new (g_str_hash, g_str_equal);
  objects = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  shim_configure ("");
}

[[gnu::destructor]] static void
report (void)
{
  if (reports)
    g_printerr ("shim: %u calls, %u objects left\n", shim_count_calls ("any"),
        shim_count_objects ());
}

ShimDisguise
shim_get_disguise (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return disguise;
}

static gboolean
tally (const gchar *what, const gchar *function)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  guint count = GPOINTER_TO_UINT (g_hash_table_lookup (calls, what));

  g_hash_table_insert (calls, (gpointer) what, GUINT_TO_POINTER (count + 1));
  if (!g_str_equal (fault.what, what) || count + 1 != fault.number)
    return FALSE;
  fault.struck = function;
  return TRUE;
}

gboolean
shim_call_fails (const gchar *function)
{
  gboolean fails = tally ("any", function);

  return tally (function, function) || fails;
}

gboolean
shim_command_fails_late (const gchar *function)
{
  return tally ("async", function);
}

const gchar *
shim_get_failed_call (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return fault.struck;
}

guint
shim_count_calls (const gchar *function)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return GPOINTER_TO_UINT (g_hash_table_lookup (calls, function));
}

guint
shim_count_objects (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  return g_hash_table_size (objects);
}

gpointer
shim_hold (gpointer object)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Object *entry = g_hash_table_lookup (objects, object);

  if (!object)
    return NULL;
  if (!entry) {
    entry = g_new0 (Object, 1);
    g_hash_table_insert (objects, object, entry);
  }
  entry->references++;
  return object;
}

gpointer
shim_drop (gpointer object)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Object *entry = g_hash_table_lookup (objects, object);

  if (!entry)
    g_critical ("OpenCL object %p is released but not held", object);
  else if (--entry->references == 0)
    g_hash_table_remove (objects, object);
  return object;
}

void
shim_mark_broken (gpointer object)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Object *entry = g_hash_table_lookup (objects, object);

  if (entry)
    entry->is_broken = TRUE;
}

gboolean
shim_is_broken (gpointer object)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const Object *entry = g_hash_table_lookup (objects, object);

  return entry && entry->is_broken;
}

gpointer
shim_refuse (cl_int *status, cl_int reason)
{
  if (status)
    *status = reason;
  return NULL;
}
