/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "scratch.h"

#include <string.h>

static constexpr gint SMALLEST_TABLE = 4096;

typedef struct {
  GstOclScratch scratch;
  GArray *contents;
  guint64 last_used;
} Table;

cl_mem
gst_ocl_scratch_reserve (GstOclScratch *scratch, GstOclWork *work, gsize size)
{
  GError *error = NULL;

  if (size <= scratch->size)
    return scratch->buffer;
  /* What has grown once follows an animation, and would grow every frame. */
  if (scratch->buffer && size + size / 2 <= work->device->max_allocation)
    size += size / 2;

  gst_ocl_scratch_clear (scratch);
  scratch->buffer = gst_ocl_context_create_buffer (work->context, size, &error);
  if (scratch->buffer)
    scratch->size = size;
  else
    gst_ocl_batch_fail (work->batch, error);
  return scratch->buffer;
}

void
gst_ocl_scratch_clear (GstOclScratch *scratch)
{
  g_clear_pointer (&scratch->buffer, clReleaseMemObject);
  scratch->size = 0;
}

void
gst_ocl_tables_next_frame (GstOclTables *tables)
{
  tables->frame++;
}

static gsize
size_of (GArray *array)
{
  return (gsize) array->len * g_array_get_element_size (array);
}

cl_mem
gst_ocl_tables_get (GstOclTables *tables, GstOclWork *work, GArray *contents)
{
  gsize size = size_of (contents);
  gsize room = MAX (SMALLEST_TABLE, (gsize) 1 << g_bit_storage (size - 1));
  Table *table = NULL;

  for (GSList *link = tables->tables; link; link = link->next) {
    Table *known = link->data;

    if (size_of (known->contents) == size &&
        memcmp (known->contents->data, contents->data, size) == 0) {
      known->last_used = tables->frame;
      return known->scratch.buffer;
    }
    if (known->scratch.size == room && known->last_used < tables->frame)
      table = known;
  }

  if (table) {
    g_array_unref (table->contents);
  } else {
    table = g_new0 (Table, 1);
    tables->tables = g_slist_prepend (tables->tables, table);
  }
  table->contents = g_array_ref (contents);
  table->last_used = tables->frame;
  gst_ocl_batch_write (work->batch,
      gst_ocl_scratch_reserve (&table->scratch, work, room), contents->data,
      size);
  return table->scratch.buffer;
}

static void
table_free (gpointer data)
{
  Table *table = data;

  gst_ocl_scratch_clear (&table->scratch);
  g_array_unref (table->contents);
  g_free (table);
}

void
gst_ocl_tables_clear (GstOclTables *tables)
{
  g_clear_slist (&tables->tables, table_free);
}
