/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The frames that the elements take, and the memory that they give. */

#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */

#include "pipe.h"

#include <gst/allocators/gstfdmemory.h>
#include <sys/mman.h>
#include <unistd.h>

static constexpr gint FRAMES = 12;
#define NV12 "format=NV12,width=64,height=48"

static GstBuffer *
process (TestRig *rig, GstBuffer *in)
{
  fail_unless_equals_int (gst_harness_push (rig->harness, in), GST_FLOW_OK);
  return gst_harness_try_pull (rig->harness);
}

static void
assert_moves (TestRig *rig, GstBuffer *in, const TestPicture *picture)
{
  g_autoptr (GstBuffer) buffer = process (rig, in);
  g_autoptr (TestPicture) out = test_rig_unpack (rig, buffer);

  fail_unless (test_is_moved (out, picture, 1), "packing %d", rig->packing);
}

/* Frame 0, moved once, which the host has not yet seen. */
static GstBuffer *
device_frame (TestRig *rig)
{
  g_autoptr (TestPicture) in = test_frame_new (0);

  return process (rig, test_rig_prepare (rig, in));
}

static GBytes *
bytes_of (GstMemory *memory)
{
  GstMapInfo map;
  GBytes *bytes;

  fail_unless (gst_memory_map (memory, &map, GST_MAP_READ));
  bytes = g_bytes_new (map.data, map.size);
  gst_memory_unmap (memory, &map);
  return bytes;
}

static void
assert_is_part (GstMemory *part, GstMemory *whole, gsize offset, gsize size)
{
  g_autoptr (GBytes) found = bytes_of (part), all = bytes_of (whole);
  g_autoptr (GBytes) wanted = g_bytes_new_from_bytes (all, offset, size);

  fail_unless (g_bytes_equal (found, wanted));
}

static GstBufferPool *
offered_pool (TestRig *rig, const TestPicture *picture)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&picture->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  GstBufferPool *pool;

  gst_buffer_unref (test_rig_prepare (rig, picture));
  fail_unless (gst_pad_peer_query (rig->harness->srcpad, query));
  fail_unless (
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  return pool;
}

GST_START_TEST (test_chain_and_tee_cross_the_link_once)
{
  g_autoptr (TestPipe) pipe = test_pipe_new (TEST_IN
      " ! " TEST_CONVOLVE "! tee name=t ! queue ! " TEST_SEPCONV "! " TEST_WARP
      "! " TEST_OUT " t. ! queue ! " TEST_WARP "! fakesink");
  guint64 uploads = test_context_count ("uploads");
  guint64 downloads = test_context_count ("downloads");

  test_pipe_play (pipe);
  test_pipe_push_frames (pipe, 0, FRAMES);
  test_pipe_end (pipe);
  test_pipe_expect_frames (pipe, "out", 0, FRAMES, 3);
  test_pipe_finish (pipe);
  fail_unless_equals_int (test_context_count ("uploads") - uploads, FRAMES);
  fail_unless_equals_int (test_context_count ("downloads") - downloads, FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_unread_frames_stay_on_the_device)
{
  g_autoptr (TestPipe) pipe = test_pipe_new (
      "videotestsrc num-buffers=%d ! video/x-raw,format=GRAY8,width=64,"
      "height=48 ! " TEST_CONVOLVE "! tee name=t ! queue ! " TEST_WARP
      "! fakesink t. ! queue ! " TEST_WARP "! fakesink",
      FRAMES);
  guint64 uploads = test_context_count ("uploads");
  guint64 downloads = test_context_count ("downloads");

  test_pipe_play (pipe);
  test_pipe_finish (pipe);
  fail_unless_equals_int (test_context_count ("uploads") - uploads, FRAMES);
  fail_unless_equals_int (test_context_count ("downloads") - downloads, 0);
}
GST_END_TEST;

GST_START_TEST (test_steady_state_allocates_and_builds_nothing)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CHAIN);
  guint64 work = 0;

  for (guint number = 0; number < 4 * FRAMES; number++) {
    g_autoptr (TestPicture) in = test_frame_new (number);
    g_autoptr (TestPicture) out = test_rig_process (rig, in);
    guint64 total =
        test_context_count ("allocations") + test_context_count ("builds");

    fail_unless (test_is_moved (out, in, 3));
    if (number <= FRAMES)
      work = total;
    fail_unless_equals_int (total, work);
  }
}
GST_END_TEST;

static gpointer
read_memory (gpointer memory)
{
  return bytes_of (memory);
}

GST_START_TEST (test_nested_and_concurrent_maps_download_once)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (GstBuffer) buffer = device_frame (rig);
  g_autoptr (TestPicture) out = NULL;
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  guint64 downloads = test_context_count ("downloads");
  GThread *readers[4];
  GstMapInfo outer;

  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    readers[i] = g_thread_new ("reader", read_memory, memory);
  fail_unless (gst_memory_map (memory, &outer, GST_MAP_READ));
  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++) {
    g_autoptr (GBytes) seen = g_thread_join (readers[i]);

    fail_if (memcmp (g_bytes_get_data (seen, NULL), outer.data, outer.size));
  }
  out = test_rig_unpack (rig, buffer);
  gst_memory_unmap (memory, &outer);
  fail_unless (test_is_frame (out, 0, 1));
  fail_unless_equals_int (test_context_count ("downloads") - downloads, 1);
}
GST_END_TEST;

GST_START_TEST (test_shares_and_copies_keep_their_offsets)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (GstBuffer) buffer = device_frame (rig);
  GstMemory *whole = gst_buffer_peek_memory (buffer, 0);
  g_autoptr (GstMemory) share = gst_memory_share (whole, 100, 900);
  g_autoptr (GstMemory) rest = gst_memory_share (whole, 1000, -1);
  g_autoptr (GstMemory) inner = gst_memory_share (share, 7, 50);
  g_autoptr (GstMemory) copy = gst_memory_copy (share, 11, -1);
  g_autoptr (GstMemory) twin = gst_memory_copy (share, 0, -1);
  gsize offset;

  assert_is_part (copy, whole, 111, 889);
  assert_is_part (twin, whole, 100, 900);
  assert_is_part (share, whole, 100, 900);
  assert_is_part (rest, whole, 1000, whole->size - 1000);
  assert_is_part (inner, whole, 107, 50);
  fail_unless (gst_memory_is_span (share, rest, &offset) && offset == 100);
  fail_if (gst_memory_is_span (inner, rest, NULL));
}
GST_END_TEST;

GST_START_TEST (test_shared_part_outlasts_the_pools_reuse)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (GstBuffer) first = device_frame (rig);
  g_autoptr (GstBuffer) kept = gst_buffer_new ();
  g_autoptr (TestPicture) in = test_frame_new (1), out = NULL;

  gst_buffer_append_memory (
      kept, gst_memory_share (gst_buffer_peek_memory (first, 0), 0, -1));
  gst_clear_buffer (&first);
  for (guint i = 0; i < FRAMES; i++)
    assert_moves (rig, test_rig_prepare (rig, in), in);
  out = test_rig_unpack (rig, kept);
  fail_unless (test_is_frame (out, 0, 1));
}
GST_END_TEST;

GST_START_TEST (test_write_map_keeps_the_picture_and_reaches_the_device)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (TestPicture) drawn = NULL;
  GstBuffer *buffer = device_frame (rig);
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_WRITE));
  map.data[70] ^= 0xff;
  gst_buffer_unmap (buffer, &map);
  fail_unless (gst_is_ocl_memory (gst_buffer_peek_memory (buffer, 0)));
  drawn = test_rig_unpack (rig, buffer);
  assert_moves (rig, buffer, drawn);

  *test_picture_at (drawn, 0, 6, 1) = 255 - *test_picture_at (drawn, 0, 6, 1);
  fail_unless (test_is_frame (drawn, 0, 1));
}
GST_END_TEST;

/* As libav's decoders do, in a pool that they have padded. */
GST_START_TEST (test_frames_pushed_while_mapped_for_writing)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (TestPicture) in = test_picture_new_noise (0, NV12);
  g_autoptr (GstBufferPool) pool = offered_pool (rig, in);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstVideoAlignment padding = { 2, 8, 16, 30, { 31, 31 } };
  guint64 uploads = test_context_count ("uploads");

  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment (config, &padding);
  fail_unless (gst_buffer_pool_set_config (pool, config));
  gst_buffer_pool_set_active (pool, TRUE);

  for (guint number = 0; number < FRAMES; number++) {
    g_autoptr (GstBuffer) buffer = NULL;
    GstMapInfo map;

    gst_buffer_pool_acquire_buffer (pool, &buffer, NULL);
    fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READWRITE));
    test_picture_fill_noise (in, number);
    test_picture_write (in, buffer);
    assert_moves (rig, gst_buffer_ref (buffer), in);
    gst_buffer_unmap (buffer, &map);
  }
  gst_buffer_pool_set_active (pool, FALSE);
  fail_unless_equals_int (test_context_count ("uploads") - uploads, FRAMES);
}
GST_END_TEST;

GST_START_TEST (test_planes_in_any_memories)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (TestPicture) in = test_picture_new_noise (0, NV12);

  for (rig->packing = 0; rig->packing < TEST_N_PACKINGS; rig->packing++) {
    g_autoptr (GstBuffer) whole = test_rig_prepare (rig, in);
    GstMemory *luma = gst_buffer_peek_memory (whole, 0);
    GstBuffer *cut = gst_buffer_copy (whole);

    assert_moves (rig, gst_buffer_ref (whole), in);

    /* Now the first plane changes memory in the middle of a row. */
    gst_buffer_replace_memory (cut, 0, gst_memory_copy (luma, 999, -1));
    gst_buffer_prepend_memory (cut, gst_memory_copy (luma, 0, 999));
    assert_moves (rig, cut, in);
  }
}
GST_END_TEST;

GST_START_TEST (test_too_small_a_buffer_is_an_error)
{
  for (gint packing = 0; packing < TEST_N_PACKINGS; packing++) {
    g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
    g_autoptr (TestPicture) in = test_picture_new_noise (0, NV12);
    g_autofree gchar *error = NULL;
    GstBuffer *buffer;

    rig->packing = packing;
    buffer = test_rig_prepare (rig, in);
    gst_buffer_set_size (buffer, (gssize) gst_buffer_get_size (buffer) - 200);
    fail_unless_equals_int (
        gst_harness_push (rig->harness, buffer), GST_FLOW_ERROR);
    error = test_rig_pop_message (rig, GST_MESSAGE_ERROR);
    fail_unless (error && strstr (error, "too small"));
    fail_unless_equals_int (gst_harness_buffers_received (rig->harness), 0);
  }
}
GST_END_TEST;

/* Pushes all of `coded` under caps of only the part in `box`. */
static void
assert_shows_part (const TestPicture *coded, GstVideoRectangle box)
{
  g_autoptr (TestRig) rig = test_rig_new (TEST_CONVOLVE);
  g_autoptr (TestPicture) part = test_picture_new_noise (
      0, "format=NV12,width=%d,height=%d", box.w, box.h);
  GstBuffer *buffer = test_picture_pack (coded, TEST_PACKING_PADDED);

  for (gint c = 0; c < part->n_components; c++)
    for (gint y = 0; y < part->planes[c].height; y++)
      memcpy (test_picture_at (part, c, 0, y),
          test_picture_at (coded, c, box.x >> !!c, y + (box.y >> !!c)),
          part->planes[c].width * sizeof (gfloat));
  if (box.x || box.y) {
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

    *crop = (GstVideoCropMeta){ crop->meta, box.x, box.y, box.w, box.h };
  }
  gst_buffer_unref (test_rig_prepare (rig, part));
  assert_moves (rig, buffer, part);
}

GST_START_TEST (test_crop_meta_picks_the_picture)
{
  g_autoptr (TestPicture) coded =
      test_picture_new_noise (1, "format=NV12,width=80,height=64");

  assert_shows_part (coded, (GstVideoRectangle){ 6, 10, 64, 48 });
}
GST_END_TEST;

GST_START_TEST (test_1088_coded_rows)
{
  g_autoptr (TestPicture) coded =
      test_picture_new_noise (1, "format=NV12,width=1920,height=1088");

  assert_shows_part (coded, (GstVideoRectangle){ 0, 0, 1920, 1080 });
}
GST_END_TEST;

/* A camera's two buffers, each backed by a file and overwritten at once. */
static GstBufferPool *
camera_pool (const TestPicture *picture)
{
  g_autoptr (GstAllocator) allocator = gst_fd_allocator_new ();
  GstBufferPool *pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  gsize size = picture->info.size;
  GstBuffer *pair[2];

  gst_buffer_pool_config_set_params (config, NULL, size, 2, 2);
  gst_buffer_pool_set_config (pool, config);
  gst_buffer_pool_set_active (pool, TRUE);
  for (gint i = 0; i < 2; i++) {
    gint fd = memfd_create ("frame", MFD_CLOEXEC);

    fail_unless (fd >= 0 && ftruncate (fd, (off_t) size) == 0);
    gst_buffer_pool_acquire_buffer (pool, &pair[i], NULL);
    gst_buffer_replace_all_memory (
        pair[i], gst_fd_allocator_alloc (allocator, fd, size, 0));
    GST_BUFFER_FLAG_UNSET (pair[i], GST_BUFFER_FLAG_TAG_MEMORY);
  }
  gst_buffer_unref (pair[0]);
  gst_buffer_unref (pair[1]);
  return pool;
}

GST_START_TEST (test_pool_of_two_never_starves)
{
  static const gchar *const lines[] = { "oclconvolve", TEST_WARP,
    TEST_SEPCONV "kernel-t=\"0 0 1 0 0 0\" lookahead=3" };
  GstBufferPoolAcquireParams at_once = {
    .flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT
  };
  g_autoptr (TestRig) rig = test_rig_new ("%s", lines[__i__]);
  g_autoptr (TestPicture) shape = test_frame_new (0);
  g_autoptr (GstBufferPool) pool = camera_pool (shape);

  gst_buffer_unref (test_rig_prepare (rig, shape));
  for (guint number = 0; number < FRAMES; number++) {
    g_autoptr (TestPicture) in = test_frame_new (number);
    GstBuffer *buffer = NULL;

    fail_unless_equals_int (
        gst_buffer_pool_acquire_buffer (pool, &buffer, &at_once), GST_FLOW_OK);
    fail_unless (gst_is_fd_memory (gst_buffer_peek_memory (buffer, 0)));
    test_picture_write (in, buffer);
    gst_harness_push (rig->harness, buffer);
  }
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  for (guint number = 0; number < FRAMES; number++) {
    g_autoptr (TestPicture) out = test_rig_pull (rig);

    fail_unless (test_is_frame (out, number, __i__ > 0));
  }
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST;

static Suite *
memory_suite (void)
{
  Suite *suite = suite_create ("memory");
  TCase *tc = test_case_new (suite, "memory");

  tcase_add_test (tc, test_chain_and_tee_cross_the_link_once);
  tcase_add_test (tc, test_unread_frames_stay_on_the_device);
  tcase_add_test (tc, test_steady_state_allocates_and_builds_nothing);
  tcase_add_test (tc, test_nested_and_concurrent_maps_download_once);
  tcase_add_test (tc, test_shares_and_copies_keep_their_offsets);
  tcase_add_test (tc, test_shared_part_outlasts_the_pools_reuse);
  tcase_add_test (tc, test_write_map_keeps_the_picture_and_reaches_the_device);
  tcase_add_test (tc, test_frames_pushed_while_mapped_for_writing);
  tcase_add_test (tc, test_planes_in_any_memories);
  tcase_add_test (tc, test_too_small_a_buffer_is_an_error);
  tcase_add_test (tc, test_crop_meta_picks_the_picture);
  tcase_add_loop_test (tc, test_pool_of_two_never_starves, 0, 3);

  tc = test_case_new (suite, "large");
  tcase_add_test (tc, test_1088_coded_rows);
  test_case_add_leak_check (tc);
  return suite;
}

GST_CHECK_MAIN (memory)
