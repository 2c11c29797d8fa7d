/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstoclproperties.h"

#include "gstoclelements.h"

void
gst_ocl_properties_init (
    GstOclProperties *self, GstElement *element, GstOclCheckFunc check)
{
  *self = (GstOclProperties){ element, check,
    gst_ocl_settings_new (G_OBJECT_GET_CLASS (element)), NULL };
}

void
gst_ocl_properties_clear (GstOclProperties *self)
{
  g_clear_pointer (&self->latest, gst_ocl_settings_unref);
  g_clear_pointer (&self->accepted, gst_ocl_settings_unref);
}

static void
post_warning (GstOclProperties *self, const GError *error)
{
  GST_ELEMENT_WARNING (self->element, LIBRARY, SETTINGS, ("%s", error->message),
      ("The last good value stays"));
}

/* Tells of the values in `before` that were unset or taken back. */
static void
notify_lost (
    GstOclProperties *self, GstOclSettings *before, GstOclSettings *after)
{
  g_autoptr (GPtrArray) lost = gst_ocl_settings_changes (after, before);

  for (guint i = 0; i < lost->len; i++)
    g_object_notify_by_pspec (
        G_OBJECT (self->element), ((GstOclSetting *) lost->pdata[i])->pspec);
}

static void
apply (GstOclSettings **settings, GstOclSetting *setting)
{
  g_autoptr (GstOclSettings) old = *settings;

  *settings = gst_ocl_settings_with (old, setting);
}

void
gst_ocl_properties_set (
    GstOclProperties *self, GParamSpec *pspec, const GValue *value)
{
  g_autoptr (GstOclSetting) setting = gst_ocl_setting_new (pspec, value);
  g_autoptr (GstOclSettings) before = NULL, after = NULL;

  GST_OBJECT_LOCK (self->element);
  /* Before the first frame a bad value is kept, to stop that frame. */
  if (!setting->error || !self->accepted) {
    before = self->latest;
    after = gst_ocl_settings_with (before, setting);
    self->latest = gst_ocl_settings_ref (after);
  }
  GST_OBJECT_UNLOCK (self->element);

  if (after)
    notify_lost (self, before, after);
  else
    post_warning (self, setting->error);
}

void
gst_ocl_properties_get (
    GstOclProperties *self, GParamSpec *pspec, GValue *value)
{
  g_autoptr (GstOclSettings) latest = gst_ocl_properties_ref_latest (self);

  g_value_copy (gst_ocl_settings_value (latest, pspec->name), value);
}

GstOclSettings *
gst_ocl_properties_ref_latest (GstOclProperties *self)
{
  GstOclSettings *settings;

  GST_OBJECT_LOCK (self->element);
  settings = gst_ocl_settings_ref (self->latest);
  GST_OBJECT_UNLOCK (self->element);
  return settings;
}

GstOclSettings *
gst_ocl_properties_ref_current (GstOclProperties *self)
{
  GstOclSettings *settings;

  GST_OBJECT_LOCK (self->element);
  settings =
      gst_ocl_settings_ref (self->accepted ? self->accepted : self->latest);
  GST_OBJECT_UNLOCK (self->element);
  return settings;
}

gboolean
gst_ocl_properties_have_changed (GstOclProperties *self)
{
  g_autoptr (GstOclSettings) latest = gst_ocl_properties_ref_latest (self);

  return latest != self->accepted;
}

/* The accepted settings, with each change that works in any order. */
static GstOclSettings *
salvage (GstOclProperties *self, GstOclSettings *wanted)
{
  g_autoptr (GPtrArray) changes =
      gst_ocl_settings_changes (self->accepted, wanted);
  GstOclSettings *good = gst_ocl_settings_ref (self->accepted);
  guint i = 0;

  while (i < changes->len) {
    g_autoptr (GstOclSettings) trial =
        gst_ocl_settings_with (good, changes->pdata[i]);

    if (self->check (self->element, trial, NULL)) {
      apply (&good, g_ptr_array_remove_index (changes, i));
      i = 0;
    } else {
      i++;
    }
  }
  return good;
}

/* Takes `good` in place of `wanted`, and keeps whatever was set since. */
static void
commit (GstOclProperties *self, GstOclSettings *wanted, GstOclSettings *good)
{
  g_autoptr (GstOclSettings) latest = NULL;
  g_autoptr (GPtrArray) since = NULL;

  GST_OBJECT_LOCK (self->element);
  latest = self->latest;
  since = gst_ocl_settings_changes (wanted, latest);
  self->latest = gst_ocl_settings_ref (good);
  for (guint i = 0; i < since->len; i++)
    apply (&self->latest, since->pdata[i]);
  g_clear_pointer (&self->accepted, gst_ocl_settings_unref);
  self->accepted = gst_ocl_settings_ref (good);
  GST_OBJECT_UNLOCK (self->element);
}

gboolean
gst_ocl_properties_accept (GstOclProperties *self, GError **error)
{
  g_autoptr (GstOclSettings) wanted = gst_ocl_properties_ref_latest (self);
  g_autoptr (GstOclSettings) good = NULL;
  g_autoptr (GError) fault = NULL;

  if (self->check (self->element, wanted, &fault)) {
    commit (self, wanted, wanted);
    return TRUE;
  }
  if (self->accepted)
    good = salvage (self, wanted);
  if (!good || !self->check (self->element, good, NULL)) {
    g_propagate_error (error, g_steal_pointer (&fault));
    return FALSE;
  }
  commit (self, wanted, good);
  post_warning (self, fault);
  notify_lost (self, wanted, good);
  return TRUE;
}

void
gst_ocl_properties_restart (GstOclProperties *self)
{
  GST_OBJECT_LOCK (self->element);
  g_clear_pointer (&self->accepted, gst_ocl_settings_unref);
  GST_OBJECT_UNLOCK (self->element);
}
