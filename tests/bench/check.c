/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "check.h"

#include <gst/base/gstbasesrc.h>

#include "common/reference.h"
#include "maths/geometry.h"
#include "maths/taps.h"

static constexpr gint SPOTS = 200;

typedef GstOclNumbers *(*Reader) (const gchar *text, GError **error);

static GstOclNumbers *
read_coordinates (const gchar *text, GError **error)
{
  return gst_ocl_numbers_parse (text, GST_OCL_NUMBERS_COORDINATES, error);
}

/* NULL if the property is unset. `kept` owns the result. */
static const GstOclNumbers *
get_numbers (
    GstElement *element, const gchar *name, Reader read, GPtrArray *kept)
{
  g_autofree gchar *text = NULL;
  GstOclNumbers *numbers = NULL;

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (element), name))
    g_object_get (element, name, &text, NULL);
  if (text && *text && (numbers = read (text, NULL)))
    g_ptr_array_add (kept, numbers);
  return numbers;
}

static void
get_taps (GstElement *element, TestFilter *filter, GPtrArray *kept)
{
  static const gchar *const axes[] = { "kernel-x", "kernel-y", "kernel-t" };
  const GstOclNumbers *taps =
      get_numbers (element, "kernel", gst_ocl_taps_read_kernel, kept);
  gdouble sigma;

  if (taps) {
    filter->kernel = taps->values;
    filter->size[0] = taps->width;
    filter->size[1] = taps->height;
    filter->size[2] = taps->frames;
    return;
  }
  g_object_get (element, "sigma", &sigma, "sharpen", &filter->sharpen, NULL);
  for (gint axis = 0; axis < 3; axis++) {
    taps = get_numbers (element, axes[axis], gst_ocl_taps_read_axis, kept);
    if (taps) {
      filter->axes[axis] = taps->values;
      filter->size[axis] = gst_ocl_numbers_count (taps);
    } else if (axis < 2) {
      filter->sigma[axis] = sigma;
    }
  }
}

/* It reads the properties that rows set; any other would show as a fault. */
static gchar *
check_filter (
    GstElement *element, GPtrArray *in, const TestPicture *out, GPtrArray *kept)
{
  const GstOclNumbers *boxes =
      get_numbers (element, "regions", read_coordinates, kept);
  g_autofree GstVideoRectangle *regions =
      boxes ? g_new (GstVideoRectangle, boxes->height) : NULL;
  g_autoptr (TestReference) reference = NULL;
  TestFilter filter = test_filter_default ();

  g_object_get (element, "normalize", &filter.normalize, "gain", &filter.gain,
      "bias", &filter.bias, "response", &filter.response, "border",
      &filter.border, "extent", &filter.extent, "channels", &filter.channels,
      "outside", &filter.outside, NULL);
  get_taps (element, &filter, kept);
  for (gint i = 0; boxes && i < boxes->height; i++) {
    const gdouble *box = boxes->values + (gsize) i * boxes->width;

    regions[filter.n_regions++] = (GstVideoRectangle){ (gint) box[0],
      (gint) box[1], (gint) box[2], (gint) box[3] };
  }
  filter.regions = regions;

  reference = test_filter_reference_new (&filter,
      (TestPicture *const *) in->pdata, (gint) in->len, (gint) in->len - 1);
  return test_reference_check (reference, out, SPOTS);
}

/* The reference knows no `fit`, which for a rotation is just a zoom. */
static gdouble
zoom_to_fit (GstOclFit fit, gdouble degrees, const GstVideoInfo *info)
{
  gdouble radians = degrees * G_PI / 180;
  gdouble aspect = (gdouble) MAX (info->width, info->height) /
      MIN (info->width, info->height);
  gdouble growth = fabs (cos (radians)) + aspect * fabs (sin (radians));

  if (fit == GST_OCL_FIT_EXPAND)
    return 1;
  return fit == GST_OCL_FIT_COVER ? growth : 1 / growth;
}

static const gdouble *
get_values (GstElement *element, const gchar *name, GPtrArray *kept)
{
  const GstOclNumbers *numbers =
      get_numbers (element, name, read_coordinates, kept);

  return numbers ? numbers->values : NULL;
}

/* Rows give matrices all 9 values, and a pinhole lens all 8. */
static gchar *
check_warp (GstElement *element, const TestPicture *in, const TestPicture *out,
    GPtrArray *kept)
{
  const gdouble centred[] = { 1, 0, (out->info.width - in->info.width) / 2.0, 0,
    1, (out->info.height - in->info.height) / 2.0, 0, 0, 1 };
  g_autoptr (TestReference) reference = NULL;
  TestWarp warp = test_warp_default ();
  GstOclLensModel lens;
  GstOclFit fit;

  g_object_get (element, "angle", &warp.angle, "interpolation",
      &warp.interpolation, "cubic-a", &warp.cubic_a, "antialias",
      &warp.antialias, "border", &warp.border, "lens", &lens, "fit", &fit,
      NULL);
  warp.width = out->info.width;
  warp.height = out->info.height;
  warp.is_fisheye = lens == GST_OCL_LENS_FISHEYE;
  warp.camera = get_values (element, "camera-matrix", kept);
  warp.distortion = get_values (element, "distortion", kept);
  warp.matrix = get_values (element, "matrix", kept);
  warp.src_corners = get_values (element, "src-corners", kept);
  warp.dst_corners = get_values (element, "dst-corners", kept);
  if (fit != GST_OCL_FIT_NONE) {
    warp.matrix = centred;
    warp.zoom = zoom_to_fit (fit, warp.angle, &in->info);
  }

  reference = test_warp_reference_new (&warp, in);
  return test_reference_check (reference, out, SPOTS);
}

/* ocltestsrc's pattern `x`, in the first component of an 8-bit format. */
static gchar *
check_ramp (const TestPicture *out)
{
  for (gint x = 0; x < out->info.width; x++)
    if (*test_picture_at (out, 0, x, x % out->info.height) !=
        (gfloat) (x % 256))
      return g_strdup_printf ("the ramp is wrong in column %d", x);
  return NULL;
}

static gpointer
unpack (gpointer sample)
{
  GstVideoInfo info;

  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  return test_picture_unpack (gst_sample_get_buffer (sample), &info);
}

Figure
bench_check (GstElement *element, GPtrArray *in, GPtrArray *out)
{
  g_autoptr (GPtrArray) kept =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_ocl_numbers_unref);
  g_autoptr (GPtrArray) inputs =
      g_ptr_array_new_with_free_func (test_picture_free);
  g_autoptr (TestPicture) output = NULL;
  g_autofree gchar *fault = NULL;
  GThread *beside;

  if (out->len == 0 || (in->len != out->len && !GST_IS_BASE_SRC (element)))
    return bench_failure ("%s made %u frames of %u", GST_OBJECT_NAME (element),
        out->len, in->len);

  /* Unpacking a large frame takes as long as timing it. */
  beside = g_thread_new ("unpack", unpack, out->pdata[out->len - 1]);
  for (guint i = 0; i < in->len; i++)
    g_ptr_array_add (inputs, unpack (in->pdata[i]));
  output = g_thread_join (beside);

  if (GST_IS_BASE_SRC (element))
    fault = check_ramp (output);
  else if (g_str_equal (G_OBJECT_TYPE_NAME (element), "GstOclWarp"))
    fault = check_warp (element, inputs->pdata[in->len - 1], output, kept);
  else
    fault = check_filter (element, inputs, output, kept);
  return fault ? bench_failure ("%s: %s", GST_OBJECT_NAME (element), fault)
               : (Figure){};
}

Figure
bench_check_not_blank (GPtrArray *samples)
{
  g_autoptr (TestPicture) picture =
      samples->len ? unpack (samples->pdata[0]) : NULL;
  gdouble mean = 0;

  for (gint x = 0; picture && x < picture->info.width; x++)
    mean += *test_picture_at (picture, 0, x, picture->info.height / 2) /
        (gdouble) picture->info.width;
  /* Every filter keeps the mean of noise, which is mid-grey. */
  return fabs (mean - 128) < 64 ? (Figure){}
                                : bench_failure ("It drew no picture");
}
