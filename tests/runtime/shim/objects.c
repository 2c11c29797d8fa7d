/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The calls that make and release objects. The plugin names one device at a
 * time, and so does the shim. */

#include "shim-private.h"

#include <string.h>

static constexpr gint STALE_BYTE = 0xa5;

#define COUNTED(Kind, type, name) \
  cl_int clRetain##Kind (type name) \
  { \
    return REAL (clRetain##Kind, shim_hold (name)); \
  } \
  cl_int clRelease##Kind (type name) \
  { \
    return REAL (clRelease##Kind, shim_drop (name)); \
  }

COUNTED (Context, cl_context, context)
COUNTED (CommandQueue, cl_command_queue, command_queue)
COUNTED (MemObject, cl_mem, memobj)
COUNTED (Program, cl_program, program)
COUNTED (Kernel, cl_kernel, kernel)
COUNTED (Event, cl_event, event)

cl_context
clCreateContext (const cl_context_properties *properties, cl_uint num_devices,
    const cl_device_id *devices,
    void (*notify) (const char *, const void *, size_t, void *),
    void *user_data, cl_int *errcode_ret)
{
  cl_device_id device = shim_real_device (devices[0]);

  if (shim_call_fails (__func__))
    return shim_refuse (errcode_ret, CL_DEVICE_NOT_AVAILABLE);
  return shim_hold (REAL (
      clCreateContext, properties, 1, &device, notify, user_data, errcode_ret));
}

cl_command_queue
clCreateCommandQueue (cl_context context, cl_device_id device,
    cl_command_queue_properties properties, cl_int *errcode_ret)
{
  if (shim_call_fails (__func__))
    return shim_refuse (errcode_ret, CL_OUT_OF_RESOURCES);
  return shim_hold (REAL (clCreateCommandQueue, context,
      shim_real_device (device), properties, errcode_ret));
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size,
    void *host_ptr, cl_int *errcode_ret)
{
  ShimDisguise disguise = shim_get_disguise ();
  g_autofree gpointer stale = NULL;

  if (shim_call_fails (__func__))
    return shim_refuse (errcode_ret, CL_MEM_OBJECT_ALLOCATION_FAILURE);
  if (size > disguise.max_allocation)
    return shim_refuse (errcode_ret, CL_INVALID_BUFFER_SIZE);

  /* A card's new memory holds whatever was there before. */
  if (disguise.poses_discrete && !host_ptr && size > 0) {
    stale = g_malloc (size);
    host_ptr = memset (stale, STALE_BYTE, size);
    flags |= CL_MEM_COPY_HOST_PTR;
  }
  return shim_hold (
      REAL (clCreateBuffer, context, flags, size, host_ptr, errcode_ret));
}

cl_program
clCreateProgramWithSource (cl_context context, cl_uint count,
    const char **strings, const size_t *lengths, cl_int *errcode_ret)
{
  if (shim_call_fails (__func__))
    return shim_refuse (errcode_ret, CL_OUT_OF_HOST_MEMORY);
  return shim_hold (REAL (clCreateProgramWithSource, context, count, strings,
      lengths, errcode_ret));
}

cl_program
clCreateProgramWithBinary (cl_context context, cl_uint num_devices,
    const cl_device_id *device_list, const size_t *lengths,
    const unsigned char **binaries, cl_int *binary_status, cl_int *errcode_ret)
{
  cl_device_id device = shim_real_device (device_list[0]);

  if (shim_call_fails (__func__))
    return shim_refuse (errcode_ret, CL_OUT_OF_HOST_MEMORY);
  return shim_hold (REAL (clCreateProgramWithBinary, context, 1, &device,
      lengths, binaries, binary_status, errcode_ret));
}

cl_int
clBuildProgram (cl_program program, cl_uint num_devices,
    const cl_device_id *device_list, const char *options,
    void (*notify) (cl_program, void *), void *user_data)
{
  if (shim_call_fails (__func__))
    return CL_BUILD_PROGRAM_FAILURE;
  shim_wait_while_stalled (options);
  return REAL (clBuildProgram, program, 0, NULL, options, notify, user_data);
}

cl_int
clGetProgramBuildInfo (cl_program program, cl_device_id device,
    cl_program_build_info param_name, size_t size, void *value,
    size_t *size_ret)
{
  return REAL (clGetProgramBuildInfo, program, shim_real_device (device),
      param_name, size, value, size_ret);
}

cl_kernel
clCreateKernel (
    cl_program program, const char *kernel_name, cl_int *errcode_ret)
{
  if (shim_call_fails (__func__))
    return shim_refuse (errcode_ret, CL_OUT_OF_HOST_MEMORY);
  return shim_hold (REAL (clCreateKernel, program, kernel_name, errcode_ret));
}

cl_int
clSetKernelArg (
    cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
  if (shim_call_fails (__func__))
    return CL_OUT_OF_RESOURCES;
  /* A build ends with a launch on no buffers, which runs next to nothing. */
  if (arg_size == sizeof (cl_mem) && arg_value && *(const cl_mem *) arg_value)
    shim_record_launch (kernel);
  return REAL (clSetKernelArg, kernel, arg_index, arg_size, arg_value);
}
