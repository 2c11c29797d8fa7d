subdir('shim')

# The shim is linked first, to stand in front of OpenCL.
pipe_deps = [shim_dep, test_common_dep]
pipe_dep = declare_dependency(
  link_with: static_library('testpipe', 'pipe.c', dependencies: pipe_deps),
  dependencies: pipe_deps,
)
gst_allocators_dep = dependency('gstreamer-allocators-1.0', version: gst_version)

foreach name, poses : {
  'api': ['discrete', 'unified'],
  'events': ['discrete'],
  'faults': ['discrete', 'unified'],
  'host': [],
  'limits': [],
  'memory': ['discrete', 'unified'],
  'pipelines': ['discrete', 'unified'],
}
  program = executable('check-' + name, name + '.c', dependencies: [pipe_dep, gst_allocators_dep])
  suites = ['runtime']
  if name in ['api', 'events', 'memory', 'pipelines']
    suites += 'threads'
  endif
  foreach pose : [''] + poses
    pose_env = test_env
    pose_env.set('OCL_SHIM', pose == '' ? '' : 'pose=' + pose)
    test(
      pose == '' ? name : name + '-' + pose,
      program,
      env: pose_env,
      depends: plugin,
      suite: suites,
      timeout: 600,
    )
  endforeach
endforeach

soak = executable('ocl-soak', 'soak.c', dependencies: pipe_dep)
# A sanitizer's quarantine grows by design.
if get_option('b_sanitize') == 'none'
  test(
    'soak',
    soak,
    args: ['--frames=5000', '--starts=10', '--streams=3', '--seconds=2', '--width=96', '--height=64'],
    env: test_env,
    depends: plugin,
    suite: 'soak',
    timeout: 600,
  )
endif
