ops = static_library(
  'oclops',
  'chain.c',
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
  'shortcuts.c',
  'warpjob.c',
  'warpop.c',
  dependencies: [maths_dep, gstocl_dep],
  gnu_symbol_visibility: 'hidden',
)

ops_dep = declare_dependency(link_with: ops, dependencies: [maths_dep, gstocl_dep])
