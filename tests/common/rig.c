/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "rig.h"

static constexpr gint CASE_SECONDS = 1200;
static constexpr GstClockTime FRAME_DURATION = GST_SECOND / 25;

static GstOclContext *shared_context;

GstOclContext *
test_context_get (void)
{
  g_autoptr (GError) error = NULL;

  if (shared_context)
    return shared_context;
  shared_context = gst_ocl_context_new (g_getenv ("GST_OCL_DEVICE"), &error);
  if (!shared_context)
    g_error ("%s", error->message);
  g_print ("Device: %s\n", gst_ocl_context_get_device (shared_context)->name);
  return shared_context;
}

void
test_context_release (void)
{
  if (shared_context)
    gst_ocl_context_settle (shared_context);
  gst_clear_object (&shared_context);
}

guint64
test_context_count (const gchar *name)
{
  g_autoptr (GstStructure) stats =
      gst_ocl_context_get_stats (test_context_get ());

  return g_value_get_uint64 (gst_structure_get_value (stats, name));
}

TCase *
test_case_new (Suite *suite, const gchar *name)
{
  TCase *tc = tcase_create (name);

  suite_add_tcase (suite, tc);
  tcase_set_timeout (tc, CASE_SECONDS);
  tcase_add_unchecked_fixture (tc, NULL, test_context_release);
  return tc;
}

guint
test_setting (const gchar *variable, guint fallback)
{
  const gchar *text = g_getenv (variable);

  return text && *text ? (guint) g_ascii_strtoull (text, NULL, 10) : fallback;
}

static GstElement *
first_element (GstElement *bin)
{
  g_autoptr (GstPad) ghost = gst_element_get_static_pad (bin, "sink");
  g_autoptr (GstPad) target = gst_ghost_pad_get_target (GST_GHOST_PAD (ghost));

  return gst_pad_get_parent_element (target);
}

static TestRig *
rig_new (const gchar *line, va_list args)
{
  g_autoptr (GstContext) context =
      gst_context_new_ocl_context (test_context_get ());
  g_autoptr (GError) error = NULL;
  g_autoptr (GstElement) bin = NULL;
  TestRig *rig = g_new0 (TestRig, 1);

  rig->line = g_strdup_vprintf (line, args);
  bin = gst_parse_bin_from_description (rig->line, TRUE, &error);
  if (error)
    g_error ("%s: %s", rig->line, error->message);
  gst_object_ref_sink (bin);
  rig->element = first_element (bin);
  rig->bus = gst_bus_new ();
  gst_element_set_bus (bin, rig->bus);
  gst_element_set_context (bin, context);
  rig->harness = gst_harness_new_with_element (bin, "sink", "src");
  gst_harness_set_live (rig->harness, FALSE);
  return rig;
}

TestRig *
test_rig_new (const gchar *line, ...)
{
  TestRig *rig;
  va_list args;

  va_start (args, line);
  rig = rig_new (line, args);
  va_end (args);
  return rig;
}

void
test_rig_free (TestRig *rig)
{
  gst_bus_set_flushing (rig->bus, TRUE);
  gst_object_unref (rig->element);
  gst_harness_teardown (rig->harness);
  gst_object_unref (rig->bus);
  g_free (rig->line);
  g_free (rig);
}

void
test_rig_set (TestRig *rig, const gchar *name, const gchar *value)
{
  gst_util_set_object_arg (G_OBJECT (rig->element), name, value);
}

GstBuffer *
test_rig_prepare (TestRig *rig, const TestPicture *picture)
{
  g_autoptr (GstCaps) old = gst_pad_get_current_caps (rig->harness->srcpad);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);
  GstBuffer *buffer = test_picture_pack (picture, rig->packing);

  if (!old)
    gst_harness_set_src_caps (rig->harness, g_steal_pointer (&caps));
  else if (!gst_caps_is_equal (old, caps))
    gst_harness_push_event (rig->harness, gst_event_new_caps (caps));
  GST_BUFFER_PTS (buffer) = rig->pushed++ * FRAME_DURATION;
  GST_BUFFER_DURATION (buffer) = FRAME_DURATION;
  return buffer;
}

GstFlowReturn
test_rig_push (TestRig *rig, const TestPicture *picture)
{
  return gst_harness_push (rig->harness, test_rig_prepare (rig, picture));
}

TestPicture *
test_rig_unpack (TestRig *rig, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  GstVideoInfo info;

  gst_video_info_from_caps (&info, caps);
  return test_picture_unpack (buffer, &info);
}

TestPicture *
test_rig_pull (TestRig *rig)
{
  g_autoptr (GstBuffer) buffer = gst_harness_try_pull (rig->harness);

  return buffer ? test_rig_unpack (rig, buffer) : NULL;
}

TestPicture *
test_rig_process (TestRig *rig, const TestPicture *picture)
{
  GstFlowReturn flow = test_rig_push (rig, picture);
  TestPicture *result = test_rig_pull (rig);

  if (!result) {
    g_autofree gchar *cause = test_rig_pop_message (rig, GST_MESSAGE_ERROR);

    g_error ("no frame from %s: %s", rig->line,
        cause ? cause : gst_flow_get_name (flow));
  }
  return result;
}

gchar *
test_rig_pop_message (TestRig *rig, GstMessageType type)
{
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (rig->bus, type);
  g_autoptr (GError) error = NULL;

  if (!message)
    return NULL;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  else
    gst_message_parse_warning (message, &error, NULL);
  return g_strdup (error->message);
}

TestPicture *
test_run (const TestPicture *picture, const gchar *line, ...)
{
  g_autoptr (TestRig) rig = NULL;
  va_list args;

  va_start (args, line);
  rig = rig_new (line, args);
  va_end (args);
  return test_rig_process (rig, picture);
}
