/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Deals cameras out to the GPUs, or with none to the CPU devices. Without
 * arguments it runs four test sources.
 *
 *   many-cameras [/dev/video0 /dev/video2 ...] */

#include "example.h"

#include <gst/ocl/ocl.h>

static constexpr gint TEST_SOURCES = 4;

static GPtrArray *
open_devices (gboolean cpus)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) devices = gst_ocl_list_devices (&error);
  GPtrArray *contexts = g_ptr_array_new_with_free_func (gst_object_unref);

  example_check (error);
  for (guint i = 0; i < devices->len; i++) {
    g_autofree gchar *index = g_strdup_printf ("%u", i);

    if (((GstOclDevice *) devices->pdata[i])->is_cpu != cpus)
      continue;
    g_ptr_array_add (contexts, gst_ocl_context_new (index, &error));
    example_check (error);
  }
  return contexts;
}

/* A context set on a bin serves all the elements in it. */
static void
add_camera (GstElement *pipeline, const gchar *path, GstOclContext *context)
{
  g_autofree gchar *source = example_source (path);
  g_autoptr (GstContext) carrier = gst_context_new_ocl_context (context);
  g_autoptr (GstElement) camera =
      example_parse ("bin.( %s ! queue ! oclsepconv sigma=1.5 sharpen=0.8 "
                     "channels=luma ! oclwarp angle=2 fit=cover ! %s )",
          source, example_sink ());

  gst_bin_add (GST_BIN (pipeline), camera);
  gst_element_set_context (camera, carrier);
}

static void
report (gpointer context, gpointer data)
{
  g_autoptr (GstStructure) stats = gst_ocl_context_get_stats (context);
  g_autofree gchar *text = gst_structure_to_string (stats);

  g_print ("%s: %s\n", gst_ocl_context_get_device (context)->name, text);
}

int
main (int argc, char **argv)
{
  g_autoptr (GPtrArray) gpus = NULL, contexts = NULL;
  g_autoptr (GstElement) pipeline = NULL;
  int status;

  gst_init (&argc, &argv);
  gpus = open_devices (FALSE);
  contexts = gpus->len ? g_ptr_array_ref (gpus) : open_devices (TRUE);
  pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  for (gint i = 0; i < (argc > 1 ? argc - 1 : TEST_SOURCES); i++)
    add_camera (pipeline, argc > 1 ? argv[i + 1] : NULL,
        contexts->pdata[i % contexts->len]);

  status = example_run (pipeline);
  g_ptr_array_foreach (contexts, report, NULL);
  return status;
}
