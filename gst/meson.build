subdir('maths')
subdir('ocl')
subdir('ops')
subdir('elements')

devices_tool = executable(
  'gst-ocl-devices',
  'tools/gst-ocl-devices.c',
  dependencies: gstocl_dep,
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
