/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seeded maps, lenses, borders and interpolations, against float64. */

#include "trial.h"

#include <math.h>

/* Larger outputs are spot-checked. */
static constexpr gint ALL_PIXELS = 40000;
static constexpr gint SPOTS = 8000;

typedef struct {
  Trial *trial;
  TestWarp warp;
  gint in[2], out[2];
  gdouble matrix[9], corners[2][8], camera[9], distortion[8];
} Plan;

static void
choose_whole_move (Plan *plan)
{
  Trial *t = plan->trial;
  gboolean turns = trial_one_in (t, 3);

  plan->warp.matrix = plan->matrix;
  plan->matrix[8] = 1;
  for (gint axis = 0; axis < 2; axis++) {
    gboolean mirrors = trial_one_in (t, 3);

    plan->matrix[3 * axis + (axis ^ turns)] = mirrors ? -1 : 1;
    plan->matrix[3 * axis + 2] =
        trial_int (t, -6, 6) + mirrors * plan->in[axis ^ turns];
  }
}

static void
choose_adjustment (Plan *plan)
{
  Trial *t = plan->trial;
  TestWarp *w = &plan->warp;

  w->angle = trial_real (t, -1, 1) * (trial_one_in (t, 2) ? 8 : 180);
  if (trial_one_in (t, 2))
    w->zoom = trial_real (t, 0.4, 2.5);
  for (gint axis = 0; axis < 2; axis++) {
    if (trial_one_in (t, 4))
      w->scale[axis] = trial_real (t, 0.5, 2) * (trial_one_in (t, 3) ? -1 : 1);
    w->translate[axis] = trial_real (t, -0.2, 0.2) * plan->out[axis];
  }
}

/* With a `tilt` past 1, the horizon can cross the frame. */
static void
choose_matrix (Plan *plan, gdouble tilt)
{
  Trial *t = plan->trial;
  gdouble factor = trial_one_in (t, 3) ? -3 : 1;
  const gint *from, *to;

  plan->warp.matrix = plan->matrix;
  plan->warp.inverse = trial_one_in (t, 2);
  from = plan->warp.inverse ? plan->out : plan->in;
  to = plan->warp.inverse ? plan->in : plan->out;
  for (gint i = 0; i < 9; i++) {
    gint row = i / 3, column = i % 3;
    gdouble entry = row == 2 ? column == 2 ? 1 : trial_real (t, -tilt, tilt)
        : column == 2        ? trial_real (t, -0.1, 0.1)
                             : (row == column) + trial_real (t, -0.25, 0.25);

    plan->matrix[i] = factor * entry * (row < 2 ? to[row] : 1) /
        (column < 2 ? from[column] : 1);
  }
}

static const gdouble *
choose_corners (Trial *t, const gint size[2], gdouble corners[8])
{
  static const gint square[] = { 0, 0, 1, 0, 1, 1, 0, 1 };

  for (gint i = 0; i < 8; i++)
    corners[i] = (square[i] + trial_real (t, -0.2, 0.2)) * size[i % 2] - 0.5;
  return corners;
}

static void
choose_lens (Plan *plan)
{
  Trial *t = plan->trial;
  /* A real lens spans many pixels, however few the frame has. */
  gdouble focal = fmax (hypot (plan->in[0], plan->in[1]), 60);

  plan->warp.camera = plan->camera;
  plan->warp.distortion = plan->distortion;
  plan->warp.is_fisheye = trial_one_in (t, 2);
  focal *= trial_real (t, plan->warp.is_fisheye ? 0.3 : 0.6, 1);
  for (gsize axis = 0; axis < 2; axis++) {
    plan->camera[4 * axis] = focal * trial_real (t, 0.95, 1.05);
    plan->camera[3 * axis + 2] = plan->in[axis] * trial_real (t, 0.4, 0.6);
  }
  plan->camera[1] = trial_one_in (t, 4) ? trial_real (t, -1, 1) : 0;
  plan->camera[8] = 1;
  for (gint i = 0, count = trial_one_in (t, 2) ? 5 : 8; i < count; i++)
    plan->distortion[i] = trial_real (t, -1, 1) *
        (i == 0 ? 0.3
                : i / 2 == 1 ? 0.004
                             : 0.05);
}

static void
choose_map (Plan *plan)
{
  Trial *t = plan->trial;
  gint kind = trial_int (t, 0, 7);

  if (kind == 0)
    choose_whole_move (plan);
  else if (kind <= 3)
    choose_matrix (plan, (gdouble[]){ 0, 0.3, 2 }[kind - 1]);
  if (kind == 4 || (kind == 5 && trial_one_in (t, 2)))
    plan->warp.src_corners = choose_corners (t, plan->in, plan->corners[0]);
  if (kind == 5)
    plan->warp.dst_corners = choose_corners (t, plan->out, plan->corners[1]);
  if (kind == 6 || (kind > 0 && trial_one_in (t, 4)))
    choose_adjustment (plan);
}

static void
choose_sizes (Plan *plan)
{
  Trial *t = plan->trial;
  gboolean resizes = trial_one_in (t, 2);

  trial_choose_size (t, plan->in);
  for (gint axis = 0; axis < 2; axis++)
    plan->out[axis] = resizes
        ? trial_int (t, plan->in[axis] / 5 + 1, plan->in[axis] * 3 / 2 + 8)
        : plan->in[axis];
  plan->warp.width = resizes * plan->out[0];
  plan->warp.height = resizes * plan->out[1];
}

/* Patches that are invisible or opaque, among the noise. */
static void
pattern_alpha (TestPicture *picture)
{
  gfloat most =
      (gfloat) (1 << GST_VIDEO_INFO_COMP_DEPTH (&picture->info, 0)) - 1;

  for (gint y = 0; y < picture->info.height; y++)
    for (gint x = 0; x < picture->info.width; x++)
      if ((x / 9 + y / 13) % 3 < 2)
        *test_picture_at (picture, GST_VIDEO_COMP_A, x, y) =
            (x / 9 + y / 13) % 3 ? most : 0;
}

static void
run_round (Trial *t, TestInterpolation interpolation, gboolean has_lens)
{
  Plan plan = { .trial = t, .warp = test_warp_default () };
  const gchar *interlacing = trial_choose_interlacing (t);
  g_autofree gchar *line = NULL,
                   *fields = g_strconcat (interlacing,
                       trial_one_in (t, 5) ? ",pixel-aspect-ratio=4/3" : "",
                       NULL);
  g_autoptr (TestPicture) in = NULL;
  g_autoptr (TestReference) reference = NULL;
  g_autoptr (TestRig) rig = NULL;

  plan.warp.interpolation = interpolation;
  plan.warp.cubic_a = -0.25 * trial_int (t, 2, 4);
  plan.warp.antialias = !trial_one_in (t, 4);
  plan.warp.border = trial_one_in (t, 3) ? 0 : trial_int (t, 0, 4);
  plan.warp.background = trial_one_in (t, 3) ? 0 : g_rand_int (t->rand);
  choose_sizes (&plan);
  choose_map (&plan);
  if (has_lens)
    choose_lens (&plan);

  in = trial_new_picture (t, plan.in, fields);
  in->is_interlaced |= *interlacing && trial_one_in (t, 2);
  if (GST_VIDEO_INFO_HAS_ALPHA (&in->info))
    pattern_alpha (in);

  line = test_warp_describe (&plan.warp);
  reference = test_warp_reference_new (&plan.warp, in);
  rig = trial_new_rig (t, line, "oclwarp interpolation=nearest", in);
  test_rig_push (rig, in);
  trial_check (t, rig, in, reference,
      plan.out[0] * plan.out[1] > ALL_PIXELS ? SPOTS : 0);
}

GST_START_TEST (test_trial)
{
  g_auto (Trial) trial = trial_begin (__i__);
  gboolean has_lens = trial_one_in (&trial, 4);

  for (gint round = 0; round < 2 * trial.rounds; round++)
    run_round (&trial, trial.number % TEST_N_INTERPOLATIONS, has_lens);
}
GST_END_TEST;

static Suite *
random_warps_suite (void)
{
  Suite *suite = suite_create ("random-warps");

  tcase_add_loop_test (test_case_new (suite, "trials"), test_trial, 0,
      trial_count (TEST_N_FORMATS));
  return suite;
}

GST_CHECK_MAIN (random_warps);
