/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstoclelements.h"

GST_DEBUG_CATEGORY (gst_ocl_element_debug);

/* Makes no OpenCL call: devices are opened when an element starts. */
static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (
      gst_ocl_element_debug, "oclelements", 0, "OpenCL video elements");

  return GST_ELEMENT_REGISTER (oclconvolve, plugin) &&
      GST_ELEMENT_REGISTER (oclsepconv, plugin) &&
      GST_ELEMENT_REGISTER (oclwarp, plugin) &&
      GST_ELEMENT_REGISTER (ocltestsrc, plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, ocl,
    "Video filters and warps on any OpenCL device", plugin_init, VERSION,
    "LGPL", PACKAGE, "Unknown package origin")
