/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "expect.h"

TestPicture *
grey_new_flat (gint width, gint height, gdouble code)
{
  TestPicture *picture = test_picture_new_noise (
      0, "format=GRAY8,width=%d,height=%d", width, height);

  test_picture_fill (picture, 0, code);
  return picture;
}

TestPicture *
grey_new (const gchar *rows)
{
  g_auto (GStrv) lines = g_strsplit (rows, ";", 0);
  g_auto (GStrv) codes = g_strsplit_set (rows, "; ", 0);
  gint height = (gint) g_strv_length (lines);
  TestPicture *picture =
      grey_new_flat ((gint) g_strv_length (codes) / height, height, 0);

  for (gint i = 0; codes[i]; i++)
    picture->planes[0].codes[i] = (gfloat) g_ascii_strtod (codes[i], NULL);
  return picture;
}

static gchar *
grey_print (const TestPicture *picture)
{
  const TestPlane *plane = picture->planes;
  GString *text = g_string_new (NULL);

  for (gint i = 0; i < plane->width * plane->height; i++) {
    if (i > 0)
      g_string_append_c (text, i % plane->width ? ' ' : ';');
    g_string_append_printf (text, "%g", plane->codes[i]);
  }
  return g_string_free (text, FALSE);
}

void
assert_grey_case (const GreyCase *c)
{
  g_autoptr (TestPicture) in = grey_new (c->in);
  g_autoptr (TestPicture) out = test_run (in, "%s", c->line);
  g_autofree gchar *text = grey_print (out);

  fail_unless (g_str_equal (text, c->out), "%s made \"%s\", not \"%s\"",
      c->line, text, c->out);
}

void
assert_grey (TestPicture *picture, const gchar *rows)
{
  g_autofree gchar *text = NULL;

  fail_unless (picture != NULL, "no frame came where \"%s\" should", rows);
  text = grey_print (picture);
  test_picture_free (picture);
  fail_unless_equals_string (text, rows);
}

void
assert_flat (TestPicture *picture, const gint codes[])
{
  g_autoptr (TestPicture) wanted = test_picture_new (&picture->info);

  for (gint c = 0; c < picture->n_components; c++)
    test_picture_fill (wanted, c, codes[c]);
  assert_same (picture, wanted);
}

void
assert_same (TestPicture *picture, const TestPicture *wanted)
{
  gdouble distance;

  fail_unless (picture != NULL, "no frame came");
  distance = test_picture_distance (picture, wanted);
  test_picture_free (picture);
  fail_unless (distance == 0, "%s is up to %g codes off",
      GST_VIDEO_INFO_NAME (&wanted->info), distance);
}

void
assert_right (TestPicture *picture, TestReference *reference)
{
  g_autofree gchar *fault = NULL;

  fail_unless (picture != NULL, "no frame came");
  fault = test_reference_check (reference, picture, 0);
  test_picture_free (picture);
  test_reference_free (reference);
  fail_if (fault != NULL, "%s", fault);
}

void
assert_message (TestRig *rig, GstMessageType type, const gchar *words)
{
  g_autofree gchar *text = test_rig_pop_message (rig, type);
  g_auto (GStrv) wanted = g_strsplit (words, ",", 0);

  fail_unless (text != NULL, "%.200s posted no %s with %s", rig->line,
      gst_message_type_get_name (type), words);
  for (gint i = 0; wanted[i]; i++)
    fail_unless (strstr (text, wanted[i]) != NULL, "\"%s\" lacks \"%s\"", text,
        wanted[i]);
}
