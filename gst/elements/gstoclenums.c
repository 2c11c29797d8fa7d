/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstoclenums.h"

#include "kernels/jobs.h"
#include "maths/filter.h"
#include "maths/geometry.h"

#define DEFINE_VALUES(Kind, kind, TypeName, type_name, ...) \
  GType type_name##_get_type (void) \
  { \
    static const G##Kind##Value values[] = { __VA_ARGS__, { 0, NULL, NULL } }; \
    static gsize type; \
\
    if (g_once_init_enter (&type)) { \
      GType registered = g_##kind##_register_static (#TypeName, values); \
\
      gst_type_mark_as_plugin_api (registered, 0); \
      g_once_init_leave (&type, registered); \
    } \
    return type; \
  }

/* clang-format off */
DEFINE_VALUES (Enum, enum, GstOclBorder, gst_ocl_border,
    { GST_OCL_BORDER_CONSTANT, "Black, or oclwarp's background", "constant" },
    { GST_OCL_BORDER_REPLICATE, "aa|abcd|dd", "replicate" },
    { GST_OCL_BORDER_REFLECT, "ba|abcd|dc", "reflect" },
    { GST_OCL_BORDER_MIRROR, "cb|abcd|cb, OpenCV's default", "mirror" },
    { GST_OCL_BORDER_WRAP, "cd|abcd|ab", "wrap" })

DEFINE_VALUES (Flags, flags, GstOclChannels, gst_ocl_channels,
    { GST_OCL_CHANNEL_LUMA, "Y, or grey", "luma" },
    { GST_OCL_CHANNEL_CHROMA, "U and V", "chroma" },
    { GST_OCL_CHANNEL_RED, "Red", "red" },
    { GST_OCL_CHANNEL_GREEN, "Green", "green" },
    { GST_OCL_CHANNEL_BLUE, "Blue", "blue" },
    { GST_OCL_CHANNEL_ALPHA, "Alpha", "alpha" })

DEFINE_VALUES (Enum, enum, GstOclExtent, gst_ocl_extent,
    { GST_OCL_EXTENT_SAME, "The input's size", "same" },
    { GST_OCL_EXTENT_FULL, "Wherever a tap touches the input: n+K-1", "full" },
    { GST_OCL_EXTENT_VALID, "Where all taps are inside it: n-K+1", "valid" })

DEFINE_VALUES (Enum, enum, GstOclFit, gst_ocl_fit,
    { GST_OCL_FIT_NONE, "Leave the picture where the map puts it", "none" },
    { GST_OCL_FIT_EXPAND, "Grow the output to hold all of it", "expand" },
    { GST_OCL_FIT_CONTAIN, "Zoom until all of it shows", "contain" },
    { GST_OCL_FIT_COVER, "Zoom until no background shows", "cover" })

DEFINE_VALUES (Enum, enum, GstOclInterpolation, gst_ocl_interpolation,
    { GST_OCL_INTERPOLATION_NEAREST, "Nearest pixel; halves go up", "nearest" },
    { GST_OCL_INTERPOLATION_LOWER, "Pixel at the floor", "lower" },
    { GST_OCL_INTERPOLATION_BILINEAR, "2x2 pixels, linear", "bilinear" },
    { GST_OCL_INTERPOLATION_COSINE, "2x2 pixels, eased by a cosine", "cosine" },
    { GST_OCL_INTERPOLATION_BICUBIC, "4x4 pixels, Keys' cubic", "bicubic" },
    { GST_OCL_INTERPOLATION_LANCZOS, "6x6 pixels, 3 lobes", "lanczos" })

DEFINE_VALUES (Enum, enum, GstOclLensModel, gst_ocl_lens_model,
    { GST_OCL_LENS_PINHOLE, "As cv2.undistort", "pinhole" },
    { GST_OCL_LENS_FISHEYE, "As cv2.fisheye.undistortImage", "fisheye" })

DEFINE_VALUES (Enum, enum, GstOclPattern, gst_ocl_pattern,
    { PATTERN_X, "Each sample's column", "x" },
    { PATTERN_Y, "Each sample's row", "y" },
    { PATTERN_FRAME, "The frame's number", "frame" },
    { PATTERN_CHANNEL, "The component's index: Y, U, V or R, G, B, then A",
      "channel" },
    { PATTERN_NOISE, "Uniform noise, the same on every run", "noise" })

DEFINE_VALUES (Enum, enum, GstOclResponse, gst_ocl_response,
    { GST_OCL_RESPONSE_LINEAR, "The sum as it is", "linear" },
    { GST_OCL_RESPONSE_ABS, "Its absolute value", "abs" },
    { GST_OCL_RESPONSE_MAGNITUDE,
      "sqrt(a*a + b*b) of the kernel's result and its transpose's", "magnitude" })
/* clang-format on */
