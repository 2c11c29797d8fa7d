project(
  'gst-ocl',
  'c',
  version: '0.1.1',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 0.63',
  # c2x is C23, by the name that Meson knows before 1.4.
  default_options: ['c_std=c2x', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
cc_version = {'gcc': '>= 16', 'clang': '>= 22'}.get(cc.get_id(), '>= 0')
if not cc.version().version_compare(cc_version)
  error(
    'gst-ocl needs GCC 16 or Clang 22, not @0@ @1@.'.format(cc.get_id(), cc.version()),
    'Set CC to one of them, and use a new build folder.',
  )
endif

# A parent project's -Dc_std can override the default above.
if get_option('c_std') not in ['c2x', 'c23', 'gnu2x', 'gnu23']
  add_project_arguments('-std=c23', language: 'c')
endif

fs = import('fs')
pkgconfig = import('pkgconfig')

gst_version = '>= 1.22'
gst_dep = dependency('gstreamer-1.0', version: gst_version)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_version)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version)
glib_dep = dependency('glib-2.0', version: '>= 2.68')
opencl_dep = dependency('OpenCL')
m_dep = cc.find_library('m', required: false)

add_project_arguments(
  cc.get_supported_arguments(
    '-Wno-unused-parameter',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wvla',
  ),
  language: 'c',
)

root_include = include_directories('.')
private_include = include_directories('.', 'gst')

subdir('kernels')
subdir('gst')

# In the top of the build folder, so that GST_PLUGIN_PATH=build finds it.
plugins_dir = get_option('libdir') / 'gstreamer-1.0'
plugin = library(
  'gstocl',
  element_sources,
  c_args: [
    '-DPACKAGE="@0@"'.format(meson.project_name()),
    '-DVERSION="@0@"'.format(meson.project_version()),
  ],
  dependencies: [ops_dep, gst_base_dep],
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: plugins_dir,
  install_rpath: '$ORIGIN/..',
)

plugin_env = environment()
plugin_env.prepend('GST_PLUGIN_PATH', meson.current_build_dir())
meson.add_devenv(plugin_env)

if get_option('examples').allowed()
  subdir('examples')
endif
subdir('tests')
