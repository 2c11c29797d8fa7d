/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps a record of which programs were launched. */

#include "shim-private.h"

#include <stdio.h>

static constexpr gint MAX_OPTIONS = 1024;

static void
keep_source (cl_program program, const gchar *folder, const gchar *name)
{
  g_autofree gchar *path = g_strdup_printf ("%s/%s.cl", folder, name);
  g_autofree gchar *source = NULL;
  size_t size = 0;

  REAL (clGetProgramInfo, program, CL_PROGRAM_SOURCE, 0, NULL, &size);
  /* A program that was made from a binary has none. */
  if (size <= 1 || g_file_test (path, G_FILE_TEST_EXISTS))
    return;
  source = g_malloc0 (size);
  REAL (clGetProgramInfo, program, CL_PROGRAM_SOURCE, size, source, NULL);
  g_file_set_contents (path, source, -1, NULL);
}

static void
append_launch (const gchar *folder, const gchar *name, const gchar *options)
{
  g_autofree gchar *path = g_build_filename (folder, "launches", NULL);
  FILE *file = fopen (path, "a");

  if (!file || fprintf (file, "%s %s\n", name, options) < 0 || fclose (file))
    g_error ("The shim cannot write to %s", path);
}

void
shim_record_launch (cl_kernel kernel)
{
  const gchar *folder = g_getenv ("OCL_SHIM_RECORD");
  gchar name[64] = "", options[MAX_OPTIONS] = "";
  cl_program program = NULL;
  cl_device_id device = NULL;

  if (!folder)
    return;
  REAL (clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name,
      NULL);
  REAL (clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof (cl_program),
      &program, NULL);
  REAL (clGetProgramInfo, program, CL_PROGRAM_DEVICES, sizeof (cl_device_id),
      &device, NULL);
  REAL (clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_OPTIONS,
      sizeof options, options, NULL);
  keep_source (program, folder, name);
  append_launch (folder, name, options);
}
