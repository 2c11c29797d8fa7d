shim = shared_library(
  'oclshim',
  'commands.c',
  'devices.c',
  'objects.c',
  'record.c',
  'state.c',
  get_option('b_sanitize') == 'thread' ? 'tsan.c' : [],
  include_directories: root_include,
  dependencies: [gst_dep, opencl_dep, dependency('dl')],
)
shim_dep = declare_dependency(link_with: shim, include_directories: '.')
