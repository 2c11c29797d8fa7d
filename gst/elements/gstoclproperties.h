/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An element's properties on their way from any thread to its frames. A bad
 * value stops the first frame, and later gives way to the last good one. */

#pragma once

#include "gstoclsettings.h"

G_BEGIN_DECLS

typedef gboolean (*GstOclCheckFunc) (
    GstElement *element, GstOclSettings *settings, GError **error);

typedef struct {
  GstElement *element;
  GstOclCheckFunc check;
  /* Under the element's lock: as last set, and as frames are being made. The
   * second is NULL until the first frame, and only the streaming thread writes
   * it. */
  GstOclSettings *latest, *accepted;
} GstOclProperties;

void gst_ocl_properties_init (
    GstOclProperties *self, GstElement *element, GstOclCheckFunc check);
void gst_ocl_properties_clear (GstOclProperties *self);

void gst_ocl_properties_set (
    GstOclProperties *self, GParamSpec *pspec, const GValue *value);
void gst_ocl_properties_get (
    GstOclProperties *self, GParamSpec *pspec, GValue *value);

GstOclSettings *gst_ocl_properties_ref_latest (GstOclProperties *self);
/* The settings that caps must follow. Bad ones are only refused at a frame. */
GstOclSettings *gst_ocl_properties_ref_current (GstOclProperties *self);

/* For the streaming thread, as a frame arrives. */
gboolean gst_ocl_properties_have_changed (GstOclProperties *self);
/* Accepts the latest settings, or with a warning as many of the changes as
 * pass the check. Fails if there are no good ones to keep. */
gboolean gst_ocl_properties_accept (GstOclProperties *self, GError **error);
/* Makes the next frame a first one again. */
void gst_ocl_properties_restart (GstOclProperties *self);

G_END_DECLS
