/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "reference.h"

G_BEGIN_DECLS

/* One field of one component. Sample n lies at luma pixel n * scale + site. */
typedef struct {
  const TestPicture *picture;
  gint component, field, fields;
  gint size[2], scale[2];
  gdouble site[2];
} TestField;

/* The field that holds `row`; without `is_interlaced`, the whole component. */
TestField test_field_of (const TestPicture *picture, gint component, gint row,
    gboolean is_interlaced);

static inline gdouble
test_field_read (const TestField *field, gint x, gint y)
{
  return *test_picture_at (
      field->picture, field->component, x, y * field->fields + field->field);
}

/* The sample that stands at `index`, or -1 beyond a constant border. */
gint test_border_index (TestBorder border, gint index, gint size);

/* The code of black (neutral for chroma), the way to white, the last code. */
typedef struct {
  gdouble black, span, most;
} TestLevels;

TestLevels test_levels_of (const GstVideoInfo *info, gint component);

/* From the output's luma pixels to the input's. */
typedef struct {
  TestWarp warp;
  gdouble backward[9];
  /* In the lens's units: beyond it nothing is drawn. */
  gdouble rim;
} TestMap;

void test_map_init (TestMap *map, const TestWarp *warp, const GstVideoInfo *in);
/* Returns w, which is positive on the side that is drawn. */
gdouble test_map_apply (
    const TestMap *map, gdouble x, gdouble y, gdouble position[2]);

G_END_DECLS
