bench = executable(
  'ocl-bench',
  'check.c',
  'filters.c',
  'frames.c',
  'libraries.c',
  'link.c',
  'live.c',
  'main.c',
  'peer.c',
  'report.c',
  'source.c',
  'stream.c',
  'survey.c',
  'timing.c',
  dependencies: [ops_dep, gst_base_dep, test_common_dep, dependency('dl')],
)

# One row, which fails if its output is wrong.
test(
  'bench',
  bench,
  args: ['--seconds=0.01', '--rows=*3x3', 'jobs'],
  env: test_env,
  depends: plugin,
  timeout: 120,
)

configure_file(input: 'opencv_peer.py', output: '@PLAINNAME@', copy: true)

cuda = '/usr/local/cuda'
npp_args = fs.is_dir(cuda) ? ['-isystem', cuda / 'include'] : []
npp_deps = []
foreach name : ['nppif', 'nppig', 'nppc', 'cudart']
  npp_deps += cc.find_library(
    name,
    dirs: cuda / 'lib64',
    required: false,
    disabler: true,
  )
endforeach
if cc.has_header('nppcore.h', args: npp_args)
  executable(
    'ocl-bench-npp',
    'npp-peer.c',
    c_args: npp_args,
    dependencies: npp_deps,
  )
endif
