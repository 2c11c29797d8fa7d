/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the cases of variants.h against float64. Oclgrind is slow, so the
 * frames are only just large enough to have an interior. */

#include "check/expect.h"
#include "shim.h"
#include "variants.h"

static constexpr gint GAIN = 100;

/* A case in one of its formats. */
typedef struct {
  const Case *c;
  const gchar *format;
  TestBorder border;
} Run;

static void
in_each_format (const Case *c, gint index, void (*check) (Run run))
{
  g_auto (GStrv) formats = g_strsplit (c->formats, " ", 0);

  for (gint i = 0; formats[i]; i++) {
    /* Oclgrind's reports name no case. */
    g_printerr ("Case %d in %s\n", index, formats[i]);
    check ((Run){ c, formats[i], (index + i) % TEST_N_BORDERS });
  }
}

static gboolean
is_cpu (void)
{
  return gst_ocl_context_get_device (test_context_get ())->is_cpu;
}

static const GstVideoFormatInfo *
format_of (Run run)
{
  return gst_video_format_get_info (gst_video_format_from_string (run.format));
}

/* Each component, or field of one, has at least so many columns and rows. */
static TestPicture *
new_frame (Run run, gint columns, gint rows, gint seed)
{
  gint width = columns << format_of (run)->w_sub[1];
  gint height = rows << format_of (run)->h_sub[1];
  guint flags = run.c->flags;

  return test_picture_new_noise (seed, "format=%s,width=%d,height=%d%s",
      run.format, flags & ALIGNED ? GST_ROUND_UP_16 (width) : width | 1,
      (flags & INTERLACED ? 2 * height : height) | 1,
      flags & INTERLACED ? ",interlace-mode=interleaved" : "");
}

/* In a buffer of its exact size, so that a read past the end shows. */
static void
push_on_device (TestRig *rig, const TestPicture *picture, guint flags)
{
  GstOclContext *context = test_context_get ();
  g_autofree gpointer bytes = NULL;
  GstBuffer *buffer;
  cl_mem copy;
  gsize size;

  rig->packing = flags & PADDED ? TEST_PACKING_PADDED : TEST_PACKING_DEFAULT;
  buffer = test_rig_prepare (rig, picture);
  gst_buffer_extract_dup (
      buffer, 0, gst_buffer_get_size (buffer), &bytes, &size);
  copy = clCreateBuffer (gst_ocl_context_get_handle (context),
      CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, bytes, NULL);
  gst_buffer_replace_all_memory (
      buffer, gst_ocl_memory_new_wrapped (context, copy, size, NULL, NULL));
  clReleaseMemObject (copy);
  fail_unless_equals_int (gst_harness_push (rig->harness, buffer), GST_FLOW_OK);
}

static TestFilter
make_filter (const Case *c, const gdouble *taps)
{
  static const GstVideoRectangle regions[] = { { 1, 2, 35, 11 },
    { 5, 9, 500, 500 } };
  gboolean is_block = (c->flags & BLOCK) != 0;
  TestFilter f = test_filter_default ();

  for (gint axis = 0; axis < 3; axis++) {
    if (c->flags & GAUSSIAN && axis < 2) {
      f.sigma[axis] = c->size[axis];
    } else {
      f.size[axis] = MAX (c->size[axis], 1);
      f.axes[axis] = is_block ? NULL : taps;
    }
  }
  f.kernel = is_block ? taps : NULL;
  f.normalize = TRUE;
  f.response = c->flags & MAGNITUDE ? TEST_RESPONSE_MAGNITUDE
      : c->flags & ABS              ? TEST_RESPONSE_ABS
                                    : TEST_RESPONSE_LINEAR;
  f.sharpen = c->flags & SHARPEN ? 0.5 : 0;
  f.gain = c->flags & LARGE_GAIN ? GAIN : 1;
  f.extent = c->flags & FULL ? TEST_EXTENT_FULL : TEST_EXTENT_SAME;
  if (c->flags & OFF_CENTRE)
    f.anchor[0] = 0;
  if (c->flags & ONE_CHANNEL)
    f.channels = TEST_CHANNEL_LUMA | TEST_CHANNEL_GREEN;
  if (c->flags & (REGIONS | OUTSIDE)) {
    f.regions = regions;
    f.n_regions = G_N_ELEMENTS (regions);
    f.outside = (c->flags & OUTSIDE) != 0;
  }
  return f;
}

/* So that a large gain does not clip. */
static void
darken (TestPicture *picture)
{
  for (gint c = 0; c < picture->n_components; c++) {
    TestPlane *plane = &picture->planes[c];

    for (gint i = 0; i < plane->width * plane->height; i++)
      plane->codes[i] = floorf (plane->codes[i] / GAIN);
  }
}

static void
check_filter (Run run)
{
  const Case *c = run.c;
  gint count = MAX (c->size[2], 1), n_taps = c->size[0] * c->size[1] * count;
  const GstVideoFormatInfo *format = format_of (run);
  gint step = format->pixel_stride[format->n_components > 1] /
      (format->depth[0] > 8 ? 2 : 1);
  gboolean is_block = (c->flags & BLOCK) != 0;
  /* A CPU finishes 128 samples of a separable filter at once, and a GPU loads
   * up to 18 rows of a block's tile. */
  gint samples = !is_cpu () ? 26 : is_block ? 50 : 130;
  gint rows = is_cpu () || !is_block ? 19 : step == 4 ? 37 : 29;
  g_autoptr (GRand) rand = g_rand_new_with_seed (n_taps);
  g_autofree gdouble *taps = g_new (gdouble, n_taps);
  g_autoptr (GPtrArray) frames =
      g_ptr_array_new_with_free_func (test_picture_free);
  g_autofree gchar *line = NULL;
  g_autoptr (TestRig) rig = NULL;
  TestFilter filter = make_filter (c, taps);

  for (gint i = 0; i < n_taps; i++)
    taps[i] = c->flags & BOX ? 1 : g_rand_int_range (rand, 1, 100);
  filter.border = c->flags & BLACK_BORDER ? TEST_BORDER_CONSTANT : run.border;
  line = test_filter_describe (&filter);
  rig = test_rig_new ("%s", line);

  for (gint i = 0; i < count; i++) {
    TestPicture *frame =
        new_frame (run, ((c->columns ? c->columns : samples) + step - 1) / step,
            c->rows ? c->rows : rows, i);

    if (c->flags & LARGE_GAIN)
      darken (frame);
    push_on_device (rig, frame, c->flags);
    g_ptr_array_add (frames, frame);
  }
  for (gint i = 0; i < count; i++)
    assert_right (test_rig_pull (rig),
        test_filter_reference_new (
            &filter, (TestPicture **) frames->pdata, count, i));
}

/* Starts a live stream with another kernel, and holds back the next. */
static void
withhold_tuned (TestRig *rig, const TestPicture *in, TestInterpolation wanted)
{
  test_rig_set (rig, "interpolation", wanted ? "nearest" : "lower");
  gst_harness_set_live (rig->harness, TRUE);
  test_picture_free (test_rig_process (rig, in));
  shim_configure ("stall=-DTUNED=1");
  g_object_set (rig->element, "interpolation", wanted, NULL);
}

static void
check_warp (Run run)
{
  static const gdouble camera[] = { 60, 0, 20, 0, 60, 12, 0, 0, 1 };
  static const gdouble distortion[8] = { -0.1, 0.02, 0.002, 0.001 };
  const Case *c = run.c;
  gint columns = is_cpu () ? 41 : 15, rows = is_cpu () ? 21 : 33;
  g_autoptr (TestPicture) in = new_frame (
      run, c->columns ? c->columns : columns, c->rows ? c->rows : rows, 0);
  TestWarp warp = test_warp_default ();
  g_autofree gchar *line = NULL;
  g_autoptr (TestRig) rig = NULL;

  warp.interpolation = c->interpolation;
  warp.border = run.border;
  warp.background = 0x80c04020;
  warp.angle = c->flags & STEEP ? 50 : 3;
  warp.zoom = c->flags & SHRINK ? 0.8 : 1.05;
  if (c->flags & (PINHOLE | FISHEYE)) {
    warp.camera = camera;
    warp.distortion = distortion;
    warp.is_fisheye = (c->flags & FISHEYE) != 0;
  }
  line = test_warp_describe (&warp);

  /* The tuned kernel may be left from another case. */
  if (c->flags & UNTUNED)
    test_context_release ();
  rig = test_rig_new ("%s", line);
  if (c->flags & UNTUNED)
    withhold_tuned (rig, in, c->interpolation);
  push_on_device (rig, in, c->flags);
  shim_configure ("");
  assert_right (test_rig_pull (rig), test_warp_reference_new (&warp, in));
}

#define TABLE_TEST(name, check) \
  GST_START_TEST (test_##name) \
  { \
    in_each_format (&name##_cases[__i__], __i__, check); \
  } \
  GST_END_TEST

TABLE_TEST (dense, check_filter);
TABLE_TEST (separable, check_filter);
TABLE_TEST (passes, check_filter);
TABLE_TEST (limits, check_filter);
TABLE_TEST (warp, check_warp);

GST_START_TEST (test_pattern)
{
  static const gchar *const patterns[] = { "x", "y", "frame", "channel",
    "noise" };
  gint pattern = __i__ % (gint) G_N_ELEMENTS (patterns), changes = 0;
  gboolean is_noise = g_str_equal (patterns[pattern], "noise");
  g_autofree gchar *caps =
      g_strdup_printf ("video/x-raw,format=%s,width=%d,height=3,framerate=25/1",
          test_formats[__i__ / 2], __i__ % 2 ? 32 : 19);
  g_autoptr (GstContext) context =
      gst_context_new_ocl_context (test_context_get ());
  g_autoptr (GstElement) source =
      gst_object_ref_sink (gst_parse_launch ("ocltestsrc num-buffers=1", NULL));
  TestRig rig = { .harness =
                      gst_harness_new_with_element (source, NULL, "src") };
  g_autoptr (GstBuffer) buffer = NULL;
  g_autoptr (TestPicture) out = NULL;

  gst_util_set_object_arg (G_OBJECT (source), "pattern", patterns[pattern]);
  gst_element_set_context (source, context);
  gst_harness_set_sink_caps_str (rig.harness, caps);
  gst_harness_play (rig.harness);
  buffer = gst_harness_pull (rig.harness);
  out = test_rig_unpack (&rig, buffer);
  gst_harness_teardown (rig.harness);

  for (gint c = 0; c < out->n_components; c++) {
    const TestPlane *plane = &out->planes[c];

    for (gint i = 0; i < plane->width * plane->height; i++) {
      gint ramps[] = { i % plane->width, i / plane->width, 0, c };

      if (is_noise)
        changes += plane->codes[i] != plane->codes[0];
      else
        fail_unless_equals_int ((gint) plane->codes[i], ramps[pattern]);
    }
  }
  fail_if (is_noise && changes < 2 * out->info.width);
}
GST_END_TEST;

static Suite *
variants_suite (void)
{
  Suite *suite = suite_create ("variants");
  TCase *tc = test_case_new (suite, "general");

  add_table_test (tc, test_dense, dense_cases);
  add_table_test (tc, test_separable, separable_cases);
  add_table_test (tc, test_passes, passes_cases);
  add_table_test (tc, test_warp, warp_cases);
  add_table_test (tc, test_limits, limits_cases);
  tcase_add_loop_test (tc, test_pattern, 0, 2 * TEST_N_FORMATS);
  return suite;
}

GST_CHECK_MAIN (variants);
