/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstoclsettings.h"

#include "maths/error.h"

#include <string.h>

static constexpr gdouble MAX_FACTOR = 1e6;

typedef struct {
  gdouble least, most;
  gboolean refuses_zero;
  GstOclReader reader;
  const gchar *rival;
} Rule;

struct _GstOclSettings {
  GObjectClass *klass;
  /* Those that have been set, oldest first. */
  GPtrArray *given;
};

static GQuark
rule_quark (void)
{
  return g_quark_from_static_string ("gst-ocl-rule");
}

static GParamSpec *
with_rule (GParamSpec *pspec, Rule rule)
{
  g_param_spec_set_qdata_full (
      pspec, rule_quark (), g_memdup2 (&rule, sizeof rule), g_free);
  return pspec;
}

static Rule *
rule_of (GParamSpec *pspec)
{
  return g_param_spec_get_qdata (pspec, rule_quark ());
}

GParamSpec *
gst_ocl_param_double (const gchar *name, const gchar *nick, const gchar *blurb,
    gdouble least, gdouble most, gdouble initial)
{
  return with_rule (g_param_spec_double (name, nick, blurb, -G_MAXDOUBLE,
                        G_MAXDOUBLE, initial,
                        GST_OCL_PARAM_FLAGS | GST_PARAM_CONTROLLABLE |
                            G_PARAM_LAX_VALIDATION),
      (Rule){ .least = least, .most = most });
}

GParamSpec *
gst_ocl_param_int (const gchar *name, const gchar *nick, const gchar *blurb,
    gint least, gint most, gint initial)
{
  return with_rule (g_param_spec_int (name, nick, blurb, G_MININT, G_MAXINT,
                        initial, GST_OCL_PARAM_FLAGS),
      (Rule){ .least = least, .most = most });
}

GParamSpec *
gst_ocl_param_factor (const gchar *name, const gchar *nick, const gchar *blurb)
{
  GParamSpec *pspec =
      gst_ocl_param_double (name, nick, blurb, -MAX_FACTOR, MAX_FACTOR, 1);

  rule_of (pspec)->refuses_zero = TRUE;
  return pspec;
}

GParamSpec *
gst_ocl_param_numbers (const gchar *name, const gchar *nick, const gchar *blurb,
    GstOclReader reader, const gchar *rival)
{
  return with_rule (
      g_param_spec_string (name, nick, blurb, NULL, GST_OCL_PARAM_FLAGS),
      (Rule){ .reader = reader, .rival = rival });
}

static void
check_number (GstOclSetting *setting, const Rule *rule)
{
  gdouble number = G_VALUE_HOLDS_INT (&setting->value)
      ? g_value_get_int (&setting->value)
      : g_value_get_double (&setting->value);

  if (!(number >= rule->least && number <= rule->most))
    gst_ocl_refuse (&setting->error, "%.10g is past the limit of %g to %g",
        number, rule->least, rule->most);
  else if (number == 0 && rule->refuses_zero)
    gst_ocl_refuse (&setting->error, "0 leaves the map no inverse");
}

GstOclSetting *
gst_ocl_setting_new (GParamSpec *pspec, const GValue *value)
{
  GstOclSetting *setting = g_atomic_rc_box_new0 (GstOclSetting);
  const Rule *rule = rule_of (pspec);
  const gchar *text = NULL;

  setting->pspec = pspec;
  g_value_init (&setting->value, pspec->value_type);
  if (!G_VALUE_HOLDS_STRING (value))
    g_value_copy (value, &setting->value);
  else if ((text = g_value_get_string (value)) && *text)
    g_value_set_string (&setting->value, text);

  if (rule && !rule->reader)
    check_number (setting, rule);
  else if (rule && text && *text)
    setting->numbers = rule->reader (text, &setting->error);
  g_prefix_error (&setting->error, "%s: ", pspec->name);
  return setting;
}

static void
setting_clear (gpointer data)
{
  GstOclSetting *setting = data;

  g_value_unset (&setting->value);
  g_clear_pointer (&setting->numbers, gst_ocl_numbers_unref);
  g_clear_error (&setting->error);
}

void
gst_ocl_setting_unref (GstOclSetting *setting)
{
  g_atomic_rc_box_release_full (setting, setting_clear);
}

GstOclSettings *
gst_ocl_settings_new (GObjectClass *klass)
{
  GstOclSettings *settings = g_atomic_rc_box_new0 (GstOclSettings);

  settings->klass = klass;
  settings->given =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_ocl_setting_unref);
  return settings;
}

GstOclSettings *
gst_ocl_settings_ref (GstOclSettings *settings)
{
  return g_atomic_rc_box_acquire (settings);
}

static void
settings_clear (gpointer settings)
{
  g_ptr_array_unref (((GstOclSettings *) settings)->given);
}

void
gst_ocl_settings_unref (GstOclSettings *settings)
{
  g_atomic_rc_box_release_full (settings, settings_clear);
}

GstOclSettings *
gst_ocl_settings_with (GstOclSettings *settings, GstOclSetting *setting)
{
  GstOclSettings *result = gst_ocl_settings_new (settings->klass);
  const gchar *rival = setting->numbers || setting->error
      ? rule_of (setting->pspec)->rival
      : NULL;

  for (guint i = 0; i < settings->given->len; i++) {
    GstOclSetting *old = settings->given->pdata[i];

    if (old->pspec != setting->pspec &&
        g_strcmp0 (old->pspec->name, rival) != 0)
      g_ptr_array_add (result->given, g_atomic_rc_box_acquire (old));
  }
  g_ptr_array_add (result->given, g_atomic_rc_box_acquire (setting));
  return result;
}

GPtrArray *
gst_ocl_settings_changes (GstOclSettings *from, GstOclSettings *to)
{
  GPtrArray *changes = g_ptr_array_new ();

  for (guint i = 0; i < to->given->len; i++)
    if (!g_ptr_array_find (from->given, to->given->pdata[i], NULL))
      g_ptr_array_add (changes, to->given->pdata[i]);
  return changes;
}

gboolean
gst_ocl_settings_check (GstOclSettings *settings, GError **error)
{
  for (guint i = 0; i < settings->given->len; i++) {
    const GstOclSetting *setting = settings->given->pdata[i];

    if (setting->error)
      return gst_ocl_refuse (error, "%s", setting->error->message);
  }
  return TRUE;
}

static const GstOclSetting *
find (GstOclSettings *settings, const gchar *name)
{
  for (guint i = 0; i < settings->given->len; i++) {
    const GstOclSetting *setting = settings->given->pdata[i];

    if (g_str_equal (setting->pspec->name, name))
      return setting;
  }
  return NULL;
}

const GValue *
gst_ocl_settings_value (GstOclSettings *settings, const gchar *name)
{
  const GstOclSetting *setting = find (settings, name);

  return setting ? &setting->value
                 : g_param_spec_get_default_value (
                       g_object_class_find_property (settings->klass, name));
}

gdouble
gst_ocl_settings_double (GstOclSettings *settings, const gchar *name)
{
  return g_value_get_double (gst_ocl_settings_value (settings, name));
}

gint
gst_ocl_settings_int (GstOclSettings *settings, const gchar *name)
{
  GValue number = G_VALUE_INIT;

  g_value_transform (gst_ocl_settings_value (settings, name),
      g_value_init (&number, G_TYPE_INT));
  return g_value_get_int (&number);
}

GstOclNumbers *
gst_ocl_settings_numbers (GstOclSettings *settings, const gchar *name)
{
  const GstOclSetting *setting = find (settings, name);

  return setting ? setting->numbers : NULL;
}

GstOclNumbers *
gst_ocl_settings_ref_numbers (GstOclSettings *settings, const gchar *name)
{
  GstOclNumbers *numbers = gst_ocl_settings_numbers (settings, name);

  return numbers ? gst_ocl_numbers_ref (numbers) : NULL;
}
