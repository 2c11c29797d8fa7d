ops = static_library(
  'oclops',
  'filterop.c',
  'frame.c',
  'history.c',
  'input.c',
  'passes.c',
  'patternop.c',
  'plane.c',
  'programs.c',
  'regions.c',
  'schedule.c',
  'scratch.c',
  'warpjob.c',
  'warpop.c',
  dependencies: [maths_dep, gstocl_dep],
  gnu_symbol_visibility: 'hidden',
)

ops_dep = declare_dependency(link_with: ops, dependencies: [maths_dep, gstocl_dep])
