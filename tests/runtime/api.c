/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What an application does with libgstocl: devices, contexts and cl_mems. */

#include "pipe.h"

static constexpr gint FRAMES = 4;
#define ONE_MOVE TEST_IN " ! " TEST_CONVOLVE "name=a ! " TEST_OUT

static gchar *
device_of (TestPipe *pipe, const gchar *element)
{
  gchar *name;

  g_object_get (test_pipe_get (pipe, element), "device-name", &name, NULL);
  return name;
}

static void
assert_chooses (const gchar *selector, const gchar *name)
{
  g_autoptr (GstOclContext) context = gst_ocl_context_new (selector, NULL);

  fail_unless (context != NULL, "nothing matches %s", selector);
  fail_unless_equals_string (gst_ocl_context_get_device (context)->name, name);
}

static void
assert_runs (TestPipe *pipe, gint moves)
{
  test_pipe_play (pipe);
  test_pipe_push_frames (pipe, 0, FRAMES);
  test_pipe_end (pipe);
  test_pipe_expect_frames (pipe, "out", 0, FRAMES, moves);
  test_pipe_finish (pipe);
}

static void
add_second_device (void)
{
  shim_configure ("devices=2");
}

GST_START_TEST (test_device_by_index_name_and_kind)
{
  g_autoptr (GPtrArray) devices = gst_ocl_list_devices (NULL);
  g_autoptr (GstOclContext) best = gst_ocl_context_new (NULL, NULL);
  const GstOclDevice *chosen = gst_ocl_context_get_device (best);

  fail_unless (devices->len >= 2);
  for (guint i = 0; i < devices->len; i++) {
    g_autofree gchar *index = g_strdup_printf ("%u", i);

    assert_chooses (index, ((GstOclDevice *) devices->pdata[i])->name);
  }
  assert_chooses ("SECOND c", SHIM_SECOND_DEVICE);
  assert_chooses ("gpu", chosen->name);
  fail_unless_equals_string (chosen->kind, "gpu");
  fail_if (chosen->is_cpu || chosen->shares_host_memory);
}
GST_END_TEST;

GST_START_TEST (test_no_match_lists_the_devices)
{
  static const gchar *const selectors[] = { "abacus", "77" };
  g_autoptr (TestPipe) pipe = test_pipe_new (ONE_MOVE);

  for (gsize i = 0; i < G_N_ELEMENTS (selectors); i++) {
    g_object_set (test_pipe_get (pipe, "a"), "device", selectors[i], NULL);
    fail_if (test_pipe_play (pipe));
    test_pipe_expect_error (pipe, SHIM_SECOND_DEVICE);
  }
}
GST_END_TEST;

GST_START_TEST (test_device_changes_in_ready)
{
  g_autoptr (TestPipe) pipe = test_pipe_new (ONE_MOVE);
  g_autofree gchar *name = NULL;

  gst_element_set_state (pipe->pipeline, GST_STATE_READY);
  g_object_set (test_pipe_get (pipe, "a"), "device", SHIM_SECOND_DEVICE, NULL);
  assert_runs (pipe, 1);
  name = device_of (pipe, "a");
  fail_unless_equals_string (name, SHIM_SECOND_DEVICE);
}
GST_END_TEST;

GST_START_TEST (test_two_devices_in_one_pipeline)
{
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (
      TEST_IN " ! " TEST_CONVOLVE "name=a device=0 ! " TEST_CONVOLVE
              "name=b device=second ! " TEST_CONVOLVE "device=0 ! " TEST_OUT);
  g_autofree gchar *a = NULL, *b = NULL;

  assert_runs (pipe, 3);
  a = device_of (pipe, "a");
  b = device_of (pipe, "b");
  fail_if (g_str_equal (a, b));
}
GST_END_TEST;

GST_START_TEST (test_two_contexts_in_one_pipeline)
{
  g_autoptr (TestPipe) pipe = test_pipe_new (
      TEST_IN " ! " TEST_CONVOLVE "! " TEST_WARP "name=b ! " TEST_OUT);
  g_autoptr (GstOclContext) other =
      gst_ocl_context_new (g_getenv ("GST_OCL_DEVICE"), NULL);
  g_autoptr (GstContext) carrier = gst_context_new_ocl_context (other);

  gst_element_set_context (test_pipe_get (pipe, "b"), carrier);
  assert_runs (pipe, 2);
  fail_unless_equals_int (
      test_element_count (test_pipe_get (pipe, "b"), "downloads"), FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_unlinked_branches_share_a_context)
{
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (ONE_MOVE
      " ocltestsrc name=b num-buffers=1 ! video/x-raw,format=GRAY8 ! fakesink");

  assert_runs (pipe, 1);
  fail_unless_equals_int (
      test_element_count (test_pipe_get (pipe, "b"), "uploads"), FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_context_query_is_answered)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (GstQuery) query = gst_query_new_context (GST_OCL_CONTEXT_TYPE);
  g_autoptr (GstOclContext) context = NULL;
  GstContext *carrier;

  fail_unless (gst_pad_peer_query (rig->harness->sinkpad, query));
  gst_query_parse_context (query, &carrier);
  context = gst_context_get_ocl_context (carrier);
  fail_unless (context == test_context_get ());
}
GST_END_TEST;

static void
count_call (gpointer count)
{
  g_atomic_int_inc ((gint *) count);
}

/* The application's own context and frame go in, and a cl_mem comes out. */
GST_START_TEST (test_frames_stay_in_a_wrapped_context)
{
  cl_device_id device = gst_ocl_context_get_device (test_context_get ())->id;
  cl_context handle = clCreateContext (NULL, 1, &device, NULL, NULL, NULL);
  g_autoptr (GstOclContext) context =
      gst_ocl_context_new_wrapped (handle, device, NULL);
  g_autoptr (GstContext) carrier = gst_context_new_ocl_context (context);
  g_autoptr (TestPipe) pipe = test_pipe_new_alone (ONE_MOVE);
  g_autoptr (TestPicture) picture = test_frame_new (0);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);
  g_autoptr (GstBuffer) host = test_picture_pack (picture, 0);
  g_autoptr (GstBuffer) in = gst_buffer_new ();
  g_autoptr (GstSample) sample = NULL;
  g_autoptr (TestPicture) out = NULL;
  GstMapInfo bytes, map;
  GstFlowReturn flow;
  gint released = 0;
  cl_mem frame;

  fail_unless (gst_ocl_context_get_handle (context) == handle);
  gst_buffer_map (host, &bytes, GST_MAP_READWRITE);
  frame = clCreateBuffer (
      handle, CL_MEM_COPY_HOST_PTR, bytes.size, bytes.data, NULL);
  gst_buffer_append_memory (in,
      gst_ocl_memory_new_wrapped (
          context, frame, bytes.size, &released, count_call));
  clReleaseMemObject (frame);
  clReleaseContext (handle);

  gst_element_set_context (pipe->pipeline, carrier);
  g_object_set (test_pipe_get (pipe, "in"), "caps", caps, NULL);
  test_pipe_play (pipe);
  g_signal_emit_by_name (test_pipe_get (pipe, "in"), "push-buffer", in, &flow);
  sample = test_pipe_pull_from (pipe, "out");
  fail_unless (gst_buffer_map (
      gst_sample_get_buffer (sample), &map, GST_MAP_READ | GST_MAP_OCL));
  fail_unless (gst_ocl_memory_get_context (map.memory) == context);
  clEnqueueReadBuffer (gst_ocl_context_get_queue (context), (cl_mem) map.data,
      CL_TRUE, 0, bytes.size, bytes.data, 0, NULL, NULL);
  gst_buffer_unmap (gst_sample_get_buffer (sample), &map);
  gst_buffer_unmap (host, &bytes);

  out = test_picture_unpack (host, &picture->info);
  fail_unless (test_is_frame (out, 0, 1));
  fail_if (test_element_count (test_pipe_get (pipe, "a"), "uploads"));
  fail_if (test_element_count (test_pipe_get (pipe, "a"), "downloads"));
  test_pipe_reset (pipe);
  fail_unless_equals_int (released, 0);
  gst_clear_buffer (&in);
  fail_unless_equals_int (released, 1);
}
GST_END_TEST;

GST_START_TEST (test_writes_on_the_device_reach_the_host)
{
  static const guint8 code = 77;
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (TestPicture) in = test_frame_new (0), before = NULL, after = NULL;
  g_autoptr (GstBuffer) buffer = NULL;
  GstMapInfo map;

  test_rig_push (rig, in);
  buffer = gst_harness_pull (rig->harness);
  before = test_rig_unpack (rig, buffer);
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_WRITE | GST_MAP_OCL));
  clEnqueueFillBuffer (gst_ocl_context_get_queue (test_context_get ()),
      (cl_mem) map.data, &code, 1, 0, 1, 0, NULL, NULL);
  gst_buffer_unmap (buffer, &map);

  after = test_rig_unpack (rig, buffer);
  *test_picture_at (before, 0, 0, 0) = code;
  fail_unless (test_picture_distance (before, after) == 0);
}
GST_END_TEST;

GST_START_TEST (test_samples_outlive_their_pipeline_and_enter_another)
{
  g_autoptr (TestPipe) maker = test_pipe_new_alone (ONE_MOVE);
  g_autoptr (TestPipe) taker = test_pipe_new_alone (ONE_MOVE);
  g_autoptr (GPtrArray) samples =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  test_pipe_play (maker);
  test_pipe_push_frames (maker, 0, FRAMES);
  for (guint i = 0; i < FRAMES; i++)
    g_ptr_array_add (samples, test_pipe_pull_from (maker, "out"));
  g_clear_pointer (&maker, test_pipe_free);

  g_object_set (
      test_pipe_get (taker, "a"), "device", __i__ ? "0" : "second", NULL);
  test_pipe_play (taker);
  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr (TestPicture) kept = NULL;
    GstFlowReturn flow;

    g_signal_emit_by_name (
        test_pipe_get (taker, "in"), "push-sample", samples->pdata[i], &flow);
    test_pipe_expect_frames (taker, "out", i, 1, 2);
    kept = test_sample_unpack (samples->pdata[i]);
    fail_unless (test_is_frame (kept, i, 1));
  }
}
GST_END_TEST;

static constexpr gint BYTES = 4096;

static GstMemory *
memory_filled_with (GstOclContext *context, guint8 code)
{
  g_autoptr (GstBufferPool) pool = gst_ocl_buffer_pool_new (context);
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-raw,format=GRAY8,width=64,height=64");
  g_autoptr (GstBuffer) buffer = NULL;
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, BYTES, 0, 0);
  gst_buffer_pool_config_set_allocator (
      config, NULL, &(GstAllocationParams){ .align = 255 });
  fail_unless (gst_buffer_pool_set_config (pool, config));
  gst_buffer_pool_set_active (pool, TRUE);
  gst_buffer_pool_acquire_buffer (pool, &buffer, NULL);
  gst_buffer_pool_set_active (pool, FALSE);
  gst_buffer_memset (buffer, 0, code, BYTES);
  return gst_buffer_get_memory (buffer, 0);
}

static void
assert_starts_with (GstMemory *memory, guint8 byte0, guint8 byte1)
{
  GstMapInfo map;

  fail_unless (gst_memory_map (memory, &map, GST_MAP_READ));
  fail_unless_equals_int (map.data[0], byte0);
  fail_unless_equals_int (map.data[1], byte1);
  gst_memory_unmap (memory, &map);
}

GST_START_TEST (test_freeing_a_batch_submits_it)
{
  g_autoptr (GstMemory) memory = memory_filled_with (test_context_get (), 5);
  GstOclBatch *batch = gst_ocl_batch_new (test_context_get ());

  gst_ocl_batch_write (
      batch, gst_ocl_batch_use (batch, memory, GST_OCL_ACCESS_MODIFY), "\7", 1);
  gst_ocl_batch_free (batch);
  assert_starts_with (memory, 7, 5);
}
GST_END_TEST;

GST_START_TEST (test_copies_keep_their_alignment)
{
  g_autoptr (GstMemory) memory = memory_filled_with (test_context_get (), 5);
  g_autoptr (GstMemory) copy = gst_memory_copy (memory, 0, __i__ ? 100 : -1);

  fail_unless_equals_int (copy->align & 255, 255);
  assert_starts_with (copy, 5, 5);
}
GST_END_TEST;

GST_START_TEST (test_settling_waits_for_the_queue)
{
  const gsize size = 16 << 20;
  GstOclContext *context = test_context_get ();
  cl_mem buffer = gst_ocl_context_create_buffer (context, size, NULL);
  cl_int status = CL_QUEUED;
  cl_event event;

  fail_if (clEnqueueFillBuffer (gst_ocl_context_get_queue (context), buffer,
      "\7", 1, 0, size, 0, NULL, &event));
  gst_ocl_context_settle (context);
  clGetEventInfo (
      event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  clReleaseEvent (event);
  clReleaseMemObject (buffer);
  fail_unless_equals_int (status, CL_COMPLETE);
}
GST_END_TEST;

GST_START_TEST (test_a_failed_build_is_tried_again)
{
  static const gchar *const text[] = { "kernel void idle (int job) {}", NULL };
  static const GstOclKernelSource source = { "idle", text, 0, sizeof (cl_int) };
  g_autoptr (GstOclContext) context =
      gst_ocl_context_new (g_getenv ("GST_OCL_DEVICE"), NULL);
  g_autoptr (GError) error = NULL;
  GstOclKernel *kernel;

  gst_ocl_context_settle (context);
  shim_configure ("fail=clBuildProgram:1");
  kernel = gst_ocl_context_get_kernel (context, &source, NULL, 1);
  fail_if (gst_ocl_kernel_wait (kernel, &error));
  fail_unless (error != NULL);
  shim_configure ("");
  while (!gst_ocl_kernel_is_ready (kernel))
    g_usleep (1000);
  fail_unless_equals_int (gst_ocl_kernel_wait (kernel, NULL), 1);
}
GST_END_TEST;

GST_START_TEST (test_a_failed_upload_leaves_the_hosts_picture)
{
  g_autoptr (GstOclContext) context = gst_ocl_context_new ("second", NULL);
  g_autoptr (GstMemory) memory = memory_filled_with (context, 5);
  g_autoptr (GstOclBatch) batch = gst_ocl_batch_new (context);

  shim_configure ("devices=2,fail=clEnqueueWriteBuffer:1");
  fail_if (gst_ocl_batch_use (batch, memory, GST_OCL_ACCESS_MODIFY));
  fail_if (gst_ocl_batch_submit (batch, NULL));
  add_second_device ();
  assert_starts_with (memory, 5, 5);
}
GST_END_TEST;

static Suite *
api_suite (void)
{
  Suite *suite = suite_create ("api");
  TCase *tc = test_case_new (suite, "contexts");

  tcase_add_test (tc, test_two_contexts_in_one_pipeline);
  tcase_add_test (tc, test_unlinked_branches_share_a_context);
  tcase_add_test (tc, test_context_query_is_answered);
  tcase_add_test (tc, test_frames_stay_in_a_wrapped_context);
  tcase_add_test (tc, test_writes_on_the_device_reach_the_host);

  tc = test_case_new (suite, "batches");
  tcase_add_test (tc, test_freeing_a_batch_submits_it);
  tcase_add_loop_test (tc, test_copies_keep_their_alignment, 0, 2);
  tcase_add_test (tc, test_settling_waits_for_the_queue);
  tcase_add_test (tc, test_a_failed_build_is_tried_again);

  tc = test_case_new (suite, "devices");
  tcase_add_unchecked_fixture (tc, add_second_device, NULL);
  tcase_add_test (tc, test_device_by_index_name_and_kind);
  tcase_add_test (tc, test_no_match_lists_the_devices);
  tcase_add_test (tc, test_device_changes_in_ready);
  tcase_add_test (tc, test_two_devices_in_one_pipeline);
  tcase_add_loop_test (
      tc, test_samples_outlive_their_pipeline_and_enter_another, 0, 2);
  tcase_add_test (tc, test_a_failed_upload_leaves_the_hosts_picture);
  test_case_add_leak_check (tc);
  return suite;
}

GST_CHECK_MAIN (api)
