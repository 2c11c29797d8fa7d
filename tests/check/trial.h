/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the seeded suites share. A trial depends on its number alone.
 *
 * GST_OCL_TEST_SEED    the number of the first trial
 * GST_OCL_TEST_CASES   how many to run
 * GST_OCL_TEST_ROUNDS  streams in each, which mostly share their kernels
 */

#pragma once

#include "common/rig.h"

G_BEGIN_DECLS

typedef struct {
  guint number;
  GRand *rand;
  const gchar *format;
  /* Whether the setting arrives in the middle of a live stream, where the
   * general kernels serve until the tuned ones are built. */
  gboolean is_live;
  gint rounds;
} Trial;

gint trial_count (guint usual);
Trial trial_begin (gint index);
void trial_clear (Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Trial, trial_clear)

/* Both ends are included. */
gint trial_int (Trial *trial, gint low, gint high);
/* With few digits, so that launch lines stay short. */
gdouble trial_real (Trial *trial, gdouble low, gdouble high);
gboolean trial_one_in (Trial *trial, gint n);

/* From one pixel to several tiles. */
void trial_choose_size (Trial *trial, gint size[2]);
/* A field of caps, with its leading comma. */
const gchar *trial_choose_interlacing (Trial *trial);
/* Noise with any range, matrix and siting. `more` are further fields. */
TestPicture *trial_new_picture (
    Trial *trial, const gint size[2], const gchar *more);

/* A rig for `line`. A live one has passed `first` with `idle` as its setting.
 */
TestRig *trial_new_rig (Trial *trial, const gchar *line, const gchar *idle,
    const TestPicture *first);
/* Fails, with the means to repeat it, unless the rig's next frame is right. */
void trial_check (Trial *trial, TestRig *rig, const TestPicture *in,
    TestReference *reference, guint spots);

G_END_DECLS
