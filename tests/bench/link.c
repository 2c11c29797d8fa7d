/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From the host to the host, beside bare transfers and the OpenGL elements. */

#include "peer.h"

static constexpr gint SLOTS = 3;

static const struct {
  const gchar *name, *chain, *gl_name, *gl_element;
} chains[] = {
  { "blur", "oclsepconv sigma=1.5", "gleffects_blur", "gleffects_blur" },
  { "warp", "oclwarp angle=7", "gltransformation",
      "gltransformation rotation-z=7" },
  { "three", CHAIN_OF_THREE, NULL, NULL },
};

/* Pinned and device memory for each direction, with no plugin involved. */
typedef struct {
  gsize size;
  cl_command_queue up, down;
  cl_mem pinned[2 * SLOTS], device[2 * SLOTS];
  gpointer host[2 * SLOTS];
  gboolean is_two_way;
  cl_int status;
} Link;

static void
link_open (Link *link)
{
  cl_context context = gst_ocl_context_get_handle (bench_context ());
  cl_device_id device = gst_ocl_context_get_device (bench_context ())->id;
  cl_int *status = &link->status;

  link->up = clCreateCommandQueue (context, device, 0, status);
  if (!*status)
    link->down = clCreateCommandQueue (context, device, 0, status);
  for (gint i = 0; i < 2 * SLOTS && !*status; i++) {
    link->device[i] =
        clCreateBuffer (context, CL_MEM_READ_WRITE, link->size, NULL, status);
    if (!*status)
      link->pinned[i] = clCreateBuffer (context,
          CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, link->size, NULL, status);
    if (!*status)
      link->host[i] = clEnqueueMapBuffer (link->up, link->pinned[i], CL_TRUE,
          CL_MAP_READ | CL_MAP_WRITE, 0, link->size, 0, NULL, NULL, status);
    /* A buffer gets its place on the device when first used. */
    if (!*status)
      *status = clEnqueueWriteBuffer (link->up, link->device[i], CL_TRUE, 0,
          link->size, link->host[i], 0, NULL, NULL);
  }
}

static void
link_close (Link *link)
{
  for (gint i = 0; i < 2 * SLOTS; i++) {
    if (link->host[i]) {
      clEnqueueUnmapMemObject (
          link->up, link->pinned[i], link->host[i], 0, NULL, NULL);
      clFinish (link->up);
    }
    g_clear_pointer (&link->pinned[i], clReleaseMemObject);
    g_clear_pointer (&link->device[i], clReleaseMemObject);
  }
  g_clear_pointer (&link->up, clReleaseCommandQueue);
  g_clear_pointer (&link->down, clReleaseCommandQueue);
}

static gboolean
transfer (gpointer data, guint count, GError **error)
{
  Link *link = data;
  cl_command_queue back = link->is_two_way ? link->down : link->up;

  for (guint i = 0; i < count && !link->status; i++) {
    guint in = i % SLOTS, out = SLOTS + in;

    link->status = clEnqueueWriteBuffer (link->up, link->device[in], CL_FALSE,
        0, link->size, link->host[in], 0, NULL, NULL);
    if (!link->status)
      link->status = clEnqueueReadBuffer (back, link->device[out],
          !link->is_two_way, 0, link->size, link->host[out], 0, NULL, NULL);
    clFlush (link->up);
    clFlush (back);
  }
  if (!link->status)
    link->status = clFinish (link->up);
  if (!link->status)
    link->status = clFinish (back);
  if (link->status)
    g_set_error (
        error, GST_OCL_ERROR, link->status, "OpenCL error %d", link->status);
  return !link->status;
}

/* `known` keeps the figure for the picture's other rows. */
static Figure
time_link (const Picture *picture, gboolean is_two_way, Figure *known)
{
  if (known->value == 0) {
    Link link = { .size = bench_picture_info (picture).size,
      .is_two_way = is_two_way };

    link_open (&link);
    *known = bench_repeat (transfer, &link);
    link_close (&link);
  }
  return *known;
}

static Figure
time_ours (Picture picture, Feed feed, const gchar *chain, gboolean has_queue)
{
  g_autofree gchar *whole =
      g_strconcat (chain, has_queue ? " ! queue" : "", NULL);

  return bench_stream_time (&(Run){ .picture = picture,
      .feed = feed,
      .chain = whole,
      .context = bench_context () });
}

/* glcolorconvert lets RGBA through untouched. */
static Figure
time_gl (Peer *gl, Picture picture, Feed feed, const gchar *element)
{
  g_autofree gchar *chain = NULL;

  if (!element)
    return BENCH_NO_FIGURE;
  chain = g_strdup_printf ("glupload ! glcolorconvert ! %s ! glcolorconvert ! "
                           "gldownload ! video/x-raw,format=%s ! queue",
      element, picture.format);
  return bench_peer_time (
      gl, &(Run){ .picture = picture, .feed = feed, .chain = chain });
}

static void
compare_picture (Peer *gl, Picture picture)
{
  Figure two_way = {}, one_way = {};

  for (gsize i = 0; i < G_N_ELEMENTS (chains); i++) {
    const gchar *chain = chains[i].chain, *gl_element = chains[i].gl_element;
    g_autofree gchar *name = g_strdup_printf (
        "%s %s %dp", chains[i].name, picture.format, picture.height);
    Figure ours, queued = {};

    if (bench_row ("%s, pool, queue", name)) {
      queued = time_ours (picture, FEED_POOL, chain, TRUE);
      bench_compare (queued, "pinned, both ways at once",
          time_link (&picture, TRUE, &two_way), ON_GPU (WITHIN (1.25)));
    }
    if (bench_row ("%s, pool, no queue", name)) {
      ours = time_ours (picture, FEED_POOL, chain, FALSE);
      bench_compare (ours, "pinned, one at a time",
          time_link (&picture, FALSE, &one_way), ON_GPU (WITHIN (1.25)));
    }
    if (gl_element && bench_row ("%s, pool, GL", name)) {
      if (queued.value == 0)
        queued = time_ours (picture, FEED_POOL, chain, TRUE);
      bench_compare (queued, chains[i].gl_name,
          time_gl (gl, picture, FEED_POOL, gl_element), ON_GPU (FASTER (3)));
    }
    if (bench_row ("%s, foreign", name)) {
      ours = time_ours (picture, FEED_FOREIGN, chain, TRUE);
      bench_compare (ours, chains[i].gl_name,
          time_gl (gl, picture, FEED_FOREIGN, gl_element),
          gl_element ? ON_GPU (FASTER (2)) : NO_TARGET);
    }
  }
}

void
bench_link (void)
{
  const Picture pictures[] = { HD ("RGBA"), UHD ("RGBA"), HD ("NV12"),
    UHD ("NV12") };
  g_autoptr (Peer) gl = bench_peer_new_self (bench_options.device, NULL);

  bench_table ("Host to host");
  for (gsize i = 0; i < G_N_ELEMENTS (pictures); i++)
    compare_picture (gl, pictures[i]);
}
