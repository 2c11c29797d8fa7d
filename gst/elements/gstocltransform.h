/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The base of all filters and warps: device, settings, pools and metas. */

#pragma once

#include <gst/base/gstbasetransform.h>

#include "gstoclproperties.h"
#include "gstoclstream.h"
#include "ops/input.h"

G_BEGIN_DECLS

#define GST_TYPE_OCL_TRANSFORM (gst_ocl_transform_get_type ())
#define GST_OCL_TRANSFORM(object) \
  G_TYPE_CHECK_INSTANCE_CAST (object, GST_TYPE_OCL_TRANSFORM, GstOclTransform)
#define GST_OCL_TRANSFORM_CLASS(klass) \
  G_TYPE_CHECK_CLASS_CAST (klass, GST_TYPE_OCL_TRANSFORM, GstOclTransformClass)
#define GST_OCL_TRANSFORM_GET_CLASS(object) \
  G_TYPE_INSTANCE_GET_CLASS ( \
      object, GST_TYPE_OCL_TRANSFORM, GstOclTransformClass)

typedef struct {
  GstBaseTransform parent;
  GstOclStream stream;
  GstOclProperties properties;

  /* The streaming thread's. */
  GstOclLayout in, out;
  GstOclInput input;
  gboolean needs_check, needs_plan;
} GstOclTransform;

typedef struct {
  GstBaseTransformClass parent_class;

  /* Whether the settings suit each other and the input. */
  gboolean (*check) (
      GstOclTransform *self, GstOclSettings *settings, GError **error);
  /* Whether the accepted settings call for other output caps. */
  gboolean (*needs_new_caps) (GstOclTransform *self);
  /* Turns the accepted settings and the caps into what frames will use. */
  gboolean (*plan) (GstOclTransform *self, GError **error);

  /* Starts the builds that good settings will need, while other elements start
   * theirs. The work has no batch. */
  void (*prepare) (GstOclTransform *self, GstOclSettings *settings,
      GstOclWork *work, const GstOclFrame *in, const GstOclFrame *out);

  /* Whether the picture moves, and if so where a box in it goes (FALSE if out
   * of sight), and where an output point comes from. Only the last is called
   * from other threads. */
  gboolean (*moves_picture) (GstOclTransform *self);
  gboolean (*map_rect) (GstOclTransform *self, GstOclRect *rect);
  gboolean (*to_input) (GstOclTransform *self, gdouble *x, gdouble *y);
} GstOclTransformClass;

GType gst_ocl_transform_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstOclTransform, gst_object_unref)

/* Subclasses need no accessors for what they install here. NULL ends it. */
void gst_ocl_transform_class_install (
    gpointer klass, GParamSpec *const *pspecs);

typedef void (*GstOclFrameFunc) (GstOclTransform *self, GstOclWork *work,
    const GstOclFrame *in, gpointer data);

/* Calls `func` with `buffer` on the device, and submits what it queued. */
GstFlowReturn gst_ocl_transform_process (GstOclTransform *self,
    GstBuffer *buffer, GstOclFrameFunc func, gpointer data);

G_END_DECLS
