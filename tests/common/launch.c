/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A reference's parameters, as the elements' properties. */

#include "reference.h"

static const gchar *const borders[] = { "constant", "replicate", "reflect",
  "mirror", "wrap" };

/* With no more digits than it takes to read back the same. */
static void
append_number (GString *line, gdouble value)
{
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd (text, sizeof text, "%.15g", value);
  if (g_ascii_strtod (text, NULL) != value)
    g_ascii_dtostr (text, sizeof text, value);
  g_string_append (line, text);
}

static void
add_block (GString *line, const gchar *name, const gdouble *values, gint width,
    gint height, gint frames)
{
  gint count = width * height * frames;

  if (!values)
    return;
  g_string_append_printf (line, " %s=\"", name);
  for (gint i = 1; i <= count; i++) {
    append_number (line, values[i - 1]);
    g_string_append (line, i % width ? " " : ";");
    if (i < count && i % (width * height) == 0)
      g_string_append_c (line, '|');
  }
  g_string_append_c (line, '"');
}

static void
add_number (GString *line, const gchar *name, gdouble value, gdouble usual)
{
  if (value == usual)
    return;
  g_string_append_printf (line, " %s=", name);
  append_number (line, value);
}

static void
add_choice (GString *line, const gchar *name, const gchar *const *nicks,
    guint value, guint usual)
{
  if (value != usual)
    g_string_append_printf (line, " %s=%s", name, nicks[value]);
}

static void
add_boolean (GString *line, const gchar *name, gboolean value, gboolean usual)
{
  add_choice (line, name, (const gchar *[]){ "false", "true" }, !!value, usual);
}

static void
add_channels (GString *line, TestChannels channels)
{
  static const gchar *const names[] = { "luma", "chroma", "red", "green",
    "blue", "alpha" };
  const gchar *before = " channels=";

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    if (channels >> i & 1) {
      g_string_append_printf (line, "%s%s", before, names[i]);
      before = "+";
    }
  }
}

gchar *
test_filter_describe (const TestFilter *f)
{
  GString *line = g_string_new (f->kernel ? "oclconvolve" : "oclsepconv");

  add_block (line, "kernel", f->kernel, f->size[0], f->size[1], f->size[2]);
  add_block (line, "kernel-x", f->axes[0], f->size[0], 1, 1);
  add_block (line, "kernel-y", f->axes[1], f->size[1], 1, 1);
  add_block (line, "kernel-t", f->axes[2], f->size[2], 1, 1);
  add_number (line, "sigma", f->sigma[0], 0);
  add_number (line, "sigma-y", f->sigma[1], f->sigma[0]);
  add_number (line, "anchor-x", f->anchor[0], -1);
  add_number (line, "anchor-y", f->anchor[1], -1);
  add_boolean (line, "flip", f->flip, FALSE);
  add_boolean (line, "normalize", f->normalize, FALSE);
  add_number (line, "gain", f->gain, 1);
  add_number (line, "bias", f->bias, 0);
  add_number (line, "sharpen", f->sharpen, 0);
  add_choice (line, "response",
      (const gchar *[]){ "linear", "abs", "magnitude" }, f->response, 0);
  add_choice (line, "border", borders, f->border, TEST_BORDER_MIRROR);
  add_choice (line, "extent", (const gchar *[]){ "same", "full", "valid" },
      f->extent, 0);
  if (f->channels != test_filter_default ().channels)
    add_channels (line, f->channels);
  add_number (line, "lookahead", f->lookahead, 0);
  for (gint i = 0; i < f->n_regions; i++)
    g_string_append_printf (line, "%s%d,%d,%d,%d;%s", i ? "" : " regions=\"",
        f->regions[i].x, f->regions[i].y, f->regions[i].w, f->regions[i].h,
        i == f->n_regions - 1 ? "\"" : "");
  add_boolean (line, "outside", f->outside, FALSE);
  return g_string_free (line, FALSE);
}

gchar *
test_warp_describe (const TestWarp *w)
{
  GString *line = g_string_new ("oclwarp");

  add_block (line, "camera-matrix", w->camera, 3, 3, 1);
  add_block (line, "distortion", w->distortion, w->is_fisheye ? 4 : 8, 1, 1);
  add_choice (line, "lens", (const gchar *[]){ "pinhole", "fisheye" },
      w->is_fisheye, 0);
  add_block (line, "matrix", w->matrix, 3, 3, 1);
  add_boolean (line, "inverse", w->inverse, FALSE);
  add_block (line, "src-corners", w->src_corners, 2, 4, 1);
  add_block (line, "dst-corners", w->dst_corners, 2, 4, 1);
  add_number (line, "zoom", w->zoom, 1);
  add_number (line, "scale-x", w->scale[0], 1);
  add_number (line, "scale-y", w->scale[1], 1);
  add_number (line, "angle", w->angle, 0);
  add_number (line, "translate-x", w->translate[0], 0);
  add_number (line, "translate-y", w->translate[1], 0);
  add_choice (line, "interpolation",
      (const gchar *[]){
          "nearest", "lower", "bilinear", "cosine", "bicubic", "lanczos" },
      w->interpolation, TEST_INTERPOLATION_BILINEAR);
  add_number (line, "cubic-a", w->cubic_a, -0.5);
  add_boolean (line, "antialias", w->antialias, TRUE);
  add_choice (line, "border", borders, w->border, TEST_BORDER_CONSTANT);
  add_number (line, "background", w->background, 0);
  if (w->width)
    g_string_append_printf (line,
        " ! capsfilter caps=video/x-raw,width=%d,height=%d", w->width,
        w->height);
  return g_string_free (line, FALSE);
}
