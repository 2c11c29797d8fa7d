/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the GStreamer command lines in the documentation. One in a `sh` block
 * must succeed, and make the picture that the page shows. One in a `console`
 * block must fail with the words on the line after it. install.sh runs those
 * of installing.md. */

#include "shell.h"

/* In codes, on average: JPEG libraries and devices round differently. */
static constexpr gdouble PICTURE_TOLERANCE = 1.5;

typedef struct {
  gchar *text, *refusal;
} Command;

static GArray *commands;

static gchar *
without_hardware (const gchar *line)
{
  GString *text = g_string_new (line);

  g_string_replace (text, "gst-launch-1.0", "gst-launch-1.0 -f", 0);
  g_string_replace (text, "v4l2src",
      "videotestsrc num-buffers=6 ! video/x-raw,format=I420", 0);
  g_string_replace (text, "autovideosink", "fakesink", 0);
  return g_string_free (text, FALSE);
}

static void
collect_commands (const gchar *page)
{
  g_auto (GStrv) lines = read_lines (page);
  const gchar *fence = "";

  for (GStrv line = lines; *line; line++) {
    Command command = {};

    if (g_str_has_prefix (*line, "```"))
      fence = *line + 3;
    else if (g_str_equal (fence, "sh") &&
        g_regex_match_simple ("^(\\w+=\\S+ )*gst-", *line, 0, 0))
      command = (Command){ without_hardware (*line), NULL };
    else if (g_str_equal (fence, "console") &&
        g_str_has_prefix (*line, "$ gst-"))
      command = (Command){ without_hardware (*line + 2), g_strdup (line[1]) };
    if (command.text)
      g_array_append_val (commands, command);
  }
}

static void
check_picture (const gchar *name)
{
  g_autoptr (GBytes) made = render ("filesrc location=%s ! jpegdec", name);
  g_autoptr (GBytes) shown = render (
      "filesrc location=\"$SOURCE_DIR/docs/pictures/%s\" ! jpegdec", name);
  gsize size;
  const guint8 *a = g_bytes_get_data (made, &size);
  const guint8 *b = g_bytes_get_data (shown, NULL);
  gdouble difference = 0;

  fail_unless (size > 0 && size == g_bytes_get_size (shown),
      "%s has another size", name);
  for (gsize i = 0; i < size; i++)
    difference += ABS (a[i] - b[i]) / (gdouble) size;
  fail_unless (
      difference < PICTURE_TOLERANCE, "%s is %g codes off", name, difference);
}

GST_START_TEST (test_command)
{
  const Command *command = &g_array_index (commands, Command, __i__);
  g_autofree gchar *output = NULL;
  gboolean succeeded;

  if (command->refusal) {
    output = try_shell (command->text, &succeeded);
    fail_unless (!succeeded && strstr (output, command->refusal),
        "%s\nprinted:\n%.2000s", command->text, output);
    return;
  }
  output = shell ("%s", command->text);
  fail_if (strstr (output, "WARNING") || strstr (output, "CRITICAL"),
      "%s\nprinted:\n%.2000s", command->text, output);
  if (g_str_has_suffix (command->text, ".jpg"))
    check_picture (strrchr (command->text, '=') + 1);
}
GST_END_TEST;

static Suite *
commands_suite (void)
{
  Suite *suite = suite_create ("commands");
  TCase *tc = tcase_create ("general");
  g_auto (GStrv) pages = list_pages ();

  commands = g_array_new (FALSE, FALSE, sizeof (Command));
  for (GStrv page = pages; *page; page++)
    collect_commands (*page);
  g_assert_cmpuint (commands->len, >, 0);

  suite_add_tcase (suite, tc);
  tcase_set_timeout (tc, 0);
  tcase_add_checked_fixture (tc, enter_scratch, leave_scratch);
  tcase_add_loop_test (tc, test_command, 0, commands->len);
  return suite;
}

GST_CHECK_MAIN (commands);
