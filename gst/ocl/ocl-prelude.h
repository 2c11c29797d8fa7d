/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <CL/cl.h>
#include <gst/gst.h>

#ifdef BUILDING_GST_OCL
#define GST_OCL_API __attribute__ ((visibility ("default")))
#else
#define GST_OCL_API extern
#endif
