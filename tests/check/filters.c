/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The filters' conventions, in numbers that can be checked on paper. */

#include "expect.h"

#include <glib/gstdio.h>

#define SPIKE "0 0 7 0 0"
#define DOT "0 0 0;0 4 0;0 0 0"
#define SHIFT_RIGHT "\"1 0 0 0 0\""

/* Each line follows "oclconvolve kernel=" and "oclsepconv kernel-x=". */
static const GreyCase rows[] = {
  { "\"1 3 5\"", SPIKE, "0 35 21 7 0" },
  { "\"1 3 5\" flip=true", SPIKE, "0 7 21 35 0" },
  { "\"1 3 5\" anchor-x=0 border=constant", SPIKE, "35 21 7 0 0" },
  { "\"1 3 5\" anchor-x=0 border=constant flip=true", SPIKE, "0 0 7 21 35" },
  { "\"1 3\"", SPIKE, "0 0 21 7 0" },
  { "\"1 3\" flip=true", SPIKE, "0 7 21 0 0" },
  { SHIFT_RIGHT " border=constant", RAMP, "0 0 10 20" },
  { SHIFT_RIGHT " border=replicate", RAMP, "10 10 10 20" },
  { SHIFT_RIGHT " border=reflect", RAMP, "20 10 10 20" },
  { SHIFT_RIGHT, RAMP, "40 20 10 20" },
  { SHIFT_RIGHT " border=wrap", RAMP, "40 80 10 20" },
  { "\"1 1 1 1 1\"", "3 20", "49 66" },
  { "\"1 1 1 1 1\"", "3", "15" },
  { "\"1 2 1\" normalize=true", "8 16 40 80", "12 20 44 60" },
  { "\"1 0 -1\" normalize=true bias=100", RAMP, "100 70 40 100" },
  { "\"1 0 -1\" response=abs", RAMP, "0 30 60 0" },
  { "0.07", RAMP, "1 1 3 6" },
  { "1 gain=4 bias=-50", RAMP, "0 30 110 255" },
  { "\"1 2\" extent=full border=constant anchor-x=0", RAMP,
      "20 50 100 200 80" },
  { "\"1 2\" extent=valid", RAMP, "50 100 200" },
  { "\"1 2\" extent=valid flip=true", RAMP, "40 80 160" },
  { "2 regions=\"1,0,2,9\"", RAMP, "10 40 80 80" },
  { "2 regions=\"-5,-5,6,9;3,0,99,1\" outside=true", RAMP, "10 40 80 80" },
  { "2 roi-type=face", RAMP, RAMP },
  { "2 roi-type=face outside=true", RAMP, "20 40 80 160" },
};

GST_START_TEST (test_rows)
{
  const GreyCase *c = &rows[__i__ / 2];
  g_autofree gchar *line = g_strconcat (
      __i__ % 2 ? "oclconvolve kernel=" : "oclsepconv kernel-x=", c->line,
      NULL);

  assert_grey_case (&(GreyCase){ line, c->in, c->out });
}
GST_END_TEST;

#define NAMED(kernel) "oclconvolve border=constant bias=100 kernel=" kernel

static const GreyCase blocks[] = {
  { NAMED ("sharpen"), DOT, "100 96 100;96 120 96;100 96 100" },
  { NAMED ("emboss"), DOT, "108 104 100;104 104 96;100 96 92" },
  { NAMED ("laplacian"), DOT, "100 104 100;104 84 104;100 104 100" },
  { NAMED ("sobel"), DOT, "104 100 96;108 100 92;104 100 96" },
  { NAMED ("scharr"), DOT, "112 100 88;140 100 60;112 100 88" },
  { NAMED ("prewitt"), DOT, "104 100 96;104 100 96;104 100 96" },
  { NAMED ("\"box(2)\""), DOT, "100 100 100;100 101 101;100 101 101" },
  { NAMED ("\"motion(3,90)\" gain=3"), DOT,
      "100 104 100;100 104 100;100 104 100" },
  { NAMED ("\"1 2 3 4 5 6 7 8 9\""), DOT,
      "136 132 128;124 120 116;112 108 104" },
  { NAMED ("\"[[1. 2. 3.] [4. 5. 6.] [7. 8. 9.]]\" flip=true"), DOT,
      "104 108 112;116 120 124;128 132 136" },
  { NAMED ("\"1 2 3 4 5 6 7 8 9;\""), DOT,
      "100 100 100;124 120 116;100 100 100" },
  { "oclconvolve kernel=sobel response=magnitude gain=0.125 extent=valid",
      "0 3 6;4 7 10;8 11 14", "5" },
  { "oclsepconv kernel-x=\"-90 90\" kernel-y=\"0.01;-0.01\" extent=valid",
      "200 100;200 0", "90" },
  { "oclsepconv kernel-x=\"box(2)\" sharpen=2", RAMP, "0 30 60 120" },
};

GST_START_TEST (test_blocks)
{
  assert_grey_case (&blocks[__i__]);
}
GST_END_TEST;

static TestPicture *
new_flat (const gchar *format, const gint codes[4])
{
  TestPicture *picture =
      test_picture_new_noise (0, "format=%s,width=35,height=19", format);

  for (gint c = 0; c < picture->n_components; c++)
    test_picture_fill (picture, c, codes[c]);
  return picture;
}

#define EDGES "oclconvolve kernel=laplacian"

static const struct {
  const gchar *format, *line;
  gint in[4], out[4];
} flats[] = {
  { "NV12", EDGES, { 70, 30, 220 }, { 16, 128, 128 } },
  { "NV12,colorimetry=1:4:0:0", EDGES, { 70, 30, 220 }, { 0, 128, 128 } },
  { "NV12", EDGES " bias=255", { 70, 30, 220 }, { 235, 128, 128 } },
  { "NV12", "oclconvolve response=abs", { 70, 30, 220 }, { 70, 128, 128 } },
  { "UYVY", EDGES, { 70, 30, 220 }, { 16, 128, 128 } },
  { "P010_10LE", EDGES " bias=255", { 70, 30, 900 }, { 940, 512, 512 } },
  { "P010_10LE", EDGES " channels=luma", { 70, 30, 900 }, { 64, 30, 900 } },
  { "ARGB", EDGES, { 1, 2, 3, 200 }, { 0, 0, 0, 200 } },
  { "ARGB", EDGES " channels=red+alpha", { 1, 2, 3, 200 }, { 0, 2, 3, 0 } },
  { "GRAY16_LE", EDGES " bias=1", { 60000 }, { 257 } },
  { "GRAY16_LE", "oclsepconv sigma=0.5", { 65535 }, { 65535 } },
  { "GRAY16_LE", "oclsepconv sigma=7", { 65535 }, { 65535 } },
  { "GRAY16_LE", "oclsepconv sigma=31", { 65535 }, { 65535 } },
  { "GRAY16_LE", "oclsepconv sigma=256", { 54321 }, { 54321 } },
  { "GRAY16_LE", "oclsepconv kernel-x=\"box(2049)\"", { 65535 }, { 65535 } },
  { "GRAY16_LE", "oclconvolve kernel=\"disc(63.5)\"", { 65535 }, { 65535 } },
  { "NV12", "oclsepconv sigma=50", { 1, 255, 254 }, { 1, 255, 254 } },
};

GST_START_TEST (test_flats)
{
  g_autoptr (TestPicture) in = new_flat (flats[__i__].format, flats[__i__].in);
  g_autoptr (TestRig) rig = test_rig_new ("%s", flats[__i__].line);

  rig->packing = TEST_PACKING_PADDED;
  assert_flat (test_rig_process (rig, in), flats[__i__].out);
}
GST_END_TEST;

GST_START_TEST (test_defaults_change_nothing)
{
  g_autoptr (TestPicture) in = test_picture_new_noise (
      1, "format=%s,width=37,height=5", test_formats[__i__]);

  for (gint i = 0; i < 2 * TEST_N_PACKINGS; i++) {
    g_autoptr (TestRig) rig =
        test_rig_new ("%s", i % 2 ? "oclconvolve" : "oclsepconv");

    rig->packing = i / 2;
    assert_same (test_rig_process (rig, in), in);
  }
}
GST_END_TEST;

GST_START_TEST (test_fields_stay_apart)
{
  g_autoptr (TestPicture) in = test_picture_new_noise (
      0, "format=GRAY8,width=1,height=4,interlace-mode=mixed");
  g_autoptr (TestRig) rig =
      test_rig_new ("oclsepconv kernel-y=\"1 2 1\" normalize=true");

  memcpy (
      in->planes[0].codes, (gfloat[]){ 90, 10, 90, 10 }, 4 * sizeof (gfloat));
  for (gint i = 0; i < 4; i++) {
    in->is_interlaced = i % 2;
    assert_grey (
        test_rig_process (rig, in), i % 2 ? "90;10;90;10" : "50;50;50;50");
  }
}
GST_END_TEST;

static gchar *
write_file (const gchar *text)
{
  gchar *path = NULL;

  g_close (g_file_open_tmp ("kernel-XXXXXX.csv", &path, NULL), NULL);
  fail_unless (g_file_set_contents (path, text, -1, NULL));
  return path;
}

GST_START_TEST (test_last_kernel_set_holds)
{
  g_autofree gchar *path = write_file ("\xef\xbb\xbf"
                                       "1;0;0\r\n0;2;0\r\n0;0;3\r\n");
  g_autoptr (TestPicture) in = grey_new (DOT);
  g_autoptr (TestRig) rig = test_rig_new (
      "oclconvolve border=constant kernel=5 kernel-file=\"%s\"", path);

  assert_grey (test_rig_process (rig, in), "12 0 0;0 8 0;0 0 4");
  test_rig_set (rig, "kernel", "2");
  assert_grey (test_rig_process (rig, in), "0 0 0;0 8 0;0 0 0");
  test_rig_set (rig, "kernel-file", path);
  g_unlink (path);
  assert_grey (test_rig_process (rig, in), "12 0 0;0 8 0;0 0 4");
  test_rig_set (rig, "kernel-file", "");
  assert_grey (test_rig_process (rig, in), DOT);
}
GST_END_TEST;

GST_START_TEST (test_largest_kernel_file)
{
  const gint side = 127;
  g_autoptr (GString) text = g_string_new ("# as numpy.savetxt writes\n");
  g_autofree gdouble *taps = g_new (gdouble, (gsize) side * side);
  g_autoptr (TestPicture) in =
      test_picture_new_noise (2, "format=GRAY16_LE,width=33,height=21");
  g_autofree gchar *path = NULL;
  TestFilter filter = test_filter_default ();

  for (gint i = 0; i < side * side; i++) {
    gint tap = i * i % 1009;

    taps[i] = tap;
    g_string_append_printf (text, "%d.000000000000000000e+00%c", tap,
        i % side == side - 1 ? '\n' : ' ');
  }
  path = write_file (text->str);
  filter.kernel = taps;
  filter.size[0] = filter.size[1] = side;
  filter.normalize = TRUE;
  assert_right (
      test_run (in, "oclconvolve normalize=true kernel-file=\"%s\"", path),
      test_filter_reference_new (&filter, &in, 1, 0));
  g_unlink (path);
}
GST_END_TEST;

/* Either side of each sigma at which the method or the radius changes, the
 * pictures must differ by no more than rounding. */
GST_START_TEST (test_sigma_has_no_step)
{
  g_autoptr (TestPicture) in = grey_new_flat (1600, 3, 0);
  g_autoptr (TestRig) rig = test_rig_new ("oclsepconv sigma-y=0");
  g_autoptr (TestPicture) before = NULL;
  TestFilter filter = test_filter_default ();

  for (gint i = 0; i < 1600 * 3; i++)
    in->planes[0].codes[i] = i % 1600 < 800 ? 0 : 255;
  for (gint step = 0; step <= 800; step++) {
    g_autoptr (TestPicture) out = NULL;

    filter.sigma[0] = 256 * pow (6.5 / 256, step / 800.0);
    g_object_set (rig->element, "sigma", filter.sigma[0], NULL);
    out = test_rig_process (rig, in);
    /* A step of 0.46% moves no true value by more than 0.29. */
    fail_if (before && test_picture_distance (before, out) > 1,
        "a step of %g at sigma %g", test_picture_distance (before, out),
        filter.sigma[0]);
    if (step % 40 == 0)
      assert_right (test_rig_process (rig, in),
          test_filter_reference_new (&filter, &in, 1, 0));
    g_clear_pointer (&before, test_picture_free);
    before = g_steal_pointer (&out);
  }
}
GST_END_TEST;

static const gchar *const box_frames[] = {
  "format=NV12,width=333,height=71",
  "format=YUY2,width=131,height=66",
  "format=RGB,width=70,height=97",
  "format=RGBA64_LE,width=97,height=33",
  "format=GRAY16_LE,width=3,height=2",
  "format=GRAY16_LE,width=1,height=1",
};

/* A running sum folds back at each border, as often as the box outgrows the
 * frame. */
GST_START_TEST (test_long_boxes)
{
  static const gint lengths[] = { 192, 257, 2049 };
  g_autoptr (TestPicture) in =
      test_picture_new_noise (__i__, "%s", box_frames[__i__]);
  gdouble taps[2049];

  for (guint i = 0; i < TEST_N_BORDERS * G_N_ELEMENTS (lengths); i++) {
    TestFilter filter = test_filter_default ();
    gint length = lengths[i / TEST_N_BORDERS];
    g_autofree gchar *line = NULL;
    g_autoptr (TestRig) rig = NULL;

    for (gint tap = 0; tap < length; tap++)
      taps[tap] = 1.0 / length;
    filter.size[0] = filter.size[1] = length;
    filter.axes[0] = filter.axes[1] = taps;
    filter.border = i % TEST_N_BORDERS;
    /* Noise averages to grey, which would hide a tap too many. */
    filter.gain = 8;
    filter.bias = filter.border == TEST_BORDER_CONSTANT ? 0 : -7 * 127.5;
    line = test_filter_describe (&filter);
    rig = test_rig_new ("%s", line);
    assert_right (test_rig_process (rig, in),
        test_filter_reference_new (&filter, &in, 1, 0));
  }
}
GST_END_TEST;

GST_START_TEST (test_hundreds_of_regions)
{
  GstVideoRectangle faces[600];
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);
  g_autoptr (TestPicture) in =
      test_picture_new_noise (3, "format=NV12,width=641,height=361");
  g_autoptr (TestRig) rig =
      test_rig_new ("oclsepconv sigma=0.5 roi-type=face outside=%s",
          __i__ ? "true" : "false");
  GstBuffer *buffer = test_rig_prepare (rig, in);
  TestFilter filter = test_filter_default ();

  for (guint i = 0; i < G_N_ELEMENTS (faces); i++) {
    GstVideoRectangle *r = &faces[i];

    r->x = g_rand_int_range (rand, -9, 650);
    r->y = g_rand_int_range (rand, -9, 370);
    r->w = g_rand_int_range (rand, 1, 24);
    r->h = g_rand_int_range (rand, 1, 24);
    gst_buffer_add_video_region_of_interest_meta (
        buffer, "face", r->x, r->y, r->w, r->h);
  }
  gst_buffer_add_video_region_of_interest_meta (buffer, "car", 0, 0, 641, 361);
  filter.sigma[0] = filter.sigma[1] = 0.5;
  filter.regions = faces;
  filter.n_regions = G_N_ELEMENTS (faces);
  filter.outside = __i__;
  gst_harness_push (rig->harness, buffer);
  assert_right (
      test_rig_pull (rig), test_filter_reference_new (&filter, &in, 1, 0));
}
GST_END_TEST;

static const GreyCase region_types[] = {
  { "roi-type=face", RAMP, "20 20 40 80" },
  { "roi-type=*", RAMP, "20 40 40 80" },
  { "roi-type=car regions=\"3,0,1,1\"", RAMP, "10 40 40 160" },
  { "regions=\"3,0,1,1\"", RAMP, "10 20 40 160" },
  { "roi-type=face outside=true", RAMP, "10 40 80 160" },
};

GST_START_TEST (test_region_types)
{
  const GreyCase *c = &region_types[__i__];
  g_autoptr (TestPicture) in = grey_new (c->in);
  g_autoptr (TestRig) rig = test_rig_new ("oclconvolve gain=2 %s", c->line);
  GstBuffer *buffer = test_rig_prepare (rig, in);

  gst_buffer_add_video_region_of_interest_meta (buffer, "face", 0, 0, 1, 1);
  gst_buffer_add_video_region_of_interest_meta (buffer, "car", 1, 0, 1, 1);
  gst_harness_push (rig->harness, buffer);
  assert_grey (test_rig_pull (rig), c->out);
}
GST_END_TEST;

static Suite *
filters_suite (void)
{
  Suite *suite = suite_create ("filters");
  TCase *tc = test_case_new (suite, "general");

  tcase_add_loop_test (tc, test_rows, 0, 2 * G_N_ELEMENTS (rows));
  add_table_test (tc, test_blocks, blocks);
  add_table_test (tc, test_flats, flats);
  add_table_test (tc, test_defaults_change_nothing, test_formats);
  tcase_add_test (tc, test_fields_stay_apart);
  tcase_add_test (tc, test_last_kernel_set_holds);
  tcase_add_test (tc, test_largest_kernel_file);
  tcase_add_test (tc, test_sigma_has_no_step);
  add_table_test (tc, test_long_boxes, box_frames);
  tcase_add_loop_test (tc, test_hundreds_of_regions, 0, 2);
  add_table_test (tc, test_region_types, region_types);
  return suite;
}

GST_CHECK_MAIN (filters);
