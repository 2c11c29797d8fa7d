/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seeded combinations of everything that a filter takes, against float64. */

#include "trial.h"

#include <math.h>

static constexpr gint MAX_TAPS = 127 * 127;
static constexpr gint MAX_REGIONS = 5;
/* The reference's multiplications for one frame, past which it spot-checks. */
static constexpr gdouble BUDGET = 3e7;

typedef enum {
  KIND_SMALL,
  KIND_GAUSSIAN,
  KIND_DENSE,
  KIND_SEPARABLE,
  KIND_CHUNKED,
  KIND_WIDE_GAUSSIAN,
  KIND_WHOLE,
  KIND_TEMPORAL_BLOCK,
  KIND_LONG,
  KIND_FACTORABLE,
  KIND_BOX,
  KIND_LARGE_GAIN,
  KIND_TEMPORAL_ROWS,
  N_KINDS
} Kind;

typedef struct {
  Trial *trial;
  Kind kind;
  TestFilter filter;
  gboolean is_block;
  gdouble block[MAX_TAPS], rows[3][2049];
  GstVideoRectangle regions[MAX_REGIONS];
  const gchar *interlace_mode;
} Plan;

/* Where bright samples cancel, a float's rounding shows most. */
static gboolean
cancels (Kind kind)
{
  return kind == KIND_WHOLE || kind == KIND_LARGE_GAIN;
}

static void
choose_sides (Plan *plan, gint low, gint high)
{
  for (gint axis = 0; axis < 2; axis++)
    plan->filter.size[axis] = trial_int (plan->trial, low, high);
}

static void
choose_sigmas (Plan *plan, gdouble low, gdouble high)
{
  Trial *t = plan->trial;
  gdouble *sigma = plan->filter.sigma;

  sigma[0] = sigma[1] = trial_real (t, low, high);
  if (trial_one_in (t, 3))
    sigma[trial_int (t, 0, 1)] =
        trial_one_in (t, 3) ? 0 : trial_real (t, 0.3, high);
}

static void
choose_shape (Plan *plan)
{
  Trial *t = plan->trial;
  gint *size = plan->filter.size;

  switch (plan->kind) {
    case KIND_SMALL:
      plan->is_block = TRUE;
      choose_sides (plan, 2, 3);
      break;
    case KIND_GAUSSIAN:
      choose_sigmas (plan, 0.3, trial_one_in (t, 2) ? 2.5 : 7.9);
      break;
    case KIND_WIDE_GAUSSIAN:
      choose_sigmas (plan, 8, trial_one_in (t, 3) ? 256 : 40);
      break;
    case KIND_DENSE:
    case KIND_FACTORABLE:
      plan->is_block = TRUE;
      choose_sides (plan, 1, 16);
      break;
    case KIND_CHUNKED:
      plan->is_block = TRUE;
      choose_sides (plan, 2, 40);
      size[trial_int (t, 0, 1)] = trial_int (t, 17, 127);
      break;
    case KIND_SEPARABLE:
      choose_sides (plan, 1, 36);
      break;
    case KIND_LONG:
      choose_sides (plan, 1, 70);
      size[trial_int (t, 0, 1)] =
          trial_int (t, 68, trial_one_in (t, 3) ? 2049 : 200);
      break;
    case KIND_BOX:
      choose_sides (plan, 40, trial_one_in (t, 3) ? 2049 : 260);
      break;
    case KIND_WHOLE:
    case KIND_LARGE_GAIN:
      plan->is_block = trial_one_in (t, 2);
      choose_sides (plan, 2, trial_one_in (t, 3) ? 40 : 9);
      break;
    default:
      plan->is_block = plan->kind == KIND_TEMPORAL_BLOCK;
      choose_sides (plan, 1, 5);
      size[2] = trial_int (t, 2, trial_one_in (t, 5) ? 32 : 5);
      break;
  }
}

/* What decides which kernels are built, and so lasts for all rounds. */
static void
choose_variant (Plan *plan)
{
  Trial *t = plan->trial;
  TestFilter *f = &plan->filter;
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (t->format));
  GstVideoInfo info = { .finfo = format };

  choose_shape (plan);
  f->response = trial_one_in (t, 2) ? 0 : trial_int (t, 0, 2);
  if (trial_one_in (t, 3))
    f->extent = trial_int (t, TEST_EXTENT_FULL, TEST_EXTENT_VALID);
  /* Such kernels would need frames too large to check. */
  if (MAX (f->size[0], f->size[1]) > 200 ||
      fmax (f->sigma[0], f->sigma[1]) > 25)
    f->extent = TEST_EXTENT_SAME;
  if (f->extent != TEST_EXTENT_SAME && f->response == TEST_RESPONSE_MAGNITUDE) {
    f->size[0] = f->size[1] = MIN (f->size[0], f->size[1]);
    f->sigma[0] = f->sigma[1] = fmax (f->sigma[0], f->sigma[1]);
  }

  if (!plan->is_block && trial_one_in (t, 3))
    f->sharpen = plan->kind == KIND_WHOLE ? 1 : trial_real (t, -1, 2);
  if (f->sharpen != 0 && plan->kind == KIND_GAUSSIAN && trial_one_in (t, 2))
    f->sharpen = trial_real (t, 5, 100);
  if (trial_one_in (t, 3)) {
    f->channels = trial_int (t, 0, 63);
    f->channels |= test_channel_of (
        &info, trial_int (t, 0, (gint) format->n_components - 1));
  }
  f->flip = trial_one_in (t, 2);
  for (gint axis = 0; axis < 2; axis++)
    if (trial_one_in (t, 3))
      f->anchor[axis] = trial_int (t, 0, f->size[axis] - 1);
  plan->interlace_mode = trial_choose_interlacing (t);
}

/* Returns their root sum of squares, which is what they do to noise. */
static gdouble
draw_taps (Plan *plan, gdouble *taps, gint count, gboolean is_signed)
{
  gint most =
      plan->kind == KIND_WHOLE && trial_one_in (plan->trial, 2) ? 4 : 90;
  gdouble sum = 0, squares = 0;

  for (gint i = 0; i < count; i++) {
    taps[i] = plan->kind == KIND_BOX ? 1
        : plan->kind == KIND_WHOLE   ? trial_int (plan->trial, -most, most)
                                     : trial_real (plan->trial, -is_signed, 1);
    sum += taps[i];
  }
  if (cancels (plan->kind) && count > 1)
    taps[count / 2] -= sum;
  for (gint i = 0; i < count; i++)
    squares += taps[i] * taps[i];
  return fmax (sqrt (squares), 0.01);
}

static void
choose_taps (Plan *plan)
{
  Trial *t = plan->trial;
  TestFilter *f = &plan->filter;
  const gint *size = f->size;
  gint count = size[0] * size[1] * size[2];

  gboolean is_gaussian = f->sigma[0] + f->sigma[1] > 0;
  gboolean is_signed = cancels (plan->kind) ||
      (!is_gaussian && plan->kind != KIND_BOX && trial_one_in (t, 2));
  gdouble noise = 1;

  for (gint axis = 0; axis < 3 && !is_gaussian; axis++) {
    noise *= draw_taps (plan, plan->rows[axis], size[axis], is_signed);
    f->axes[axis] = plan->is_block ? NULL : plan->rows[axis];
  }
  f->kernel = plan->is_block ? plan->block : NULL;
  if (plan->kind == KIND_FACTORABLE)
    for (gint i = 0; i < count; i++)
      plan->block[i] = plan->rows[0][i % size[0]] * plan->rows[1][i / size[0]] *
          plan->rows[2][0];
  else if (plan->is_block)
    noise = draw_taps (plan, plan->block, count, is_signed);

  f->normalize = !is_signed;
  f->bias = is_signed ? 128 : trial_one_in (t, 3) ? trial_real (t, -30, 30) : 0;
  f->gain = plan->kind == KIND_WHOLE  ? 1
      : plan->kind == KIND_LARGE_GAIN ? trial_real (t, 20, 400)
      : is_signed                     ? trial_real (t, 0.2, 0.5) / noise
      : trial_one_in (t, 3)           ? trial_real (t, 0.5, 1.5)
                                      : 1;
}

static void
choose_regions (Plan *plan, const gint size[2])
{
  Trial *t = plan->trial;
  TestFilter *f = &plan->filter;

  f->n_regions = trial_one_in (t, 3) ? trial_int (t, 1, MAX_REGIONS) : 0;
  f->regions = f->n_regions ? plan->regions : NULL;
  f->outside = f->n_regions && trial_one_in (t, 3);
  for (gint i = 0; i < f->n_regions; i++) {
    plan->regions[i].x = trial_int (t, -3, size[0]);
    plan->regions[i].y = trial_int (t, -3, size[1]);
    plan->regions[i].w = trial_int (t, 0, size[0] / 2 + 4);
    plan->regions[i].h = trial_int (t, 0, size[1] / 2 + 4);
  }
}

/* A blur makes noise flat, and a large gain makes it clip. */
static void
adapt_picture (Plan *plan, TestPicture *picture)
{
  gint codes = 1 << GST_VIDEO_INFO_COMP_DEPTH (&picture->info, 0);
  gint cell = trial_int (plan->trial, 5, 90);
  gint few = plan->kind == KIND_WHOLE ? 2 : 8;

  for (gint c = 0; c < picture->n_components; c++) {
    for (gint y = 0; y < picture->planes[c].height; y++) {
      for (gint x = 0; x < picture->planes[c].width; x++) {
        gfloat *code = test_picture_at (picture, c, x, y);
        gint noise = (gint) *code, square = (x / cell + y / cell + c) % 2;

        if (cancels (plan->kind) || plan->filter.sharpen > 2)
          noise = codes - codes / 8 - noise % few;
        else if (plan->filter.normalize)
          noise = noise / 4 + square * (codes / 4 * 3);
        *code = (gfloat) noise;
      }
    }
  }
}

static GPtrArray *
new_frames (Plan *plan, const gint size[2])
{
  GPtrArray *frames = g_ptr_array_new_with_free_func (test_picture_free);
  g_autoptr (TestPicture) model =
      trial_new_picture (plan->trial, size, plan->interlace_mode);
  gint depth = plan->filter.size[2];
  gint count = depth > 1 ? trial_int (plan->trial, 1, depth + 3) : 1;
  gboolean is_mixed =
      model->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED;

  for (gint i = 0; i < count + is_mixed; i++) {
    TestPicture *frame = test_picture_new (&model->info);

    test_picture_fill_noise (frame, g_rand_int (plan->trial->rand));
    adapt_picture (plan, frame);
    frame->is_interlaced |= is_mixed && i % 2 == 0;
    g_ptr_array_add (frames, frame);
  }
  return frames;
}

static void
run_round (Plan *plan)
{
  Trial *t = plan->trial;
  TestFilter *f = &plan->filter;
  g_autoptr (GPtrArray) frames = NULL;
  g_autoptr (TestRig) rig = NULL;
  g_autofree gchar *line = NULL;
  gint size[2], reach[2];
  gdouble cost;

  trial_choose_size (t, size);
  for (gint axis = 0; axis < 2; axis++) {
    reach[axis] = f->size[axis] + 2 * (gint) ceil (4 * f->sigma[axis]);
    size[axis] += f->extent == TEST_EXTENT_VALID ? reach[axis] - 1 : 0;
  }
  f->border = trial_int (t, 0, TEST_N_BORDERS - 1);
  f->lookahead = trial_int (t, 0, f->size[2] - 1);
  choose_taps (plan);
  choose_regions (plan, size);
  frames = new_frames (plan, size);
  line = test_filter_describe (f);
  cost = (plan->is_block ? reach[0] * reach[1] : reach[0] + reach[1]) *
      (gdouble) f->size[2] * frames->len;

  rig = trial_new_rig (
      t, line, f->kernel ? "oclconvolve" : "oclsepconv", frames->pdata[0]);
  for (guint i = 0; i < frames->len; i++)
    test_rig_push (rig, frames->pdata[i]);
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  for (gint i = 0; i < (gint) frames->len; i++) {
    g_autoptr (TestReference) reference = test_filter_reference_new (
        f, (TestPicture **) frames->pdata, (gint) frames->len, i);

    trial_check (t, rig, frames->pdata[i], reference,
        cost * reference->width * reference->height > BUDGET ? 200 : 0);
  }
  fail_unless_equals_int (gst_harness_buffers_in_queue (rig->harness), 0);
}

static void
run_trial (Trial *trial, Kind kind)
{
  g_autofree Plan *plan = g_new0 (Plan, 1);

  plan->trial = trial;
  plan->kind = kind;
  plan->filter = test_filter_default ();
  choose_variant (plan);
  for (gint round = 0; round < trial->rounds; round++)
    run_round (plan);
}

GST_START_TEST (test_trial)
{
  g_auto (Trial) trial = trial_begin (__i__);
  Kind kind = trial.number % N_KINDS;

  run_trial (&trial, kind);
  /* Only at 16 bits does a float's precision run out. */
  if (cancels (kind) || kind == KIND_GAUSSIAN) {
    trial.format = trial_one_in (&trial, 2) ? "GRAY16_LE" : "RGBA64_LE";
    run_trial (&trial, kind);
  }
}
GST_END_TEST;

static Suite *
random_filters_suite (void)
{
  Suite *suite = suite_create ("random-filters");

  tcase_add_loop_test (test_case_new (suite, "trials"), test_trial, 0,
      trial_count (3 * N_KINDS));
  return suite;
}

GST_CHECK_MAIN (random_filters);
