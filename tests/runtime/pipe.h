/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Running whole pipelines, and frames whose every sample can be foretold. */

#pragma once

#include "common/rig.h"
#include "shim.h"

G_BEGIN_DECLS

static constexpr GstClockTime TEST_FRAME = GST_SECOND / 25;
#define TEST_IN "appsrc name=in format=time"
#define TEST_OUT "appsink name=out sync=false"

/* Each moves the picture 2 pixels left, and wraps it round. */
#define TEST_CONVOLVE "oclconvolve border=wrap kernel=\"0 0 0 0 1\" "
#define TEST_SEPCONV "oclsepconv border=wrap kernel-x=\"0 0 0 0 1\" "
#define TEST_WARP "oclwarp border=wrap translate-x=-2 "
#define TEST_CHAIN TEST_CONVOLVE "! " TEST_SEPCONV "! " TEST_WARP

/* 64x48 noise in GRAY8, which differs with `number`. */
TestPicture *test_frame_new (guint number);
/* Whether `out` is `in` after so many of the moves above. */
gboolean test_is_moved (
    const TestPicture *out, const TestPicture *in, gint moves);
gboolean test_is_frame (const TestPicture *out, guint number, gint moves);
/* The code of all its samples, or -1 if they differ. */
gint test_flat_code (const TestPicture *picture);

/* Adds a last test, that every OpenCL object has been released. */
void test_case_add_leak_check (TCase *tc);

/* Says what it skips if one of the elements, separated by spaces, is absent. */
gboolean test_has_elements (const gchar *names);
/* One of the counts in an element's `stats`. */
guint64 test_element_count (GstElement *element, const gchar *name);

typedef struct {
  GstElement *pipeline;
  /* GErrors, from the plugin's elements and from all others. */
  GAsyncQueue *errors, *other_errors;
  gint warnings, qos_messages, has_ended;
} TestPipe;

/* The line runs on the suite's context. */
TestPipe *test_pipe_new (const gchar *line, ...) G_GNUC_PRINTF (1, 2);
/* The line finds a context for itself. */
TestPipe *test_pipe_new_alone (const gchar *line);
void test_pipe_free (TestPipe *pipe);
/* The pipeline keeps it. */
GstElement *test_pipe_get (TestPipe *pipe, const gchar *name);

gboolean test_pipe_play (TestPipe *pipe);
/* Waits until it is there, and says whether it got there. */
gboolean test_pipe_reach (TestPipe *pipe, GstState state);
/* Goes to NULL, and forgets all messages. */
void test_pipe_reset (TestPipe *pipe);
/* Waits for the end or an error, and says whether there was no error. */
gboolean test_pipe_wait (TestPipe *pipe);
/* Fails the test, with the error's text, unless the stream ends well. */
void test_pipe_finish (TestPipe *pipe);
/* Fails the test unless the plugin posts one error, and it holds `text`. */
void test_pipe_expect_error (TestPipe *pipe, const gchar *text);

/* These use the elements named "in" and "out". */
void test_pipe_push (TestPipe *pipe, const TestPicture *picture, guint number);
void test_pipe_push_frames (TestPipe *pipe, guint first, guint count);
void test_pipe_end (TestPipe *pipe);
/* NULL at the end, or once an error has come and no sample is left. */
GstSample *test_pipe_pull_from (TestPipe *pipe, const gchar *sink);
TestPicture *test_pipe_pull (TestPipe *pipe);
void test_pipe_expect_frames (
    TestPipe *pipe, const gchar *sink, guint first, guint count, gint moves);

TestPicture *test_sample_unpack (GstSample *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TestPipe, test_pipe_free)

G_END_DECLS
