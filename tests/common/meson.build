test_common_deps = [gst_check_dep, gstocl_dep, m_dep]

test_common = static_library(
  'testcommon',
  'filter-reference.c',
  'launch.c',
  'picture.c',
  'reference.c',
  'rig.c',
  'warp-map.c',
  'warp-reference.c',
  dependencies: test_common_deps,
)

test_common_dep = declare_dependency(
  link_with: test_common,
  include_directories: include_directories('..'),
  dependencies: test_common_deps,
)
