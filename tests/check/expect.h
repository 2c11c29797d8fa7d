/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Assertions on pictures, and small grey ones written out as text. */

#pragma once

#include "common/rig.h"

#include <math.h>

G_BEGIN_DECLS

#define SIZE(w, h) " ! capsfilter caps=video/x-raw,width=" #w ",height=" #h
#define RAMP "10 20 40 80"

#define add_table_test(tc, test, table) \
  tcase_add_loop_test (tc, test, 0, G_N_ELEMENTS (table))

#define assert_near(value, wanted, slack) \
  G_STMT_START \
  { \
    gdouble got_ = (value), wanted_ = (wanted); \
    fail_unless (fabs (got_ - wanted_) <= (slack), "%s is %.9g, not %.9g", \
        #value, got_, wanted_); \
  } \
  G_STMT_END

/* GRAY8 codes, as in "1 2;3 4". */
TestPicture *grey_new (const gchar *rows);
TestPicture *grey_new_flat (gint width, gint height, gdouble code);

/* A line, and what it makes of a picture, exactly. */
typedef struct {
  const gchar *line, *in, *out;
} GreyCase;

void assert_grey_case (const GreyCase *c);
/* These take the picture, and the reference, that they are to judge. */
void assert_grey (TestPicture *picture, const gchar *rows);
void assert_flat (TestPicture *picture, const gint codes[]);
void assert_same (TestPicture *picture, const TestPicture *wanted);
void assert_right (TestPicture *picture, TestReference *reference);

/* The next such message must hold each of the comma-separated words. */
void assert_message (TestRig *rig, GstMessageType type, const gchar *words);

G_END_DECLS
