/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Sharing a context through GstContext. */

#include "gstocl-private.h"

static GstContext *
new_carrier (GstOclContext *context, gboolean persistent)
{
  GstContext *carrier = gst_context_new (GST_OCL_CONTEXT_TYPE, persistent);

  gst_structure_set (gst_context_writable_structure (carrier), "context",
      GST_TYPE_OCL_CONTEXT, context, NULL);
  return carrier;
}

GstContext *
gst_context_new_ocl_context (GstOclContext *context)
{
  g_return_val_if_fail (GST_IS_OCL_CONTEXT (context), NULL);

  return new_carrier (context, TRUE);
}

GstOclContext *
gst_context_get_ocl_context (GstContext *carrier)
{
  GstOclContext *context = NULL;

  if (carrier && gst_context_has_context_type (carrier, GST_OCL_CONTEXT_TYPE))
    gst_structure_get (gst_context_get_structure (carrier), "context",
        GST_TYPE_OCL_CONTEXT, &context, NULL);
  return context;
}

gboolean
gst_ocl_handle_context_query (GstQuery *query, GstOclContext *context)
{
  g_autoptr (GstContext) carrier = NULL;
  const gchar *type;

  g_return_val_if_fail (GST_IS_QUERY (query), FALSE);

  if (!context || GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT ||
      !gst_query_parse_context_type (query, &type) ||
      !g_str_equal (type, GST_OCL_CONTEXT_TYPE))
    return FALSE;

  carrier = new_carrier (context, FALSE);
  gst_query_set_context (query, carrier);
  return TRUE;
}

static gboolean
query_until_answered (GstElement *element, GstPad *pad, gpointer query)
{
  return !gst_pad_peer_query (pad, query);
}

static GstOclContext *
context_set_on (GstElement *element)
{
  g_autoptr (GstContext) carrier =
      gst_element_get_context (element, GST_OCL_CONTEXT_TYPE);

  return gst_context_get_ocl_context (carrier);
}

static GstOclContext *
ask_around (GstElement *element)
{
  g_autoptr (GstQuery) query = gst_query_new_context (GST_OCL_CONTEXT_TYPE);
  GstOclContext *context = context_set_on (element);
  GstContext *carrier = NULL;

  if (context)
    return context;

  gst_element_foreach_pad (element, query_until_answered, query);
  gst_query_parse_context (query, &carrier);
  if (carrier)
    return gst_context_get_ocl_context (carrier);

  gst_element_post_message (element,
      gst_message_new_need_context (
          GST_OBJECT (element), GST_OCL_CONTEXT_TYPE));
  return context_set_on (element);
}

static gboolean
is_on_device (GstOclContext *context, const gchar *selector)
{
  g_autoptr (GPtrArray) devices = NULL;

  if (gst_ocl_selector_is_auto (selector))
    return TRUE;
  devices = gst_ocl_list_devices (NULL);
  return devices &&
      gst_ocl_device_matches (context->runtime->device, devices, selector);
}

static void
mention_missing_gpu (GstElement *element, const GstOclDevice *device)
{
  static gint mentioned;

  if (device->is_cpu && g_atomic_int_compare_and_exchange (&mentioned, 0, 1))
    GST_ELEMENT_INFO (element, RESOURCE, NOT_FOUND,
        ("No GPU with OpenCL was found, so filters run on the CPU (%s).",
            device->name),
        ("No GPU with OpenCL was found, so filters run on the CPU. Install "
         "the GPU's OpenCL driver, or set device=cpu to accept this."));
}

GstOclContext *
gst_ocl_element_find_context (
    GstElement *element, const gchar *device, GError **error)
{
  g_autoptr (GstOclContext) shared = NULL;
  GstOclContext *context;

  g_return_val_if_fail (GST_IS_ELEMENT (element), NULL);

  shared = ask_around (element);
  if (shared && is_on_device (shared, device))
    return g_steal_pointer (&shared);

  context = gst_ocl_context_new (device, error);
  if (!context)
    return NULL;
  if (gst_ocl_selector_is_auto (device))
    mention_missing_gpu (element, context->runtime->device);
  if (!shared)
    gst_element_post_message (element,
        gst_message_new_have_context (
            GST_OBJECT (element), new_carrier (context, FALSE)));
  return context;
}
