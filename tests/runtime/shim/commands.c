/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The calls that queue commands and wait for them. A command that fails on the
 * device does nothing, and neither does any that follows or waits for it. */

#include "shim-private.h"

#define WAIT_PARAMS cl_uint n_events, const cl_event *events, cl_event *event
#define WAIT_ARGS n_events, events, event

/* The body of a command whose first and last parameters are the usual. */
#define ENQUEUE(function, ...) \
  if (shim_call_fails (#function)) \
    return CL_OUT_OF_RESOURCES; \
  if (fails_on_device (#function, queue, n_events, events)) \
    return enqueue_failure (queue, WAIT_ARGS); \
  return hold_event (REAL (function, queue, __VA_ARGS__), event)

static gboolean
is_any_broken (cl_uint n_events, const cl_event *events)
{
  for (cl_uint i = 0; i < n_events; i++)
    if (shim_is_broken (events[i]))
      return TRUE;
  return FALSE;
}

static gboolean
fails_on_device (const gchar *function, cl_command_queue queue,
    cl_uint n_events, const cl_event *events)
{
  if (shim_command_fails_late (function) || is_any_broken (n_events, events))
    shim_mark_broken (queue);
  return shim_is_broken (queue);
}

static cl_int
hold_event (cl_int status, cl_event *event)
{
  if (status == CL_SUCCESS && event)
    shim_hold (*event);
  return status;
}

static cl_int
enqueue_failure (cl_command_queue queue, WAIT_PARAMS)
{
  cl_int status =
      hold_event (clEnqueueMarkerWithWaitList (queue, WAIT_ARGS), event);

  if (status == CL_SUCCESS && event)
    shim_mark_broken (*event);
  return status;
}

static cl_int
check_limits (cl_kernel kernel, cl_uint dimensions, const size_t *group)
{
  ShimDisguise disguise = shim_get_disguise ();
  cl_ulong local_memory = 0;
  guint64 items = 1;

  for (cl_uint i = 0; group && i < dimensions; i++)
    items *= group[i];
  if (items > disguise.max_group)
    return CL_INVALID_WORK_GROUP_SIZE;
  REAL (clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE,
      sizeof local_memory, &local_memory, NULL);
  return local_memory > disguise.local_memory ? CL_OUT_OF_RESOURCES
                                              : CL_SUCCESS;
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel,
    cl_uint work_dim, const size_t *offset, const size_t *global,
    const size_t *local, WAIT_PARAMS)
{
  cl_int status = check_limits (kernel, work_dim, local);

  if (status != CL_SUCCESS)
    return status;
  ENQUEUE (clEnqueueNDRangeKernel, kernel, work_dim, offset, global, local,
      WAIT_ARGS);
}

cl_int
clEnqueueReadBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    size_t offset, size_t size, void *ptr, WAIT_PARAMS)
{
  ENQUEUE (clEnqueueReadBuffer, buffer, blocking, offset, size, ptr, WAIT_ARGS);
}

cl_int
clEnqueueWriteBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    size_t offset, size_t size, const void *ptr, WAIT_PARAMS)
{
  ENQUEUE (
      clEnqueueWriteBuffer, buffer, blocking, offset, size, ptr, WAIT_ARGS);
}

cl_int
clEnqueueFillBuffer (cl_command_queue queue, cl_mem buffer, const void *pattern,
    size_t pattern_size, size_t offset, size_t size, WAIT_PARAMS)
{
  ENQUEUE (clEnqueueFillBuffer, buffer, pattern, pattern_size, offset, size,
      WAIT_ARGS);
}

cl_int
clEnqueueCopyBuffer (cl_command_queue queue, cl_mem src_buffer,
    cl_mem dst_buffer, size_t src_offset, size_t dst_offset, size_t size,
    WAIT_PARAMS)
{
  ENQUEUE (clEnqueueCopyBuffer, src_buffer, dst_buffer, src_offset, dst_offset,
      size, WAIT_ARGS);
}

cl_int
clEnqueueCopyBufferRect (cl_command_queue queue, cl_mem src_buffer,
    cl_mem dst_buffer, const size_t *src_origin, const size_t *dst_origin,
    const size_t *region, size_t src_row_pitch, size_t src_slice_pitch,
    size_t dst_row_pitch, size_t dst_slice_pitch, WAIT_PARAMS)
{
  ENQUEUE (clEnqueueCopyBufferRect, src_buffer, dst_buffer, src_origin,
      dst_origin, region, src_row_pitch, src_slice_pitch, dst_row_pitch,
      dst_slice_pitch, WAIT_ARGS);
}

cl_int
clEnqueueBarrierWithWaitList (cl_command_queue queue, WAIT_PARAMS)
{
  ENQUEUE (clEnqueueBarrierWithWaitList, WAIT_ARGS);
}

void *
clEnqueueMapBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    cl_map_flags flags, size_t offset, size_t size, WAIT_PARAMS,
    cl_int *errcode_ret)
{
  gpointer data;

  if (shim_call_fails (__func__) ||
      fails_on_device (__func__, queue, n_events, events))
    return shim_refuse (errcode_ret, CL_MAP_FAILURE);
  data = REAL (clEnqueueMapBuffer, queue, buffer, blocking, flags, offset, size,
      WAIT_ARGS, errcode_ret);
  hold_event (data ? CL_SUCCESS : CL_MAP_FAILURE, event);
  return shim_hold (data);
}

cl_int
clEnqueueUnmapMemObject (
    cl_command_queue queue, cl_mem memobj, void *mapped_ptr, WAIT_PARAMS)
{
  return hold_event (REAL (clEnqueueUnmapMemObject, queue, memobj,
                         shim_drop (mapped_ptr), WAIT_ARGS),
      event);
}

/* These do their work even when they report a failure: nothing else could tell
 * a caller when the device has let go of its memory. */

static cl_int
outcome (const gchar *function, cl_int status, gboolean is_broken)
{
  return shim_call_fails (function) || is_broken ? CL_OUT_OF_RESOURCES : status;
}

cl_int
clFlush (cl_command_queue command_queue)
{
  return outcome (__func__, REAL (clFlush, command_queue), FALSE);
}

cl_int
clFinish (cl_command_queue command_queue)
{
  return outcome (
      __func__, REAL (clFinish, command_queue), shim_is_broken (command_queue));
}

cl_int
clWaitForEvents (cl_uint num_events, const cl_event *event_list)
{
  return outcome (__func__, REAL (clWaitForEvents, num_events, event_list),
      is_any_broken (num_events, event_list));
}

cl_int
clGetEventInfo (cl_event event, cl_event_info param_name, size_t size,
    void *value, size_t *size_ret)
{
  cl_int status =
      REAL (clGetEventInfo, event, param_name, size, value, size_ret);
  cl_int *progress = value;

  /* Polls that find a command still running vary in number, so do not count. */
  if (status != CL_SUCCESS || param_name != CL_EVENT_COMMAND_EXECUTION_STATUS ||
      !progress || *progress != CL_COMPLETE)
    return status;
  if (shim_is_broken (event))
    *progress = CL_OUT_OF_RESOURCES;
  return outcome (__func__, status, FALSE);
}
