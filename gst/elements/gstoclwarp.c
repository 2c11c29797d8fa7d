/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-oclwarp
 * @title: oclwarp
 *
 * Resizes, rotates, rectifies and undistorts video in one resampling.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! oclwarp angle=7 fit=expand ! autovideosink
 * ]|
 */

#include "gstoclcaps.h"
#include "gstoclelements.h"
#include "gstoclenums.h"
#include "gstocltransform.h"
#include "ops/warpop.h"

static constexpr gdouble MAX_TRAVEL = 1e9;

G_DECLARE_FINAL_TYPE (GstOclWarp, gst_ocl_warp, GST, OCL_WARP, GstOclTransform)

struct _GstOclWarp {
  GstOclTransform parent;

  /* The size that the settings asked for when the caps were fixed. */
  GstOclCanvas asked;
  GstOclSampling sampling;
  /* Written under the object lock; of no size until the first frame. */
  GstOclGeometry geometry;
};

G_DEFINE_TYPE (GstOclWarp, gst_ocl_warp, GST_TYPE_OCL_TRANSFORM)
GST_ELEMENT_REGISTER_DEFINE (
    oclwarp, "oclwarp", GST_RANK_NONE, gst_ocl_warp_get_type ())

static GstOclFraming
framing_of (GstOclSettings *settings)
{
  gdouble zoom = gst_ocl_settings_double (settings, "zoom");

  return (GstOclFraming){
    .camera = gst_ocl_settings_numbers (settings, "camera-matrix"),
    .distortion = gst_ocl_settings_numbers (settings, "distortion"),
    .lens = gst_ocl_settings_int (settings, "lens"),
    .matrix = gst_ocl_settings_numbers (settings, "matrix"),
    .inverse = gst_ocl_settings_int (settings, "inverse"),
    .src_corners = gst_ocl_settings_numbers (settings, "src-corners"),
    .dst_corners = gst_ocl_settings_numbers (settings, "dst-corners"),
    .scale = { zoom * gst_ocl_settings_double (settings, "scale-x"),
        zoom * gst_ocl_settings_double (settings, "scale-y") },
    .angle = gst_ocl_settings_double (settings, "angle"),
    .translate = { gst_ocl_settings_double (settings, "translate-x"),
        gst_ocl_settings_double (settings, "translate-y") },
    .fit = gst_ocl_settings_int (settings, "fit"),
  };
}

/* The size that the settings ask for. Bad ones leave it the input's, and are
 * refused at the next frame. */
static GstOclCanvas
ask_size (
    GstOclSettings *settings, const GstVideoInfo *in, gdouble pixel_aspect)
{
  GstOclFraming framing = framing_of (settings);
  GstOclCanvas size = { .pixel_aspect = pixel_aspect };

  if (!gst_ocl_settings_check (settings, NULL) ||
      !gst_ocl_framing_choose_size (&framing, in, &size, NULL))
    return (GstOclCanvas){ in->width, in->height, pixel_aspect };
  return size;
}

static gboolean
gst_ocl_warp_check (
    GstOclTransform *base, GstOclSettings *settings, GError **error)
{
  GstOclWarp *self = GST_OCL_WARP (base);
  GstOclFraming framing = framing_of (settings);
  GstOclCanvas out = gst_ocl_canvas_of (&base->out.info);
  GstOclCanvas size = ask_size (settings, &base->in.info, out.pixel_aspect);
  GstOclGeometry geometry;

  /* A size that downstream chose will stay. */
  if (out.width == self->asked.width && out.height == self->asked.height) {
    if (!gst_ocl_check_frame_size (size.width, size.height, error)) {
      g_prefix_error (error, "fit: ");
      return FALSE;
    }
    out = size;
  }
  return gst_ocl_geometry_init (
      &geometry, &framing, &base->in.info, &out, error);
}

static gboolean
gst_ocl_warp_needs_new_caps (GstOclTransform *base)
{
  const GstOclCanvas *asked = &GST_OCL_WARP (base)->asked;
  GstOclCanvas size =
      ask_size (base->properties.accepted, &base->in.info, asked->pixel_aspect);

  return size.width != asked->width || size.height != asked->height;
}

static gboolean
follow_settings (GstOclWarp *self, GstOclSettings *settings, GError **error)
{
  GstOclTransform *base = GST_OCL_TRANSFORM (self);
  GstOclFraming framing = framing_of (settings);
  GstOclCanvas out = gst_ocl_canvas_of (&base->out.info);
  GstOclGeometry geometry;

  if (!gst_ocl_geometry_init (&geometry, &framing, &base->in.info, &out, error))
    return FALSE;
  self->sampling = (GstOclSampling){
    .interpolation = gst_ocl_settings_int (settings, "interpolation"),
    .cubic_a = gst_ocl_settings_double (settings, "cubic-a"),
    .antialias = gst_ocl_settings_int (settings, "antialias"),
    .border = gst_ocl_settings_int (settings, "border"),
    .background = gst_ocl_settings_int (settings, "background"),
  };
  GST_OBJECT_LOCK (self);
  self->geometry = geometry;
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static gboolean
gst_ocl_warp_plan (GstOclTransform *base, GError **error)
{
  return follow_settings (
      GST_OCL_WARP (base), base->properties.accepted, error);
}

static void
gst_ocl_warp_prepare (GstOclTransform *base, GstOclSettings *settings,
    GstOclWork *work, const GstOclFrame *in, const GstOclFrame *out)
{
  GstOclWarp *self = GST_OCL_WARP (base);

  if (follow_settings (self, settings, NULL))
    gst_ocl_warp_run (work, &self->geometry, &self->sampling, in, out);
}

static gboolean
gst_ocl_warp_moves_picture (GstOclTransform *base)
{
  return !gst_ocl_geometry_is_identity (&GST_OCL_WARP (base)->geometry);
}

static gboolean
gst_ocl_warp_map_rect (GstOclTransform *base, GstOclRect *rect)
{
  return gst_ocl_geometry_map_rect (&GST_OCL_WARP (base)->geometry, rect);
}

static gboolean
gst_ocl_warp_to_input (GstOclTransform *base, gdouble *x, gdouble *y)
{
  GstOclWarp *self = GST_OCL_WARP (base);
  GstOclPoint point = { *x, *y };
  gboolean is_seen;

  GST_OBJECT_LOCK (self);
  is_seen = self->geometry.in.width == 0 ||
      gst_ocl_geometry_to_input (&self->geometry, &point);
  GST_OBJECT_UNLOCK (self);
  *x = point.x;
  *y = point.y;
  return is_seen;
}

static void
draw (GstOclTransform *base, GstOclWork *work, const GstOclFrame *in,
    gpointer out)
{
  GstOclWarp *self = GST_OCL_WARP (base);
  GstOclFrame frame = gst_ocl_frame_for_output (work, &base->out, out);

  gst_ocl_warp_run (work, &self->geometry, &self->sampling, in, &frame);
}

static GstFlowReturn
gst_ocl_warp_transform (GstBaseTransform *base, GstBuffer *in, GstBuffer *out)
{
  return gst_ocl_transform_process (GST_OCL_TRANSFORM (base), in, draw, out);
}

static GstCaps *
gst_ocl_warp_transform_caps (GstBaseTransform *base, GstPadDirection direction,
    GstCaps *caps, GstCaps *wanted)
{
  return gst_ocl_caps_narrow (
      gst_ocl_caps_across_warp (caps, direction), wanted);
}

static GstCaps *
gst_ocl_warp_fixate_caps (GstBaseTransform *base, GstPadDirection direction,
    GstCaps *caps, GstCaps *choices)
{
  GstOclWarp *self = GST_OCL_WARP (base);
  g_autoptr (GstOclSettings) settings =
      gst_ocl_properties_ref_current (&GST_OCL_TRANSFORM (base)->properties);
  GstStructure *out;
  GstVideoInfo in;
  gint par_n = 1, par_d = 1;
  gdouble shape;

  choices = gst_caps_make_writable (gst_caps_truncate (choices));
  if (!gst_video_info_from_caps (&in, caps))
    return gst_caps_fixate (choices);
  out = gst_caps_get_structure (choices, 0);

  gst_structure_fixate_field_nearest_fraction (
      out, "pixel-aspect-ratio", in.par_n, in.par_d);
  gst_structure_get_fraction (out, "pixel-aspect-ratio", &par_n, &par_d);
  self->asked = ask_size (settings, &in, (gdouble) par_n / par_d);

  /* In output pixels, the width over the height that keeps the picture's. */
  shape = (gdouble) self->asked.width / self->asked.height;
  if (gst_ocl_settings_int (settings, "fit") != GST_OCL_FIT_EXPAND)
    shape *= gst_ocl_canvas_of (&in).pixel_aspect / self->asked.pixel_aspect;

  gst_ocl_structure_fixate_size (
      out, self->asked.width, self->asked.height, shape);
  return gst_caps_fixate (choices);
}

static void
install_properties (GstOclWarpClass *klass)
{
  GParamSpec *const pspecs[] = {
    gst_ocl_param_numbers ("camera-matrix", "Camera matrix",
        "The calibration's fx 0 cx; 0 fy cy; 0 0 1, in input pixels: \"536 0"
        " 342; 0 536 236; 0 0 1\"",
        gst_ocl_camera_read, NULL),
    gst_ocl_param_numbers ("distortion", "Distortion",
        "Lens coefficients for camera-matrix, in OpenCV's order: k1 k2 p1 "
        "p2 [k3 [k4 k5 k6]], or k1 k2 k3 k4 for a fisheye: \"-0.27 -0.04 0 0"
        " 0.24\"",
        gst_ocl_distortion_read, NULL),
    g_param_spec_enum ("lens", "Lens", "The model that distortion belongs to",
        gst_ocl_lens_model_get_type (), GST_OCL_LENS_PINHOLE,
        GST_OCL_PARAM_FLAGS),
    gst_ocl_param_numbers ("matrix", "Matrix",
        "2x3 or 3x3, from input to output pixels as in OpenCV, with centres"
        " at whole numbers: \"1 0 10; 0 1 0\" moves 10 to the right. Not with"
        " corners",
        gst_ocl_matrix_read, NULL),
    g_param_spec_boolean ("inverse", "Inverse",
        "Whether matrix maps output to input, as with WARP_INVERSE_MAP", FALSE,
        GST_OCL_PARAM_FLAGS),
    gst_ocl_param_numbers ("src-corners", "Source corners",
        "Four x,y in the input that go to dst-corners, clockwise from the "
        "top left: \"155,15; 360,95; 260,130; 65,40\". Unset, its outer "
        "corners, from -0.5,-0.5",
        gst_ocl_corners_read, NULL),
    gst_ocl_param_numbers ("dst-corners", "Destination corners",
        "Four x,y in the output where src-corners land, clockwise from the "
        "top left: \"40,0; 599,0; 639,479; 0,479\". Unset, its outer corners",
        gst_ocl_corners_read, NULL),
    gst_ocl_param_factor ("zoom", "Zoom",
        "Magnification about the output's centre; 2 doubles the size"),
    gst_ocl_param_factor ("scale-x", "Scale x",
        "Horizontal stretch, before the rotation; -1 mirrors"),
    gst_ocl_param_factor ("scale-y", "Scale y",
        "Vertical stretch, before the rotation; -1 turns upside down"),
    gst_ocl_param_double ("angle", "Angle",
        "Rotation about the output's centre, in degrees clockwise on screen; "
        "90 is a quarter turn",
        -MAX_TRAVEL, MAX_TRAVEL, 0),
    gst_ocl_param_double ("translate-x", "Translate x",
        "Output pixels to the right, after the rotation, such as 12.5",
        -MAX_TRAVEL, MAX_TRAVEL, 0),
    gst_ocl_param_double ("translate-y", "Translate y",
        "Output pixels down, after the rotation, such as -8", -MAX_TRAVEL,
        MAX_TRAVEL, 0),
    g_param_spec_enum ("fit", "Fit", "How the warped picture meets the frame",
        gst_ocl_fit_get_type (), GST_OCL_FIT_NONE, GST_OCL_PARAM_FLAGS),
    g_param_spec_enum ("interpolation", "Interpolation",
        "How values between pixels are found",
        gst_ocl_interpolation_get_type (), GST_OCL_INTERPOLATION_BILINEAR,
        GST_OCL_PARAM_FLAGS),
    gst_ocl_param_double ("cubic-a", "Cubic a",
        "Keys' parameter for bicubic, -10 to 10: -0.5 is Catmull-Rom, -0.75 "
        "OpenCV's, -1 ArrayFire's",
        -10, 10, -0.5),
    g_param_spec_boolean ("antialias", "Antialias",
        "Where the picture shrinks, average over each output pixel's footprint "
        "(not with nearest or lower)",
        TRUE, GST_OCL_PARAM_FLAGS),
    g_param_spec_enum ("border", "Border", "What lies beyond the picture",
        gst_ocl_border_get_type (), GST_OCL_BORDER_CONSTANT,
        GST_OCL_PARAM_FLAGS),
    g_param_spec_uint ("background", "Background",
        "The colour of a constant border, as 0xAARRGGBB in any format: "
        "0xff336699. 0 is transparent black",
        0, G_MAXUINT32, 0, GST_OCL_PARAM_FLAGS),
    NULL,
  };

  gst_ocl_transform_class_install (klass, pspecs);
}

static void
gst_ocl_warp_class_init (GstOclWarpClass *klass)
{
  GstBaseTransformClass *base_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstOclTransformClass *ocl_class = GST_OCL_TRANSFORM_CLASS (klass);

  install_properties (klass);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "OpenCL warp", "Filter/Effect/Video/Scaler",
      "Resizes, rotates, rectifies and undistorts video in one resampling",
      GST_OCL_AUTHOR);

  base_class->transform_caps = gst_ocl_warp_transform_caps;
  base_class->fixate_caps = gst_ocl_warp_fixate_caps;
  base_class->transform = gst_ocl_warp_transform;

  ocl_class->check = gst_ocl_warp_check;
  ocl_class->needs_new_caps = gst_ocl_warp_needs_new_caps;
  ocl_class->plan = gst_ocl_warp_plan;
  ocl_class->prepare = gst_ocl_warp_prepare;
  ocl_class->moves_picture = gst_ocl_warp_moves_picture;
  ocl_class->map_rect = gst_ocl_warp_map_rect;
  ocl_class->to_input = gst_ocl_warp_to_input;
}

static void
gst_ocl_warp_init (GstOclWarp *self)
{
}
