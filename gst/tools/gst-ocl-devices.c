/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lists the OpenCL devices that the `device` property can choose. */

#include <gst/ocl/ocl.h>

#include <locale.h>
#include <stdlib.h>

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) options = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) devices = NULL;

  setlocale (LC_ALL, "");
  g_option_context_set_summary (options,
      "Lists the OpenCL devices. The elements' device property and "
      "GST_OCL_DEVICE take\nan index from this list, gpu, cpu, or part of a "
      "name.");
  if (g_option_context_parse (options, &argc, &argv, &error))
    devices = gst_ocl_list_devices (&error);
  if (!devices) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }
  for (guint i = 0; i < devices->len; i++) {
    const GstOclDevice *device = devices->pdata[i];

    g_print ("%u: %s (%s, %u compute units, %s)\n", i, device->name,
        device->kind, device->compute_units, device->platform_name);
  }
  return EXIT_SUCCESS;
}
