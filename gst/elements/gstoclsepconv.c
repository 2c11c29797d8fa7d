/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-oclsepconv
 * @title: oclsepconv
 *
 * Blurs, sharpens or denoises video with a kernel for each axis.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! oclsepconv sigma=4 ! autovideosink
 * ]|
 */

#include "gstoclbasefilter.h"
#include "gstoclelements.h"
#include "maths/taps.h"

static constexpr gint MAX_SHARPEN = 1000;

G_DECLARE_FINAL_TYPE (
    GstOclSepConv, gst_ocl_sep_conv, GST, OCL_SEP_CONV, GstOclBaseFilter)

struct _GstOclSepConv {
  GstOclBaseFilter parent;
};

G_DEFINE_TYPE (GstOclSepConv, gst_ocl_sep_conv, GST_TYPE_OCL_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    oclsepconv, "oclsepconv", GST_RANK_NONE, gst_ocl_sep_conv_get_type ())

static void
gst_ocl_sep_conv_describe (GstOclSettings *settings, GstOclFilter *filter)
{
  static const gchar *const kernels[] = { "kernel-x", "kernel-y", "kernel-t" };
  static const gchar *const sigmas[] = { "sigma-x", "sigma-y" };

  for (gint axis = 0; axis < 3; axis++)
    filter->axes[axis] = gst_ocl_settings_ref_numbers (settings, kernels[axis]);
  for (gint axis = 0; axis < 2; axis++) {
    filter->sigma[axis] = gst_ocl_settings_double (settings, sigmas[axis]);
    if (filter->sigma[axis] < 0)
      filter->sigma[axis] = gst_ocl_settings_double (settings, "sigma");
  }
  filter->sharpen = gst_ocl_settings_double (settings, "sharpen");
}

static void
gst_ocl_sep_conv_class_init (GstOclSepConvClass *klass)
{
  GParamSpec *const pspecs[] = {
    gst_ocl_param_numbers ("kernel-x", "Kernel x",
        "Up to 2049 taps from left to right, as in \"1/4 1/2 1/4\", or box(n)",
        gst_ocl_taps_read_axis, NULL),
    gst_ocl_param_numbers ("kernel-y", "Kernel y",
        "Up to 2049 taps from top to bottom, as in \"-1 0 1\", or box(n)",
        gst_ocl_taps_read_axis, NULL),
    gst_ocl_param_numbers ("kernel-t", "Kernel t",
        "Up to 32 taps across frames, oldest first, as in \"1/4 1/2 1/4\", or "
        "box(n)",
        gst_ocl_taps_read_time, NULL),
    gst_ocl_param_double ("sigma", "Sigma",
        "A Gaussian blur on each axis that has no kernel: its standard "
        "deviation in luma pixels, 0 to 256; 1.5 softens, 20 hides a face",
        0, GST_OCL_MAX_SIGMA, 0),
    gst_ocl_param_double ("sigma-x", "Sigma x",
        "The horizontal sigma in luma pixels, 0 to 256; -1 follows sigma", -1,
        GST_OCL_MAX_SIGMA, -1),
    gst_ocl_param_double ("sigma-y", "Sigma y",
        "The vertical sigma in luma pixels, 0 to 256; -1 follows sigma", -1,
        GST_OCL_MAX_SIGMA, -1),
    gst_ocl_param_double ("sharpen", "Sharpen",
        "Unsharp mask: unless 0, out = in + sharpen * (in - filtered); try 0.8 "
        "with sigma=1.5",
        -MAX_SHARPEN, MAX_SHARPEN, 0),
    NULL,
  };

  gst_ocl_transform_class_install (klass, pspecs);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL separable convolution", "Filter/Effect/Video",
      "Blurs, sharpens or denoises video with a kernel for each axis",
      GST_OCL_AUTHOR);
  GST_OCL_BASE_FILTER_CLASS (klass)->describe = gst_ocl_sep_conv_describe;
}

static void
gst_ocl_sep_conv_init (GstOclSepConv *self)
{
}
