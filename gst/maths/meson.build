maths = static_library(
  'oclmaths',
  'error.c',
  'filter.c',
  'geometry.c',
  'homography.c',
  'layout.c',
  'lens.c',
  'numbers-file.c',
  'numbers-parse.c',
  'numbers-text.c',
  'numbers-value.c',
  'numbers.c',
  'taps-read.c',
  'taps.c',
  dependencies: [glib_dep, gst_video_dep, m_dep],
  gnu_symbol_visibility: 'hidden',
)

maths_dep = declare_dependency(
  link_with: maths,
  include_directories: private_include,
  dependencies: [gst_video_dep, m_dep],
)
