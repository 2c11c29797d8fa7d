/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds the documentation to the real properties, formats, API and files. */

#include "shell.h"

static const gchar *const elements[] = { "oclconvolve", "oclsepconv", "oclwarp",
  "ocltestsrc" };

static gchar *
read_page (const gchar *name)
{
  g_auto (GStrv) lines = read_lines (name);

  return g_strjoinv ("\n", lines);
}

/* The cells after the name in each row of the element's property tables. */
static GHashTable *
read_rows (const gchar *element)
{
  GHashTable *rows = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
  g_auto (GStrv) lines = read_lines ("docs/elements.md");
  gboolean applies = FALSE;

  for (GStrv line = lines; *line; line++) {
    if (g_str_has_prefix (*line, "## "))
      applies = strstr (*line, element) || strstr (*line, "Every element");
    if (applies && g_str_has_prefix (*line, "| `")) {
      g_auto (GStrv) parts = g_strsplit (*line + 3, "` | ", 2);

      g_hash_table_insert (
          rows, g_strdup (parts[0]), g_strsplit (parts[1], " | ", 2));
    }
  }
  return rows;
}

static void
check_default (GObject *element, GParamSpec *pspec, const gchar *cell)
{
  g_auto (GValue) real = G_VALUE_INIT, stated = G_VALUE_INIT;
  g_auto (GStrv) quoted = g_strsplit (cell, "`", -1);

  if (!(pspec->flags & G_PARAM_WRITABLE)) {
    fail_unless_equals_string (cell, "read-only");
    return;
  }
  g_value_init (&stated, pspec->value_type);
  fail_unless (quoted[1] ? gst_value_deserialize (&stated, quoted[1])
                         : g_str_equal (cell, "unset"),
      "%s cannot be %s", pspec->name, cell);
  g_object_get_property (element, pspec->name, &real);
  fail_unless (g_param_values_cmp (pspec, &real, &stated) == 0 &&
          g_param_value_defaults (pspec, &stated),
      "%s does not default to %s", pspec->name, cell);
}

static void
check_mention (const gchar *text, const gchar *format, const gchar *word)
{
  g_autofree gchar *pattern = g_strdup_printf (format, word);

  fail_unless (
      g_regex_match_simple (pattern, text, 0, 0), "%s is undocumented", word);
}

static void
check_choices (GParamSpec *pspec, const gchar *cell)
{
  if (G_IS_PARAM_SPEC_ENUM (pspec))
    for (const GEnumValue *choice =
             G_PARAM_SPEC_ENUM (pspec)->enum_class->values;
        choice->value_nick; choice++)
      check_mention (cell, "`%s`", choice->value_nick);
  if (G_IS_PARAM_SPEC_FLAGS (pspec))
    for (const GFlagsValue *flag =
             G_PARAM_SPEC_FLAGS (pspec)->flags_class->values;
        flag->value_nick; flag++)
      check_mention (cell, "`%s`", flag->value_nick);
}

GST_START_TEST (test_properties)
{
  g_autoptr (GstElement) element =
      gst_element_factory_make (elements[__i__], NULL);
  g_autoptr (GHashTable) rows = read_rows (elements[__i__]);
  guint count, ours = 0;
  g_autofree GParamSpec **pspecs =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);

  for (guint i = 0; i < count; i++) {
    GStrv cells = g_hash_table_lookup (rows, pspecs[i]->name);

    if (!g_str_has_prefix (g_type_name (pspecs[i]->owner_type), "GstOcl"))
      continue;
    fail_unless (cells, "%s is undocumented", pspecs[i]->name);
    check_default (G_OBJECT (element), pspecs[i], cells[0]);
    check_choices (pspecs[i], cells[1]);
    ours++;
  }
  fail_unless_equals_int (g_hash_table_size (rows), ours);
}
GST_END_TEST;

GST_START_TEST (test_formats)
{
  g_autoptr (GstElement) element = gst_element_factory_make ("oclwarp", NULL);
  g_autoptr (GstCaps) caps =
      gst_pad_get_pad_template_caps (element->srcpads->data);
  g_autofree gchar *page = read_page ("docs/elements.md");
  const GValue *formats =
      gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");

  for (guint i = 0; i < gst_value_list_get_size (formats); i++)
    check_mention (page, "[|,] %s(,| \\|)",
        g_value_get_string (gst_value_list_get_value (formats, i)));
}
GST_END_TEST;

GST_START_TEST (test_exported_functions)
{
  g_autofree gchar *exported =
      shell ("nm -D --defined-only \"$BUILD_DIR/gst/ocl/libgstocl-1.0.so\" "
             "| awk '$2 == \"T\" && $3 !~ /^_/ { print $3 }' | sort");
  g_autofree gchar *listed = shell ("sed -n 's/^| `\\(gst_.*\\)()` |.*/\\1/p' "
                                    "\"$SOURCE_DIR/docs/embedding.md\" | sort");

  fail_unless (*listed);
  fail_unless_equals_string (listed, exported);
}
GST_END_TEST;

static void
check_links (const gchar *name)
{
  g_autofree gchar *page = read_page (name);
  g_autofree gchar *path = source_path (name);
  g_autofree gchar *folder = g_path_get_dirname (path);
  g_autoptr (GRegex) link = g_regex_new ("\\]\\(([\\w./-]+)[#)]", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (link, page, 0, &match); g_match_info_matches (match);
      g_match_info_next (match, NULL)) {
    g_autofree gchar *target = g_match_info_fetch (match, 1);
    g_autofree gchar *file = g_build_filename (folder, target, NULL);

    fail_unless (g_file_test (file, G_FILE_TEST_EXISTS),
        "%s links to %s, which is missing", name, target);
  }
}

GST_START_TEST (test_links)
{
  g_auto (GStrv) pages = list_pages ();

  for (GStrv page = pages; *page; page++)
    check_links (*page);
}
GST_END_TEST;

static Suite *
reference_suite (void)
{
  Suite *suite = suite_create ("reference");
  TCase *tc = tcase_create ("general");

  g_unsetenv ("GST_OCL_DEVICE");
  suite_add_tcase (suite, tc);
  tcase_add_loop_test (tc, test_properties, 0, G_N_ELEMENTS (elements));
  tcase_add_test (tc, test_formats);
  tcase_add_test (tc, test_exported_functions);
  tcase_add_test (tc, test_links);
  return suite;
}

GST_CHECK_MAIN (reference);
