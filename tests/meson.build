gst_check_dep = dependency(
  'gstreamer-check-1.0',
  version: gst_version,
  required: get_option('tests'),
)
if not gst_check_dep.found()
  subdir_done()
endif

test_env = environment()
test_env.set('GST_PLUGIN_PATH', meson.project_build_root())
test_env.set('GST_REGISTRY', meson.current_build_dir() / 'registry.bin')
test_env.set('CK_FORK', 'no')

subdir('common')
subdir('check')
subdir('runtime')
subdir('docs')
subdir('bench')
