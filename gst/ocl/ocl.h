/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* libgstocl: OpenCL devices, contexts and memory for GStreamer. */

#pragma once

#include <gst/ocl/gstoclbatch.h>
#include <gst/ocl/gstoclbufferpool.h>
#include <gst/ocl/gstoclcontext.h>
#include <gst/ocl/gstocldevice.h>
#include <gst/ocl/gstoclerror.h>
#include <gst/ocl/gstoclkernel.h>
#include <gst/ocl/gstoclmemory.h>
#include <gst/ocl/gstoclutils.h>
