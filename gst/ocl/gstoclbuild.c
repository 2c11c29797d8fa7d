/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compiling and launching one kernel. */

#include "gstoclkernel-private.h"

cl_int
gst_ocl_kernel_enqueue (GstOclKernel *kernel, cl_command_queue queue,
    const cl_mem *buffers, gconstpointer params, const gsize groups[2],
    GPtrArray *after, cl_event *event)
{
  const GstOclKernelSource *source = kernel->source;
  size_t local[] = { kernel->group_size, 1 };
  size_t global[] = { groups[0] * local[0], groups[1] };
  cl_int status = clSetKernelArg (
      kernel->handle, source->n_buffers, source->params_size, params);

  for (guint i = 0; i < source->n_buffers && status == CL_SUCCESS; i++)
    status = clSetKernelArg (kernel->handle, i, sizeof (cl_mem), &buffers[i]);
  if (status != CL_SUCCESS)
    return status;
  return clEnqueueNDRangeKernel (queue, kernel->handle, 2, NULL, global, local,
      GST_OCL_WAIT_LIST (after), event);
}

/* Runtimes leave part of the build to the first launch, so make it here. */
static cl_int
launch_idle (GstOclKernel *kernel)
{
  GstOclRuntime *runtime = kernel->cache->runtime;
  g_autofree gpointer params = g_malloc0 (kernel->source->params_size);
  g_autofree cl_mem *buffers = g_new0 (cl_mem, kernel->source->n_buffers);
  g_autoptr (GPtrArray) after = gst_ocl_event_list_new ();
  cl_int status;
  cl_command_queue queue =
      clCreateCommandQueue (runtime->context, runtime->device->id, 0, &status);

  if (status != CL_SUCCESS)
    return status;
  status = gst_ocl_kernel_enqueue (
      kernel, queue, buffers, params, (gsize[]){ 1, 1 }, after, NULL);
  if (status == CL_SUCCESS)
    status = clFinish (queue);
  clReleaseCommandQueue (queue);
  return status;
}

static gchar *
read_build_log (cl_program program, cl_device_id device)
{
  size_t size = 0;
  gchar *log;

  clGetProgramBuildInfo (program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  log = g_malloc0 (size + 1);
  clGetProgramBuildInfo (
      program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  return log;
}

/* Releases the program on failure. */
static cl_int
build_program (GstOclKernel *kernel, cl_program *program, gchar **log)
{
  cl_device_id device = kernel->cache->runtime->device->id;
  cl_int status =
      clBuildProgram (*program, 1, &device, kernel->options, NULL, NULL);

  if (status != CL_SUCCESS) {
    *log = read_build_log (*program, device);
    g_clear_pointer (program, clReleaseProgram);
  }
  return status;
}

static cl_int
build_source (
    GstOclKernel *kernel, cl_context context, cl_program *program, gchar **log)
{
  const gchar **pieces = (const gchar **) kernel->source->pieces;
  cl_int status;

  *program = clCreateProgramWithSource (
      context, g_strv_length ((GStrv) pieces), pieces, NULL, &status);
  return status == CL_SUCCESS ? build_program (kernel, program, log) : status;
}

static cl_int
read_binary (cl_program program, guchar **binary, size_t *size)
{
  cl_int status = clGetProgramInfo (
      program, CL_PROGRAM_BINARY_SIZES, sizeof *size, size, NULL);

  if (status != CL_SUCCESS)
    return status;
  *binary = g_malloc (*size);
  return clGetProgramInfo (
      program, CL_PROGRAM_BINARIES, sizeof *binary, binary, NULL);
}

/* NVIDIA's compiler locks its context, and with it every stream, for a third
 * of the build. So it gets a context of its own, and the binary moves over. */
static cl_int
build_aside (GstOclKernel *kernel, cl_program *program, gchar **log)
{
  GstOclKernelCache *cache = kernel->cache;
  GstOclRuntime *runtime = cache->runtime;
  g_autofree guchar *binary = NULL;
  cl_int status = CL_SUCCESS;
  size_t size = 0;

  g_mutex_lock (&cache->aside_lock);
  if (!cache->aside)
    cache->aside = gst_ocl_device_create_context (runtime->device, &status);
  g_mutex_unlock (&cache->aside_lock);
  if (status == CL_SUCCESS)
    status = build_source (kernel, cache->aside, program, log);
  if (status != CL_SUCCESS)
    return status;

  status = read_binary (*program, &binary, &size);
  clReleaseProgram (*program);
  if (status == CL_SUCCESS)
    *program = clCreateProgramWithBinary (runtime->context, 1,
        &runtime->device->id, &size, (const guchar **) &binary, NULL, &status);
  return status == CL_SUCCESS ? build_program (kernel, program, log) : status;
}

static cl_int
compile (GstOclKernel *kernel, gchar **log)
{
  GstOclRuntime *runtime = kernel->cache->runtime;
  cl_device_id device = runtime->device->id;
  size_t limit = 0;
  cl_program program;
  cl_int status = kernel->builds_aside
      ? build_aside (kernel, &program, log)
      : build_source (kernel, runtime->context, &program, log);

  if (status != CL_SUCCESS)
    return status;
  kernel->handle = clCreateKernel (program, kernel->source->name, &status);
  clReleaseProgram (program);
  if (status != CL_SUCCESS)
    return status;

  status = clGetKernelWorkGroupInfo (kernel->handle, device,
      CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
  if (status != CL_SUCCESS)
    return status;
  kernel->group_size =
      MIN (kernel->group_size, MIN (limit, runtime->device->max_group_size));
  return launch_idle (kernel);
}

void
gst_ocl_kernel_build (GstOclKernel *kernel)
{
  GstOclHostState *host = gst_ocl_host_state_save ();
  GstClockTime start = gst_util_get_timestamp ();
  g_autofree gchar *log = NULL;
  cl_int status = compile (kernel, &log);

  gst_ocl_host_state_restore (host);
  GST_INFO ("built %s %s in %" GST_TIME_FORMAT, kernel->source->name,
      kernel->options, GST_TIME_ARGS (gst_util_get_timestamp () - start));
  if (!gst_ocl_check (status, "build a kernel", &kernel->error) && log) {
    g_autofree gchar *reason = kernel->error->message;

    kernel->error->message = g_strconcat (reason, "\n", log, NULL);
  }
}
