/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finding devices, and choosing one. */

#include "gstocl-private.h"

#include <string.h>

static constexpr gint MAX_LISTED = 64;

#define QUERY(device, what, value) \
  (clGetDeviceInfo ((device)->id, what, sizeof (value), &(value), NULL) == \
      CL_SUCCESS)

/* Simulators claim every type, and are treated as GPUs. */
static const gchar *
kind_of (cl_device_type type)
{
  if (type & CL_DEVICE_TYPE_GPU)
    return "gpu";
  return type & CL_DEVICE_TYPE_CPU ? "cpu" : "accelerator";
}

GstOclDevice *
gst_ocl_device_new (cl_device_id id)
{
  g_autofree GstOclDevice *device = g_new0 (GstOclDevice, 1);
  gchar name[1024], platform_name[1024];
  cl_bool available, has_compiler, unified;
  size_t item_sizes[8];

  device->id = id;
  if (!QUERY (device, CL_DEVICE_NAME, name) ||
      !QUERY (device, CL_DEVICE_TYPE, device->type) ||
      !QUERY (device, CL_DEVICE_AVAILABLE, available) ||
      !QUERY (device, CL_DEVICE_COMPILER_AVAILABLE, has_compiler) ||
      !QUERY (device, CL_DEVICE_HOST_UNIFIED_MEMORY, unified) ||
      !QUERY (device, CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units) ||
      !QUERY (
          device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, device->vector_width) ||
      !QUERY (device, CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size) ||
      !QUERY (device, CL_DEVICE_MAX_WORK_ITEM_SIZES, item_sizes) ||
      !QUERY (device, CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory) ||
      !QUERY (device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_allocation) ||
      clGetDeviceInfo (id, CL_DEVICE_PLATFORM, sizeof (cl_platform_id),
          &device->platform, NULL) != CL_SUCCESS ||
      clGetPlatformInfo (device->platform, CL_PLATFORM_NAME,
          sizeof platform_name, platform_name, NULL) != CL_SUCCESS ||
      !available || !has_compiler)
    return NULL;

  device->name = g_utf8_make_valid (g_strstrip (name), -1);
  device->platform_name = g_utf8_make_valid (platform_name, -1);
  device->kind = kind_of (device->type);
  device->is_cpu = g_str_equal (device->kind, "cpu");
  device->shares_host_memory = unified || device->is_cpu;
  device->max_group_size = MIN (device->max_group_size, item_sizes[0]);
  return g_steal_pointer (&device);
}

void
gst_ocl_device_free (GstOclDevice *device)
{
  g_free (device->name);
  g_free (device->platform_name);
  g_free (device);
}

cl_context
gst_ocl_device_create_context (const GstOclDevice *device, cl_int *status)
{
  cl_context_properties properties[] = { CL_CONTEXT_PLATFORM,
    (cl_context_properties) device->platform, 0 };

  return clCreateContext (properties, 1, &device->id, NULL, NULL, status);
}

static void
add_platform (GPtrArray *devices, cl_platform_id platform)
{
  cl_device_id ids[MAX_LISTED];
  cl_uint count;

  if (clGetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, MAX_LISTED, ids, &count) !=
      CL_SUCCESS)
    return;
  for (guint i = 0; i < MIN (count, MAX_LISTED); i++) {
    GstOclDevice *device = gst_ocl_device_new (ids[i]);

    if (device)
      g_ptr_array_add (devices, device);
  }
}

GPtrArray *
gst_ocl_list_devices (GError **error)
{
  /* Not every runtime survives being started by two threads at once. */
  static GMutex lock;
  g_autoptr (GPtrArray) devices =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_ocl_device_free);
  cl_platform_id platforms[MAX_LISTED];
  cl_uint count;
  GstOclHostState *host;

  g_mutex_lock (&lock);
  host = gst_ocl_host_state_save ();
  if (clGetPlatformIDs (MAX_LISTED, platforms, &count) == CL_SUCCESS)
    for (guint i = 0; i < MIN (count, MAX_LISTED); i++)
      add_platform (devices, platforms[i]);
  gst_ocl_host_state_restore (host);
  g_mutex_unlock (&lock);

  if (devices->len == 0) {
    g_set_error_literal (error, GST_OCL_ERROR, CL_DEVICE_NOT_FOUND,
        "No OpenCL device found. Install your GPU's OpenCL driver "
        "(nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd), or "
        "pocl-opencl-icd to run on the CPU.");
    return NULL;
  }
  return g_steal_pointer (&devices);
}

gboolean
gst_ocl_selector_is_auto (const gchar *selector)
{
  return !selector || !*selector || !g_ascii_strcasecmp (selector, "auto");
}

gboolean
gst_ocl_device_matches (
    const GstOclDevice *device, GPtrArray *devices, const gchar *selector)
{
  g_autofree gchar *name = NULL, *part = NULL;
  guint64 index;

  if (gst_ocl_selector_is_auto (selector))
    return TRUE;
  if (!g_ascii_strcasecmp (selector, "cpu") ||
      !g_ascii_strcasecmp (selector, "gpu"))
    return !g_ascii_strcasecmp (selector, device->kind);
  /* Larger numbers are model names, such as 4090. */
  if (g_ascii_string_to_unsigned (selector, 10, 0, 99, &index, NULL))
    return index < devices->len &&
        ((GstOclDevice *) devices->pdata[index])->id == device->id;

  name = g_ascii_strdown (device->name, -1);
  part = g_ascii_strdown (selector, -1);
  return strstr (name, part) != NULL;
}

/* A card of its own, then a built-in GPU, then the CPU; then size. */
static guint64
rank (const GstOclDevice *device)
{
  guint64 tier = 0;

  if (device->type & CL_DEVICE_TYPE_GPU)
    tier = device->shares_host_memory ? 2 : 3;
  else if (device->is_cpu)
    tier = 1;
  return tier << 32 | device->compute_units;
}

cl_device_id
gst_ocl_device_choose (const gchar *selector, GError **error)
{
  g_autoptr (GPtrArray) devices = gst_ocl_list_devices (error);
  g_autoptr (GString) found = g_string_new (NULL);
  const GstOclDevice *best = NULL;

  if (!devices)
    return NULL;

  for (guint i = 0; i < devices->len; i++) {
    const GstOclDevice *device = devices->pdata[i];

    g_string_append_printf (
        found, "\n  %u: %s (%s)", i, device->name, device->kind);
    if (gst_ocl_device_matches (device, devices, selector) &&
        (!best || rank (device) > rank (best)))
      best = device;
  }
  if (!best) {
    g_set_error (error, GST_OCL_ERROR, CL_DEVICE_NOT_FOUND,
        "No OpenCL device matches device=\"%s\". Found:%s", selector,
        found->str);
    return NULL;
  }
  return best->id;
}
