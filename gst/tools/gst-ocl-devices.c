/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Lists the OpenCL devices that the `device` property can choose. */

#include <gst/ocl/ocl.h>

#include <locale.h>
#include <stdlib.h>

int
main (void)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) devices = NULL;

  setlocale (LC_ALL, "");
  devices = gst_ocl_list_devices (&error);
  if (!devices) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }
  for (guint i = 0; i < devices->len; i++) {
    const GstOclDevice *device = devices->pdata[i];

    g_print ("%u: %s (%s, %u compute units, %s)\n", i, device->name,
        device->is_cpu ? "cpu" : "gpu", device->compute_units,
        device->platform_name);
  }
  return EXIT_SUCCESS;
}
