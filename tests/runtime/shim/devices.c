/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the shim says of platforms and devices. */

#include "shim-private.h"

#include <CL/cl_ext.h>
#include <string.h>

static constexpr gint MAX_LISTED = 16;

/* Only their addresses matter. */
static gint empty_platform, second_device;
#define EMPTY_PLATFORM ((cl_platform_id) &empty_platform)
#define SECOND_DEVICE ((cl_device_id) &second_device)

/* The device that does the second one's work. */
static cl_device_id understudy;

cl_device_id
shim_real_device (cl_device_id device)
{
  return device == SECOND_DEVICE ? g_atomic_pointer_get (&understudy) : device;
}

static cl_int
give_list (gconstpointer list, cl_uint length, cl_uint room, gpointer result,
    cl_uint *count)
{
  if (result)
    memcpy (result, list, MIN (length, room) * sizeof (gpointer));
  if (count)
    *count = length;
  return CL_SUCCESS;
}

cl_int
clGetPlatformIDs (
    cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
  ShimDisguise disguise = shim_get_disguise ();
  cl_platform_id list[1 + MAX_LISTED] = { EMPTY_PLATFORM };
  cl_uint added = disguise.has_empty_platform, count;
  cl_int status;

  if (shim_call_fails (__func__))
    return CL_OUT_OF_HOST_MEMORY;
  if (disguise.has_no_platform)
    return CL_PLATFORM_NOT_FOUND_KHR;
  status = REAL (clGetPlatformIDs, MAX_LISTED, list + added, &count);
  if (status != CL_SUCCESS)
    return status;
  return give_list (list, added + MIN (count, MAX_LISTED), num_entries,
      platforms, num_platforms);
}

cl_int
clGetPlatformInfo (cl_platform_id platform, cl_platform_info param_name,
    size_t size, void *value, size_t *size_ret)
{
  if (shim_call_fails (__func__) || platform == EMPTY_PLATFORM)
    return CL_OUT_OF_HOST_MEMORY;
  return REAL (clGetPlatformInfo, platform, param_name, size, value, size_ret);
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type device_type,
    cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices)
{
  cl_device_id list[MAX_LISTED + 1];
  cl_uint count;
  cl_int status;

  if (shim_call_fails (__func__))
    return CL_OUT_OF_HOST_MEMORY;
  if (platform == EMPTY_PLATFORM)
    return CL_DEVICE_NOT_FOUND;
  status =
      REAL (clGetDeviceIDs, platform, device_type, MAX_LISTED, list, &count);
  if (status != CL_SUCCESS)
    return status;

  count = MIN (count, MAX_LISTED);
  g_atomic_pointer_compare_and_exchange (&understudy, NULL, list[0]);
  if (shim_get_disguise ().has_second_device &&
      list[0] == shim_real_device (SECOND_DEVICE))
    list[count++] = SECOND_DEVICE;
  return give_list (list, count, num_entries, devices, num_devices);
}

static void
pose (cl_device_info name, gboolean is_cpu, gboolean is_unified, gpointer value)
{
  if (name == CL_DEVICE_TYPE)
    *(cl_device_type *) value =
        is_cpu ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  else if (name == CL_DEVICE_HOST_UNIFIED_MEMORY)
    *(cl_bool *) value = is_unified;
  else if (name == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)
    *(cl_uint *) value = is_cpu ? 16 : 1;
}

static void
lower_limit (const ShimDisguise *disguise, cl_device_info name, gpointer value)
{
  size_t *items = value;
  cl_ulong *bytes = value;
  cl_uint *lanes = value;

  if (name == CL_DEVICE_MAX_WORK_GROUP_SIZE)
    *items = MIN (*items, disguise->max_group);
  else if (name == CL_DEVICE_LOCAL_MEM_SIZE)
    *bytes = MIN (*bytes, disguise->local_memory);
  else if (name == CL_DEVICE_MAX_MEM_ALLOC_SIZE)
    *bytes = MIN (*bytes, disguise->max_allocation);
  else if (name == CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT)
    *lanes = MIN (*lanes, disguise->vector_width);
}

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info param_name, size_t size,
    void *value, size_t *size_ret)
{
  ShimDisguise disguise = shim_get_disguise ();
  gboolean is_second = device == SECOND_DEVICE;
  cl_int status;

  if (shim_call_fails (__func__))
    return CL_OUT_OF_HOST_MEMORY;
  status = REAL (clGetDeviceInfo, shim_real_device (device), param_name, size,
      value, size_ret);
  if (status != CL_SUCCESS || !value)
    return status;

  if (is_second && param_name == CL_DEVICE_NAME)
    g_strlcpy (value, SHIM_SECOND_DEVICE, size);
  if (is_second || disguise.poses_discrete)
    pose (param_name, FALSE, FALSE, value);
  else if (disguise.poses_unified || disguise.poses_cpu)
    pose (param_name, disguise.poses_cpu, TRUE, value);
  lower_limit (&disguise, param_name, value);
  return CL_SUCCESS;
}

cl_int
clGetKernelWorkGroupInfo (cl_kernel kernel, cl_device_id device,
    cl_kernel_work_group_info param_name, size_t size, void *value,
    size_t *size_ret)
{
  ShimDisguise disguise = shim_get_disguise ();
  cl_int status;

  if (shim_call_fails (__func__))
    return CL_OUT_OF_HOST_MEMORY;
  status = REAL (clGetKernelWorkGroupInfo, kernel, shim_real_device (device),
      param_name, size, value, size_ret);
  if (status == CL_SUCCESS && value && param_name == CL_KERNEL_WORK_GROUP_SIZE)
    lower_limit (&disguise, CL_DEVICE_MAX_WORK_GROUP_SIZE, value);
  return status;
}
