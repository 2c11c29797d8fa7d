/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Property values, checked when they are set and read by name. */

#pragma once

#include <gst/gst.h>

#include "maths/numbers.h"

G_BEGIN_DECLS

#define GST_OCL_PARAM_FLAGS \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)

typedef GstOclNumbers *(*GstOclReader) (const gchar *text, GError **error);

/* GObject would keep the default in place of a value out of range, and so
 * show a face unblurred. These accept anything, and the setting is checked. */
GParamSpec *gst_ocl_param_double (const gchar *name, const gchar *nick,
    const gchar *blurb, gdouble least, gdouble most, gdouble initial);
GParamSpec *gst_ocl_param_int (const gchar *name, const gchar *nick,
    const gchar *blurb, gint least, gint most, gint initial);
/* A double that must not be 0. */
GParamSpec *gst_ocl_param_factor (
    const gchar *name, const gchar *nick, const gchar *blurb);
/* Text that holds numbers. Setting it unsets the property `rival`, if any. */
GParamSpec *gst_ocl_param_numbers (const gchar *name, const gchar *nick,
    const gchar *blurb, GstOclReader reader, const gchar *rival);

/* One property's value, which does not change. */
typedef struct {
  GParamSpec *pspec;
  GValue value;
  GstOclNumbers *numbers;
  /* Why the value is bad, if it is. */
  GError *error;
} GstOclSetting;

GstOclSetting *gst_ocl_setting_new (GParamSpec *pspec, const GValue *value);
void gst_ocl_setting_unref (GstOclSetting *setting);

/* A value for every property. It too does not change. */
typedef struct _GstOclSettings GstOclSettings;

GstOclSettings *gst_ocl_settings_new (GObjectClass *klass);
GstOclSettings *gst_ocl_settings_ref (GstOclSettings *settings);
void gst_ocl_settings_unref (GstOclSettings *settings);
GstOclSettings *gst_ocl_settings_with (
    GstOclSettings *settings, GstOclSetting *setting);
/* The settings in `to` that `from` lacks, oldest first; `to` owns them. */
GPtrArray *gst_ocl_settings_changes (GstOclSettings *from, GstOclSettings *to);
/* Fails if any one value is bad. */
gboolean gst_ocl_settings_check (GstOclSettings *settings, GError **error);

const GValue *gst_ocl_settings_value (
    GstOclSettings *settings, const gchar *name);
gdouble gst_ocl_settings_double (GstOclSettings *settings, const gchar *name);
/* For booleans, enums and flags as well. */
gint gst_ocl_settings_int (GstOclSettings *settings, const gchar *name);
/* NULL where the text is unset. */
GstOclNumbers *gst_ocl_settings_numbers (
    GstOclSettings *settings, const gchar *name);
GstOclNumbers *gst_ocl_settings_ref_numbers (
    GstOclSettings *settings, const gchar *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstOclSetting, gst_ocl_setting_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstOclSettings, gst_ocl_settings_unref)

G_END_DECLS
