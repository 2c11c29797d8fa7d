/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstocl-private.h"

GQuark
gst_ocl_error_quark (void)
{
  return g_quark_from_static_string ("gst-ocl-error");
}

static const gchar *
describe_status (cl_int status)
{
  switch (status) {
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available";
    case CL_COMPILER_NOT_AVAILABLE:
      return "the runtime has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "the device is out of memory";
    case CL_OUT_OF_RESOURCES:
      return "the device is out of resources";
    case CL_OUT_OF_HOST_MEMORY:
      return "the host is out of memory";
    case CL_BUILD_PROGRAM_FAILURE:
      return "the compiler failed";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "earlier work on the device failed";
    default:
      return "the runtime refused";
  }
}

gboolean
gst_ocl_check (cl_int status, const gchar *action, GError **error)
{
  if (status == CL_SUCCESS)
    return TRUE;
  g_set_error (error, GST_OCL_ERROR, status,
      "Could not %s: %s (OpenCL error %d)", action, describe_status (status),
      status);
  return FALSE;
}
