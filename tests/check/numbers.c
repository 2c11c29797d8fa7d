/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <locale.h>

#include <glib/gstdio.h>
#include <gst/check/gstcheck.h>

#include "maths/error.h"
#include "maths/numbers.h"

/* The outcome is a block as describe() prints it, or "!" and part of an error.
 */
typedef struct {
  const gchar *text, *outcome;
} Case;

#define COMMA "!decimal comma"

static const Case taps[] = {
  { "1 2 3", "1 2 3" },
  { "1, 2,\t1,\n", "1 2 1" },
  { "[1, 2, 3]", "1 2 3" },
  { "1 2 3;", "1 2 3;" },
  { "[[1, 2, 3]]", "1 2 3;" },
  { "1 2\r\n\r\n3 4\r5 6", "1 2;3 4;5 6;" },
  { "1|2|3", "1;|2;|3;" },
  { "1 2; 3 4; | 5 6; 7 8", "1 2;3 4;|5 6;7 8;" },
  { "1/16 1 / 4 1.e-05 +3 .5 2E2 1.0f/8", "0.0625 0.25 1e-05 3 0.5 200 0.125" },
  { "\u22121\u00a0\u20132\u202f1e\u22121", "-1 -2 0.1" },
  { "'4/4 2e0; 0 +1;'", "1 2;0 1;" },
  { " \u201c'1 2'\u201d ", "1 2" },
  { "<<1,2>,<3,4>>", "1 2;3 4;" },
  { "{(1, 2,), (3, 4,),}", "1 2;3 4;" },
  { "[1 2] [3 4]", "1 2;3 4;" },
  { "[1 2; 3 4]", "1 2;3 4;" },
  { "[\n1, 2;\n 3, 4;\n];", "1 2;3 4;" },
  { "[1 2; 3 4] [5 6; 7 8]", "1 2;3 4;|5 6;7 8;" },
  { "[1. 2.\n 3.]", "1 2 3" },
  { "[1 2 1\n 2 4 2]", "1 2 1;2 4 2;" },
  { "[\n  1, 2, 1\n  2, 4, 2\n];", "1 2 1;2 4 2;" },
  { "{1, 2, 1,\n 2, 4, 2}", "1 2 1 2 4 2" },
  { "[1.0000e+00 2.0000e+00 3.0000e+00 4.0000e+00 5.0000e+00 6.0000e+00\n"
    " 6.0000e+00 5.0000e+00 4.0000e+00 3.0000e+00 2.0000e+00 1.0000e+00]",
      "1 2 3 4 5 6 6 5 4 3 2 1" },
  { "[[1. 2.\n  3.]\n [4. 5.\n  6.]]", "1 2 3;4 5 6;" },
  { "[[[1 2]\n  [3 4]]\n\n [[5 6]\n  [7 8]]]", "1 2;3 4;|5 6;7 8;" },
  { "[[[1]], [[2]]]", "1;|2;" },
  { "array([1., 2.],\n      shape=(2,), dtype=float32)", "1 2" },
  { "array([1, 2], dtype='>f4')", "1 2" },
  { "np.array([[1,2], # top\n [3,4]], np.float32)", "1 2;3 4;" },
  { "[np.float64(0.5), np.int64(-2)]", "0.5 -2" },
  { "[array([1, 2]), array([3, 4], dtype=uint8)]", "1 2;3 4;" },
  { "1,2,0;0,1,0;0,0,0", "1 2 0;0 1 0;0 0 0;" },
  { "0,-1,0, -1,5,-1", "0 -1 0 -1 5 -1" },
  { "1,2,1 2,4,2", "1 2 1 2 4 2" },
  { "1,0;0,-1", "1 0;0 -1;" },
  { "0.5,0.5", "0.5 0.5" },
  { "-1,1", "-1 1" },

  { "0,25 0,5 0,25", "!column 1: \"0,25\" looks like a decimal comma" },
  { "0,25;0,5;0,25", COMMA },
  { "[0,25; 0,5; 0,25]", COMMA },
  { "0,25, 0,5, 0,25", COMMA },
  { "0.25 0,5 0.25", COMMA },
  { "1;0,5;1", COMMA },
  { "2,5e-1", COMMA },
  { "1,2;3,4", "!put a space after a comma" },
  { "1,000,000", "!thousands" },
  { " ", "!no numbers" },
  { "[[1], []]", "!no numbers" },
  { "1 2; 3", "!row 2 has 1 value, but the first row has 2" },
  { "1; 2 | 3", "!frame 2 has 1 row, but the first frame has 2" },
  { "1,,2", "!column 3: \",\" follows an empty field" },
  { "1;;2", "!empty field" },
  { "1 2\n,3 4", "!empty field" },
  { "1 2\r\n\u22123 nan", "!line 2, column 4: \"nan\" is not a finite" },
  { "-Inf", "!not a finite" },
  { "1e999", "!too large" },
  { "1e300/1e-300", "!too large" },
  { "1/0", "!divides by zero" },
  { "[1, 2, ..., 9]", "!left out" },
  { "[[1 2]", "!no matching closing" },
  { "[1 2)", "!no matching opening" },
  { "[[[[1]]]]", "!too deep" },
  { "[1, [2]]", "!as many brackets" },
  { "np.float64(0,5)", "!more than one value" },
  { "np.ones(3)", "!\"np.ones\" is not a number" },
  { "[1 2 1]'", "!not a number" },
  { "[1 2 1]/4", "!arithmetic" },
  { "1-2", "!\"1-2\" is not a number" },
  { "1.2.3", "!not a number" },
  { "0x10", "!hexadecimal" },
  { "1 \033", "!<U+001B>" },
  { "1 \xff", "!column 3: this is not UTF-8" },
};

static const Case coordinates[] = {
  { "155,15; 360,95; 260,130; 65,40", "155 15;360 95;260 130;65 40;" },
  { "0,0;100,0;100,50;0,50", "0 0;100 0;100 50;0 50;" },
  { "10,20,30,40; 5,5,8,8", "10 20 30 40;5 5 8 8;" },
  { "(0,0) (9,0)", "0 0;9 0;" },
  { "0,25 0,5 0,25", COMMA },
};

static const Case files[] = {
  { "# 2,5 [x]\n1.0e+00 2.0e+00\n3.0e+00 4.0e+00\n# end\n", "1 2;3 4;" },
  { "0.25\n0.5\n0.25\n", "0.25;0.5;0.25;" },
  { "\ufeff1,2,1\r\n2,4,2\r\n", "1 2 1;2 4 2;" },
  { "1\t2\t\r3\t4\t\r", "1 2;3 4;" },
  { "\"1\",\"2\"\n\"3\",\"4\"", "1 2;3 4;" },
  { "\"1\" \"2\"", "1 2" },
  { "1;2;1;\n", "1 2 1" },
  { "1 2 1;\n", "1 2 1;" },
  { "1; 2\n;\n3; 4\n", "1 2;3 4;" },
  { ",,,,\n,1,2,1,\n,,,,\n,2,4,2,\n", "1 2 1;2 4 2;" },
  { "1,,\n2,,\n", "1;2;" },
  { "sep=;\r\n1;2\r\n3;4\r\n", "1 2;3 4;" },
  { "1|2\n3|4\n", "1 2;3 4;" },
  { "1:2\n3:4\n", "1 2;3 4;" },
  { "1|2|1\n", "1;|2;|1;" },
  { "1,2,1\n|\n2,4,2\n", "1 2 1;|2 4 2;" },
  { "array([[1, 2],\n       [3, 4]])\n", "1 2;3 4;" },
  { "[1 2; 3 4]\n", "1 2;3 4;" },
  { "0 1 0; 1 -4 1; 0 1 0\n", "0 1 0;1 -4 1;0 1 0;" },
  { "0,1,2\n0.5,1,0.5\n0,0.5,0\n", "0 1 2;0.5 1 0.5;0 0.5 0;" },
  { "1/2 1/2\n1 1/2\n", "0.5 0.5;1 0.5;" },
  { "# name: range\n# type: matrix\n# rows: 1\n# columns: 2\n 1 2\n", "1 2" },
  { "0 1 2\n3 4 5\n", "0 1 2;3 4 5;" },
  { "0,1,2\n-1,0,1\n-2,-1,0\n", "0 1 2;-1 0 1;-2 -1 0;" },

  { "", "!no numbers" },
  { "1 2; 3 4\n", "!one row on each line" },
  { "0,25;0,5;0,25\n", COMMA },
  { "0,25\t0,5\n", COMMA },
  { "0,25\n0,5\n", COMMA },
  { "\"0,25\",\"0,5\"\n", COMMA },
  { "1 000\t2 000\n", "!thousands" },
  { "1;;2\n3;;4\n", "!line 1, column 4: there is an empty cell" },
  { "1\t2\t\n\t3\t4\n", "!empty cell" },
  { "1,2,3\n4,5,\n", "!line 2, column 1: ragged" },
  { "a,b,c\n1,2,3\n", "!header row" },
  { ",0,1\n0,5,6\n1,7,8\n", "!index column" },
  { "0,1,2\n1,2,1\n2,4,2\n1,2,1\n", "!like a header" },
  { "0,1,2,1\n1,2,4,2\n2,1,2,1\n", "!like an index" },
  { "1,2,1\n#DIV/0!,4,2\n", "!\"#DIV/0!\" is not a number" },
  { "0,1,2\n0.25,0.5,0.25\n", "!like a header" },
  { "0,1,2\n0.25,0.5,1e-05\n1.0,2.0,1.0\n", "!like a header" },
  { "0,0.5,0.5\n1,1.0,1.0\n2,0.5,0.5\n", "!like an index" },
  { "1 1/2,2 1/4\n", "!\"1 1/2\" is a whole number and a fraction" },
  { "# name: k\n# type: diagonal matrix\n# rows: 2\n# columns: 2\n1\n1\n",
      "!Octave" },
  { "# name: a\n# type: scalar\n1\n\n# name: b\n# type: scalar\n2\n",
      "!Octave" },
  { "0,0.25\n1,0.5\n2,0.25\n", "!like an index" },
  { "1\n\"\"\n1\n", "!line 2, column 1: this cell is empty" },
  { "1\n#N/A\n", "!not a number" },
  { "1,2,1\nTotal,4,2\n", "!line 2, column 1: \"Total\"" },
  { "\xff\xfe"
    "1",
      "!UTF-16" },
};

static gchar *
describe (const GstOclNumbers *numbers)
{
  GString *text = g_string_new (NULL);
  gchar value[G_ASCII_DTOSTR_BUF_SIZE];

  for (gint i = 0; i < gst_ocl_numbers_count (numbers); i++) {
    if (i % numbers->width)
      g_string_append_c (text, ' ');
    else if (i > 0 && i % (numbers->width * numbers->height) == 0)
      g_string_append_c (text, '|');
    g_string_append (text,
        g_ascii_formatd (value, sizeof value, "%.15g", numbers->values[i]));
    if (!numbers->flat && (i + 1) % numbers->width == 0)
      g_string_append_c (text, ';');
  }
  return g_string_free (text, FALSE);
}

static void
check_outcome (
    const GstOclNumbers *numbers, const GError *error, const gchar *outcome)
{
  g_autofree gchar *got =
      numbers ? describe (numbers) : g_strdup (error->message);

  if (*outcome == '!')
    fail_unless (g_error_matches (error, GST_OCL_VALUE_ERROR, 0) &&
            strstr (got, outcome + 1),
        "'%s' lacks '%s'", got, outcome + 1);
  else
    fail_unless_equals_string (got, outcome);
}

static void
check_text (const gchar *text, GstOclNumbersKind kind, const gchar *outcome)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstOclNumbers) numbers =
      gst_ocl_numbers_parse (text, kind, &error);

  check_outcome (numbers, error, outcome);
}

static void
check_path (const gchar *path, const gchar *outcome)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstOclNumbers) numbers = gst_ocl_numbers_load (path, &error);

  check_outcome (numbers, error, outcome);
  fail_unless (numbers || g_str_has_prefix (error->message, path));
}

static void
check_file (const gchar *bytes, gssize size, const gchar *outcome)
{
  g_autofree gchar *path = NULL;

  fail_unless (g_close (g_file_open_tmp (NULL, &path, NULL), NULL));
  fail_unless (g_file_set_contents (path, bytes, size, NULL));
  check_path (path, outcome);
  g_unlink (path);
}

GST_START_TEST (test_taps)
{
  check_text (taps[__i__].text, GST_OCL_NUMBERS_TAPS, taps[__i__].outcome);
}
GST_END_TEST;

GST_START_TEST (test_coordinates)
{
  check_text (coordinates[__i__].text, GST_OCL_NUMBERS_COORDINATES,
      coordinates[__i__].outcome);
}
GST_END_TEST;

GST_START_TEST (test_files)
{
  check_file (files[__i__].text, -1, files[__i__].outcome);
}
GST_END_TEST;

GST_START_TEST (test_unreadable_files)
{
  check_file ("1 2\n\0003 4\n", 9, "!line 2, column 1: there is a NUL byte");
  check_path ("no/such/file", "!no/such/file: ");
  check_path (g_get_tmp_dir (), "!not a regular file");
#ifdef G_OS_UNIX
  check_path ("/dev/zero", "!not a regular file");
#endif
}
GST_END_TEST;

GST_START_TEST (test_size_limit)
{
  const gchar *refusal = "!4194305 bytes of text are over the limit of 4 MiB";
  g_autofree gchar *text = g_strnfill (GST_OCL_MAX_NUMBER_TEXT + 1, ' ');

  text[GST_OCL_MAX_NUMBER_TEXT] = '7';
  check_text (text, GST_OCL_NUMBERS_TAPS, refusal);
  check_file (text, -1, refusal);
  check_text (text + 1, GST_OCL_NUMBERS_TAPS, "7");
  check_file (text + 1, -1, "7");
}
GST_END_TEST;

GST_START_TEST (test_comma_locale)
{
  const gchar *names[] = { "de_DE.UTF-8", "fr_FR.UTF-8", "ru_RU.UTF-8" };
  g_autofree gchar *before = g_strdup (setlocale (LC_NUMERIC, NULL));

  if (!setlocale (LC_NUMERIC, names[__i__])) {
    GST_INFO ("%s is not installed", names[__i__]);
    return;
  }
  check_text ("0.25,1.5e-1,1/2.5", GST_OCL_NUMBERS_TAPS, "0.25 0.15 0.4");
  check_text ("1,2,1", GST_OCL_NUMBERS_TAPS, "1 2 1");
  check_file ("0.25;0.5\n", -1, "0.25 0.5");
  setlocale (LC_NUMERIC, before);
}
GST_END_TEST;

GST_START_TEST (test_new_block)
{
  g_autoptr (GstOclNumbers) numbers = gst_ocl_numbers_new (2, 1, 2);
  g_autofree gchar *text = NULL;

  gst_ocl_numbers_unref (gst_ocl_numbers_ref (numbers));
  text = describe (numbers);
  fail_unless_equals_string (text, "0 0;|0 0;");
}
GST_END_TEST;

static Suite *
numbers_suite (void)
{
  Suite *suite = suite_create ("numbers");
  TCase *tc = tcase_create ("general");

  suite_add_tcase (suite, tc);
  tcase_add_loop_test (tc, test_taps, 0, G_N_ELEMENTS (taps));
  tcase_add_loop_test (tc, test_coordinates, 0, G_N_ELEMENTS (coordinates));
  tcase_add_loop_test (tc, test_files, 0, G_N_ELEMENTS (files));
  tcase_add_test (tc, test_unreadable_files);
  tcase_add_test (tc, test_size_limit);
  tcase_add_loop_test (tc, test_comma_locale, 0, 3);
  tcase_add_test (tc, test_new_block);
  return suite;
}

GST_CHECK_MAIN (numbers);
