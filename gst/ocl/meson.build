gstocl = library(
  'gstocl-1.0',
  'gstoclbatch.c',
  'gstoclbufferpool.c',
  'gstoclbuild.c',
  'gstoclcontext.c',
  'gstocldevice.c',
  'gstoclerror.c',
  'gstoclhost.c',
  'gstoclkernel.c',
  'gstoclmemory.c',
  'gstoclruntime.c',
  'gstoclstorage.c',
  'gstoclutils.c',
  'gstoclworkers.c',
  c_args: '-DBUILDING_GST_OCL',
  include_directories: root_include,
  dependencies: [
    gst_video_dep,
    opencl_dep,
    dependency('dl'),
    dependency('threads'),
  ],
  gnu_symbol_visibility: 'hidden',
  version: '0.0.0',
  install: true,
)

install_headers(
  'gstoclbatch.h',
  'gstoclbufferpool.h',
  'gstoclcontext.h',
  'gstocldevice.h',
  'gstoclerror.h',
  'gstoclkernel.h',
  'gstoclmemory.h',
  'gstoclutils.h',
  'ocl-prelude.h',
  'ocl.h',
  subdir: 'gstreamer-1.0/gst/ocl',
)

pkgconfig.generate(
  gstocl,
  name: 'gstreamer-ocl-1.0',
  description: 'OpenCL devices, contexts and memory for GStreamer',
  requires: ['gstreamer-1.0', 'gstreamer-video-1.0', 'OpenCL'],
  subdirs: 'gstreamer-1.0',
)

gstocl_dep = declare_dependency(
  link_with: gstocl,
  include_directories: root_include,
  dependencies: [gst_dep, gst_video_dep, opencl_dep],
)
meson.override_dependency('gstreamer-ocl-1.0', gstocl_dep)
