/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Running pictures through a launch line. */

#pragma once

#include "reference.h"

#include <gst/check/gstcheck.h>
#include <gst/check/gstharness.h>
#include <gst/ocl/ocl.h>

G_BEGIN_DECLS

/* One context for the whole suite, so that its kernels stay built. The first
 * call opens it and prints the device's name. */
GstOclContext *test_context_get (void);
void test_context_release (void);
/* One of its counts, such as "builds". */
guint64 test_context_count (const gchar *name);
/* A case with time for cold builds, which releases the context at its end. */
TCase *test_case_new (Suite *suite, const gchar *name);

/* A whole number from the environment. */
guint test_setting (const gchar *variable, guint fallback);

typedef struct {
  GstHarness *harness;
  /* The first element of the line. */
  GstElement *element;
  GstBus *bus;
  gchar *line;
  TestPacking packing;
  /* How many frames were pushed, which gives the next its timestamp. */
  guint pushed;
} TestRig;

/* The line runs on the suite's context, and is not live. */
TestRig *test_rig_new (const gchar *line, ...) G_GNUC_PRINTF (1, 2);
void test_rig_free (TestRig *rig);
/* Sets a property of the first element from text. */
void test_rig_set (TestRig *rig, const gchar *name, const gchar *value);

/* Sends the picture's caps if they are new, and returns its stamped buffer. */
GstBuffer *test_rig_prepare (TestRig *rig, const TestPicture *picture);
GstFlowReturn test_rig_push (TestRig *rig, const TestPicture *picture);
/* By the output's present caps. */
TestPicture *test_rig_unpack (TestRig *rig, GstBuffer *buffer);
/* NULL if no frame has come out. */
TestPicture *test_rig_pull (TestRig *rig);
/* Pushes and pulls, and aborts with the bus's error if nothing comes out. */
TestPicture *test_rig_process (TestRig *rig, const TestPicture *picture);
/* The text of the next error or warning, or NULL. Drops what came before. */
gchar *test_rig_pop_message (TestRig *rig, GstMessageType type);

/* One picture through a fresh rig. */
TestPicture *test_run (const TestPicture *picture, const gchar *line, ...)
    G_GNUC_PRINTF (2, 3);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestRig, test_rig_free)

G_END_DECLS
