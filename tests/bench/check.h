/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Spot checks of what was timed. The value is 0 if all was right. */

#pragma once

#include "bench.h"

/* Holds an element's last output to the float64 reference. Both arrays are of
 * GstSample, oldest first. */
Figure bench_check (GstElement *element, GPtrArray *in, GPtrArray *out);
/* A peer has its own arithmetic, but must have drawn something. */
Figure bench_check_not_blank (GPtrArray *samples);
