/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "reference-private.h"

#include <math.h>

void
test_reference_free (TestReference *reference)
{
  if (reference->clear)
    reference->clear (reference);
  g_free (reference);
}

static void
check_sample (TestReference *reference, const TestPicture *picture, gint c,
    const gint at[2], GString *faults, guint *count)
{
  gdouble code = *test_picture_at (picture, c, at[0], at[1]);
  gdouble value = reference->sample (reference, c, at[0], at[1]);
  TestRange range;

  if (code == round (value))
    return;
  range = reference->allow (reference, c, at[0], at[1]);
  if (code == round (code) && code >= range.low && code <= range.high)
    return;
  if (++*count <= 3)
    g_string_append_printf (faults,
        "component %d at %d,%d is %g, not %.3f (%.2f to %.2f); ", c, at[0],
        at[1], code, value, range.low, range.high);
}

static gint
choose_spot (GRand *rand, gint size)
{
  gint choice = g_rand_int_range (rand, 0, 16);

  return choice < 2 ? choice * (size - 1) : g_rand_int_range (rand, 0, size);
}

gchar *
test_reference_check (
    TestReference *reference, const TestPicture *picture, guint spots)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (spots);
  g_autoptr (GString) faults = g_string_new (NULL);
  guint count = 0;

  if (picture->info.width != reference->width ||
      picture->info.height != reference->height)
    return g_strdup_printf ("the size is %dx%d, not %dx%d", picture->info.width,
        picture->info.height, reference->width, reference->height);

  for (gint c = 0; c < picture->n_components; c++) {
    gint width = picture->planes[c].width, height = picture->planes[c].height;

    /* Down the columns, along which a filter's reference shares work. */
    for (gint i = 0; i < (spots ? (gint) spots : width * height); i++) {
      gint at[] = { i / height, i % height };

      for (gint axis = 0; axis < 2 && spots; axis++)
        at[axis] = choose_spot (rand, axis ? height : width);
      check_sample (reference, picture, c, at, faults, &count);
    }
  }
  return count ? g_strdup_printf ("%s%u wrong in all", faults->str, count)
               : NULL;
}

TestChannels
test_channel_of (const GstVideoInfo *info, gint component)
{
  if (component == GST_VIDEO_COMP_A)
    return TEST_CHANNEL_ALPHA;
  if (GST_VIDEO_INFO_IS_RGB (info))
    return TEST_CHANNEL_RED << component;
  return component ? TEST_CHANNEL_CHROMA : TEST_CHANNEL_LUMA;
}

TestLevels
test_levels_of (const GstVideoInfo *info, gint component)
{
  gdouble unit = 1 << (GST_VIDEO_INFO_COMP_DEPTH (info, 0) - 8);
  gdouble most = 256 * unit - 1;
  gboolean is_narrow = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
  TestChannels channel = test_channel_of (info, component);

  if (channel == TEST_CHANNEL_CHROMA)
    return (TestLevels){ 128 * unit, is_narrow ? 224 * unit : most, most };
  if (channel == TEST_CHANNEL_ALPHA || !is_narrow)
    return (TestLevels){ 0, most, most };
  return (TestLevels){ 16 * unit, 219 * unit, most };
}

TestField
test_field_of (const TestPicture *picture, gint component, gint row,
    gboolean is_interlaced)
{
  const GstVideoInfo *info = &picture->info;
  const TestPlane *plane = &picture->planes[component];
  gint fields = is_interlaced && plane->height > 1 ? 2 : 1;
  gint field = row % fields;
  gint across = 1 << info->finfo->w_sub[component];
  gint down = 1 << info->finfo->h_sub[component];
  gdouble left = info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED ? 0 : 0.5;
  gdouble top = info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED ? 0 : 0.5;

  return (TestField){ picture, component, field, fields,
    { plane->width, (plane->height - field + fields - 1) / fields },
    { across, down * fields },
    { left * (across - 1), top * (down - 1) + field * down } };
}

static gint
modulo (gint n, gint period)
{
  return (n % period + period) % period;
}

gint
test_border_index (TestBorder border, gint index, gint size)
{
  if (index >= 0 && index < size)
    return index;
  switch (border) {
    case TEST_BORDER_REPLICATE:
      return index < 0 ? 0 : size - 1;
    case TEST_BORDER_REFLECT:
      index = modulo (index, 2 * size);
      return MIN (index, 2 * size - 1 - index);
    case TEST_BORDER_MIRROR:
      index = modulo (index, MAX (2 * size - 2, 1));
      return MIN (index, 2 * size - 2 - index);
    case TEST_BORDER_WRAP:
      return modulo (index, size);
    default:
      return -1;
  }
}
