/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "pipe.h"

#include <string.h>

static constexpr gint POLL_MICROSECONDS = 1000;
static constexpr gint PIXELS_PER_MOVE = 2;

TestPicture *
test_frame_new (guint number)
{
  return test_picture_new_noise (number + 1, "format=GRAY8,width=64,height=48");
}

gboolean
test_is_moved (const TestPicture *out, const TestPicture *in, gint moves)
{
  g_autoptr (TestPicture) wanted = test_picture_new (&in->info);

  for (gint c = 0; c < in->n_components; c++) {
    const TestPlane *plane = &in->planes[c];
    gint shift = moves * PIXELS_PER_MOVE >> in->info.finfo->w_sub[c];

    for (gint y = 0; y < plane->height; y++)
      for (gint x = 0; x < plane->width; x++)
        *test_picture_at (wanted, c, x, y) =
            *test_picture_at (in, c, (x + shift) % plane->width, y);
  }
  return out && test_picture_distance (out, wanted) == 0;
}

gboolean
test_is_frame (const TestPicture *out, guint number, gint moves)
{
  g_autoptr (TestPicture) in = test_frame_new (number);

  return test_is_moved (out, in, moves);
}

gint
test_flat_code (const TestPicture *picture)
{
  const TestPlane *plane = &picture->planes[0];

  for (gint i = 1; i < plane->width * plane->height; i++)
    if (plane->codes[i] != plane->codes[0])
      return -1;
  return (gint) plane->codes[0];
}

GST_START_TEST (test_no_object_is_left)
{
  test_context_release ();
  fail_unless_equals_int (shim_count_objects (), 0);
}
GST_END_TEST;

void
test_case_add_leak_check (TCase *tc)
{
  tcase_add_test (tc, test_no_object_is_left);
}

gboolean
test_has_elements (const gchar *names)
{
  g_auto (GStrv) list = g_strsplit (names, " ", -1);

  for (GStrv name = list; *name; name++) {
    if (!gst_registry_check_feature_version (
            gst_registry_get (), *name, 0, 0, 0)) {
      g_print ("Skipping what needs %s\n", *name);
      return FALSE;
    }
  }
  return TRUE;
}

guint64
test_element_count (GstElement *element, const gchar *name)
{
  g_autoptr (GstStructure) stats = NULL;

  g_object_get (element, "stats", &stats, NULL);
  return g_value_get_uint64 (gst_structure_get_value (stats, name));
}

static GstBusSyncReply
note_message (GstBus *bus, GstMessage *message, gpointer data)
{
  TestPipe *pipe = data;
  gboolean is_ours = message->src &&
      g_str_has_prefix (G_OBJECT_TYPE_NAME (message->src), "GstOcl");
  GError *error;

  if (message->type == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    /* Every source says this when a flow fails, whoever gave the reason. */
    is_ours &=
        !g_error_matches (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED);
    g_async_queue_push (is_ours ? pipe->errors : pipe->other_errors, error);
  } else if (message->type == GST_MESSAGE_EOS) {
    g_atomic_int_set (&pipe->has_ended, TRUE);
  } else if (is_ours && message->type == GST_MESSAGE_WARNING) {
    g_atomic_int_inc (&pipe->warnings);
  } else if (is_ours && message->type == GST_MESSAGE_QOS) {
    g_atomic_int_inc (&pipe->qos_messages);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

TestPipe *
test_pipe_new_alone (const gchar *line)
{
  TestPipe *pipe = g_new0 (TestPipe, 1);
  g_autoptr (GError) error = NULL;

  pipe->pipeline = gst_parse_launch (line, &error);
  if (error)
    g_error ("%s: %s", line, error->message);
  gst_object_ref_sink (pipe->pipeline);
  pipe->errors = g_async_queue_new_full ((GDestroyNotify) g_error_free);
  pipe->other_errors = g_async_queue_new_full ((GDestroyNotify) g_error_free);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (pipe->pipeline), note_message, pipe, NULL);
  return pipe;
}

TestPipe *
test_pipe_new (const gchar *line, ...)
{
  g_autoptr (GstContext) context =
      gst_context_new_ocl_context (test_context_get ());
  g_autofree gchar *text = NULL;
  TestPipe *pipe;
  va_list args;

  va_start (args, line);
  text = g_strdup_vprintf (line, args);
  va_end (args);
  pipe = test_pipe_new_alone (text);
  gst_element_set_context (pipe->pipeline, context);
  return pipe;
}

void
test_pipe_free (TestPipe *pipe)
{
  gst_element_set_state (pipe->pipeline, GST_STATE_NULL);
  gst_object_unref (pipe->pipeline);
  g_async_queue_unref (pipe->errors);
  g_async_queue_unref (pipe->other_errors);
  g_free (pipe);
}

GstElement *
test_pipe_get (TestPipe *pipe, const gchar *name)
{
  GstElement *element = gst_bin_get_by_name (GST_BIN (pipe->pipeline), name);

  g_assert_nonnull (element);
  gst_object_unref (element);
  return element;
}

gboolean
test_pipe_play (TestPipe *pipe)
{
  return gst_element_set_state (pipe->pipeline, GST_STATE_PLAYING) !=
      GST_STATE_CHANGE_FAILURE;
}

gboolean
test_pipe_reach (TestPipe *pipe, GstState state)
{
  gst_element_set_state (pipe->pipeline, state);
  return gst_element_get_state (pipe->pipeline, NULL, NULL,
             GST_CLOCK_TIME_NONE) == GST_STATE_CHANGE_SUCCESS;
}

static GError *
pop_error (TestPipe *pipe)
{
  GError *error = g_async_queue_try_pop (pipe->errors);

  return error ? error : g_async_queue_try_pop (pipe->other_errors);
}

void
test_pipe_reset (TestPipe *pipe)
{
  GError *error;

  gst_element_set_state (pipe->pipeline, GST_STATE_NULL);
  while ((error = pop_error (pipe)))
    g_error_free (error);
  pipe->warnings = pipe->qos_messages = pipe->has_ended = 0;
}

static gboolean
has_failed (TestPipe *pipe)
{
  return g_async_queue_length (pipe->errors) > 0 ||
      g_async_queue_length (pipe->other_errors) > 0;
}

gboolean
test_pipe_wait (TestPipe *pipe)
{
  while (!g_atomic_int_get (&pipe->has_ended) && !has_failed (pipe))
    g_usleep (POLL_MICROSECONDS);
  return !has_failed (pipe);
}

static void
assert_no_error (TestPipe *pipe)
{
  g_autoptr (GError) error = pop_error (pipe);

  g_assert_no_error (error);
}

void
test_pipe_finish (TestPipe *pipe)
{
  test_pipe_wait (pipe);
  assert_no_error (pipe);
}

void
test_pipe_expect_error (TestPipe *pipe, const gchar *text)
{
  g_autoptr (GError) error = NULL;

  fail_if (test_pipe_wait (pipe), "no error with \"%s\"", text);
  gst_element_set_state (pipe->pipeline, GST_STATE_NULL);
  fail_unless (g_async_queue_length (pipe->errors) == 1,
      "%d errors in place of one with \"%s\"",
      g_async_queue_length (pipe->errors), text);
  error = pop_error (pipe);
  fail_unless (strstr (error->message, text) != NULL, "\"%s\" lacks \"%s\"",
      error->message, text);
}

void
test_pipe_push (TestPipe *pipe, const TestPicture *picture, guint number)
{
  g_autoptr (GstBuffer) buffer =
      test_picture_pack (picture, TEST_PACKING_DEFAULT);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);
  GstElement *source = test_pipe_get (pipe, "in");
  GstFlowReturn flow;

  GST_BUFFER_PTS (buffer) = number * TEST_FRAME;
  GST_BUFFER_DURATION (buffer) = TEST_FRAME;
  g_object_set (source, "caps", caps, NULL);
  g_signal_emit_by_name (source, "push-buffer", buffer, &flow);
}

void
test_pipe_push_frames (TestPipe *pipe, guint first, guint count)
{
  for (guint number = first; number < first + count; number++) {
    g_autoptr (TestPicture) frame = test_frame_new (number);

    test_pipe_push (pipe, frame, number);
  }
}

void
test_pipe_end (TestPipe *pipe)
{
  GstFlowReturn flow;

  g_signal_emit_by_name (test_pipe_get (pipe, "in"), "end-of-stream", &flow);
}

GstSample *
test_pipe_pull_from (TestPipe *pipe, const gchar *sink)
{
  GstElement *element = test_pipe_get (pipe, sink);
  GstSample *sample = NULL;
  gboolean is_over = FALSE;

  while (!sample && !is_over) {
    g_object_get (element, "eos", &is_over, NULL);
    is_over |= has_failed (pipe);
    g_signal_emit_by_name (
        element, "try-pull-sample", POLL_MICROSECONDS * GST_USECOND, &sample);
  }
  return sample;
}

TestPicture *
test_sample_unpack (GstSample *sample)
{
  GstVideoInfo info;

  gst_video_info_from_caps (&info, gst_sample_get_caps (sample));
  return test_picture_unpack (gst_sample_get_buffer (sample), &info);
}

static TestPicture *
pull_picture (TestPipe *pipe, const gchar *sink)
{
  g_autoptr (GstSample) sample = test_pipe_pull_from (pipe, sink);

  assert_no_error (pipe);
  return sample ? test_sample_unpack (sample) : NULL;
}

TestPicture *
test_pipe_pull (TestPipe *pipe)
{
  return pull_picture (pipe, "out");
}

void
test_pipe_expect_frames (
    TestPipe *pipe, const gchar *sink, guint first, guint count, gint moves)
{
  for (guint number = first; number < first + count; number++) {
    g_autoptr (TestPicture) out = pull_picture (pipe, sink);

    fail_unless (test_is_frame (out, number, moves), "frame %u at %s is %s",
        number, sink, out ? "wrong" : "missing");
  }
}
