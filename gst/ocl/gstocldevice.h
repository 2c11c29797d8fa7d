/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gst/ocl/ocl-prelude.h>

G_BEGIN_DECLS

/**
 * GstOclDevice:
 * @id: the OpenCL handle
 * @name: the device's name
 * @platform_name: the name of its runtime
 * @is_cpu: whether kernels run on the host's processor
 * @shares_host_memory: whether frames reach it without a copy
 * @compute_units: cores or multiprocessors
 * @vector_width: floats in one of its registers
 * @max_group_size: the most work-items in a group
 * @local_memory: bytes of local memory for a group
 * @max_allocation: bytes in the largest buffer
 * @kind: "gpu" or "cpu", as the `device` property has them, or "accelerator"
 *
 * What is known of a device before it is opened.
 */
typedef struct {
  cl_device_id id;
  gchar *name;
  gchar *platform_name;
  gboolean is_cpu;
  gboolean shares_host_memory;
  guint compute_units;
  guint vector_width;
  gsize max_group_size;
  guint64 local_memory;
  guint64 max_allocation;
  const gchar *kind;

  /*< private >*/
  cl_device_type type;
  cl_platform_id platform;
  gpointer _gst_reserved[GST_PADDING - 1];
} GstOclDevice;

/**
 * gst_ocl_list_devices:
 * @error: set when there is no device, to say what to install
 *
 * Lists the usable devices of all platforms. A device's place in the list is
 * the index that selects it.
 *
 * Returns: (transfer full) (element-type GstOclDevice) (nullable): the devices
 */
GST_OCL_API GPtrArray *gst_ocl_list_devices (GError **error);

G_END_DECLS
