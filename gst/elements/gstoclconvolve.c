/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-oclconvolve
 * @title: oclconvolve
 *
 * Filters video with any 1D, 2D or 3D kernel.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! oclconvolve kernel=emboss ! autovideosink
 * ]|
 */

#include "gstoclbasefilter.h"
#include "gstoclelements.h"
#include "maths/taps.h"

G_DECLARE_FINAL_TYPE (
    GstOclConvolve, gst_ocl_convolve, GST, OCL_CONVOLVE, GstOclBaseFilter)

struct _GstOclConvolve {
  GstOclBaseFilter parent;
};

G_DEFINE_TYPE (GstOclConvolve, gst_ocl_convolve, GST_TYPE_OCL_BASE_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    oclconvolve, "oclconvolve", GST_RANK_NONE, gst_ocl_convolve_get_type ())

static void
gst_ocl_convolve_describe (GstOclSettings *settings, GstOclFilter *filter)
{
  filter->kernel = gst_ocl_settings_ref_numbers (settings, "kernel");
  if (!filter->kernel)
    filter->kernel = gst_ocl_settings_ref_numbers (settings, "kernel-file");
}

static void
gst_ocl_convolve_class_init (GstOclConvolveClass *klass)
{
  GParamSpec *const pspecs[] = {
    gst_ocl_param_numbers ("kernel", "Kernel",
        "Up to 127x127 taps, with ; between rows and | between up to 32 "
        "frames (oldest first): \"0 -1 0; -1 5 -1; 0 -1 0\". One row of 9, 25"
        " or 49 is a square unless it ends with ;. Or sharpen, emboss, "
        "laplacian, sobel, scharr, prewitt, or in pixels box(n), "
        "disc(radius), motion(length,degrees clockwise)",
        gst_ocl_taps_read_kernel, "kernel-file"),
    gst_ocl_param_numbers ("kernel-file", "Kernel file",
        "A text file of taps as numpy.savetxt or a spreadsheet saves it, such "
        "as psf.csv; read when set, and replaces kernel",
        gst_ocl_taps_read_file, "kernel"),
    NULL,
  };

  gst_ocl_transform_class_install (klass, pspecs);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL convolution", "Filter/Effect/Video",
      "Filters video with a 1D, 2D or 3D kernel", GST_OCL_AUTHOR);
  GST_OCL_BASE_FILTER_CLASS (klass)->describe = gst_ocl_convolve_describe;
}

static void
gst_ocl_convolve_init (GstOclConvolve *self)
{
}
