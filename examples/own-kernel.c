/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the application's own kernel, in its own cl_context, between two of the
 * elements. The frames stay on the device from the source to the sink. */

#include "example.h"

#include <gst/app/app.h>
#include <gst/ocl/ocl.h>

#define CAPS "video/x-raw,format=GRAY8,width=640,height=360,framerate=30/1"

typedef struct {
  GstOclContext *context;
  cl_kernel kernel;
  GstElement *appsrc;
} App;

static void
check (cl_int status)
{
  if (status != CL_SUCCESS) {
    g_printerr ("OpenCL error %d\n", status);
    exit (EXIT_FAILURE);
  }
}

static void
set_up_opencl (App *app)
{
  const gchar *text =
      "kernel void invert (global const uchar *in, global uchar *out)"
      "{ out[get_global_id (0)] = 255 - in[get_global_id (0)]; }";
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) devices = gst_ocl_list_devices (&error);
  cl_device_id device;
  cl_context handle;
  cl_program program;
  cl_int status;

  example_check (error);
  device = ((GstOclDevice *) devices->pdata[0])->id;
  handle = clCreateContext (NULL, 1, &device, NULL, NULL, &status);
  check (status);
  program = clCreateProgramWithSource (handle, 1, &text, NULL, &status);
  check (status);
  check (clBuildProgram (program, 1, &device, NULL, NULL, NULL));
  app->kernel = clCreateKernel (program, "invert", &status);
  check (status);

  app->context = gst_ocl_context_new_wrapped (handle, device, &error);
  example_check (error);
  clReleaseProgram (program);
  clReleaseContext (handle);
}

static GstMemory *
invert (App *app, GstMemory *frame)
{
  size_t size = frame->size;
  GstMemory *result;
  GstMapInfo map;
  cl_int status;
  cl_mem out = clCreateBuffer (gst_ocl_context_get_handle (app->context),
      CL_MEM_READ_WRITE, size, NULL, &status);

  check (status);
  if (!gst_is_ocl_memory (frame) ||
      !gst_memory_map (frame, &map, GST_MAP_READ | GST_MAP_OCL))
    check (CL_INVALID_MEM_OBJECT);
  /* The map's data is the cl_mem. Nothing here waits: the queue keeps order. */
  check (clSetKernelArg (app->kernel, 0, sizeof (cl_mem), &map.data));
  check (clSetKernelArg (app->kernel, 1, sizeof (cl_mem), &out));
  check (clEnqueueNDRangeKernel (gst_ocl_context_get_queue (app->context),
      app->kernel, 1, NULL, &size, NULL, 0, NULL, NULL));
  gst_memory_unmap (frame, &map);

  result = gst_ocl_memory_new_wrapped (app->context, out, size, NULL, NULL);
  clReleaseMemObject (out);
  return result;
}

static GstFlowReturn
on_sample (GstAppSink *sink, gpointer data)
{
  App *app = data;
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);
  GstBuffer *in, *out;

  if (!sample)
    return GST_FLOW_FLUSHING;
  in = gst_sample_get_buffer (sample);
  out = gst_buffer_new ();
  gst_buffer_copy_into (out, in, GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_append_memory (out, invert (app, gst_buffer_peek_memory (in, 0)));
  return gst_app_src_push_buffer (GST_APP_SRC (app->appsrc), out);
}

static void
on_eos (GstAppSink *sink, gpointer app)
{
  gst_app_src_end_of_stream (GST_APP_SRC (((App *) app)->appsrc));
}

int
main (int argc, char **argv)
{
  GstAppSinkCallbacks callbacks = { .eos = on_eos, .new_sample = on_sample };
  g_autoptr (GstElement) pipeline = NULL, appsink = NULL;
  g_autoptr (GstContext) carrier = NULL;
  g_autoptr (GstStructure) stats = NULL;
  g_autofree gchar *text = NULL;
  App app;
  int status;

  gst_init (&argc, &argv);
  set_up_opencl (&app);
  pipeline = example_parse (
      "ocltestsrc pattern=x num-buffers=60 ! " CAPS
      " ! oclsepconv sigma=2 ! appsink name=out async=false sync=false "
      "appsrc name=in is-live=true format=time block=true caps=" CAPS
      " ! oclwarp scale-x=-1 ! queue max-size-buffers=2 ! %s",
      example_sink ());
  carrier = gst_context_new_ocl_context (app.context);
  gst_element_set_context (pipeline, carrier);
  app.appsrc = gst_bin_get_by_name (GST_BIN (pipeline), "in");
  appsink = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  gst_app_sink_set_callbacks (GST_APP_SINK (appsink), &callbacks, &app, NULL);

  status = example_run (pipeline);
  stats = gst_ocl_context_get_stats (app.context);
  text = gst_structure_to_string (stats);
  g_print ("%s\n", text);

  gst_ocl_context_settle (app.context);
  clReleaseKernel (app.kernel);
  gst_object_unref (app.appsrc);
  gst_object_unref (app.context);
  return status;
}
