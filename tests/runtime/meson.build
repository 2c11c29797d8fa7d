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
  foreach pose : [''] + poses
    pose_env = test_env
    pose_env.set('OCL_SHIM', pose == '' ? '' : 'pose=' + pose)
    test(
      pose == '' ? name : name + '-' + pose,
      program,
      env: pose_env,
      depends: plugin,
      suite: name in ['host', 'limits'] ? 'runtime' : ['runtime', 'threads'],
      timeout: 600,
    )
  endforeach
endforeach

soak = executable('ocl-soak', 'soak.c', dependencies: pipe_dep)
is_sanitized = get_option('b_sanitize') != 'none'
# A sanitizer's quarantine grows by design.
if not is_sanitized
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

# The random trials again, on devices that this machine need not have. Each
# disguise takes the next seeds, and so other formats and kernels.
disguises = {
  'discrete': {'shim': 'pose=discrete', 'cases': 8},
  'unified': {'shim': 'pose=unified', 'cases': 2},
  'group-64': {'shim': 'pose=discrete,max-group=64,local-memory=16384', 'cases': 3},
  'group-1': {'shim': 'pose=discrete,max-group=1,local-memory=16384', 'cases': 2},
}
oclgrind_dirs = ['/usr/lib/oclgrind', '/usr/local/lib', '/usr/lib64']
oclgrind_icd = ''
foreach dir : oclgrind_dirs
  if fs.is_file(dir / 'liboclgrind-rt-icd.so')
    oclgrind_icd = dir / 'liboclgrind-rt-icd.so'
  endif
endforeach

foreach name : ['random-filters', 'random-warps']
  # With the shim built in, since the trials call nothing of it to link it by.
  program = executable(
    'check-shimmed-' + name,
    '..' / 'check' / name + '.c',
    objects: shim.extract_all_objects(recursive: false),
    link_with: check_helpers,
    export_dynamic: true,
    dependencies: [check_deps, dependency('dl')],
  )
  seed = 1000
  foreach label, disguise : disguises
    trial_env = test_env
    trial_env.set('OCL_SHIM', disguise['shim'])
    trial_env.set('GST_OCL_TEST_SEED', seed.to_string())
    trial_env.set('GST_OCL_TEST_CASES', disguise['cases'].to_string())
    seed += disguise['cases']
    test(
      name + '-' + label,
      program,
      env: trial_env,
      depends: plugin,
      suite: 'disguises',
      timeout: 1200,
    )
  endforeach

  # One trial of each kind of filter. The simulator is slow, so all is small.
  foreach pose : oclgrind_icd != '' and not is_sanitized ? ['cpu', 'discrete'] : []
    trial_env = test_env
    trial_env.set('OCL_SHIM', 'serial=1,max-group=64,pose=' + pose)
    trial_env.set('GST_OCL_TEST_CASES', '13')
    trial_env.set('GST_OCL_TEST_ROUNDS', '1')
    trial_env.set('GST_OCL_TEST_MAX_SIDE', name == 'random-warps' ? '24' : '12')
    test(
      name + '-oclgrind-' + pose,
      find_program('oclgrind.sh'),
      args: [oclgrind_icd, program],
      env: trial_env,
      depends: plugin,
      suite: 'oclgrind',
      timeout: 1200,
    )
  endforeach
endforeach

fuzz_args = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
if cc.get_id() == 'clang' and not is_sanitized and cc.has_multi_link_arguments(
  '-fsanitize=fuzzer-no-link,address',
)
  maths_dir = meson.project_source_root() / 'gst' / 'maths'
  fuzzer = executable(
    'fuzz-numbers',
    '../fuzz/numbers.c',
    maths_dir / 'error.c',
    maths_dir / 'numbers-file.c',
    maths_dir / 'numbers-parse.c',
    maths_dir / 'numbers-text.c',
    maths_dir / 'numbers-value.c',
    maths_dir / 'numbers.c',
    c_args: fuzz_args,
    link_args: fuzz_args,
    include_directories: private_include,
    dependencies: [gst_video_dep, m_dep],
  )
  test(
    'fuzz-numbers',
    fuzzer,
    args: [
      '-seed=1',
      '-runs=100000',
      '-max_len=512',
      '-dict=' + meson.project_source_root() / 'tests' / 'fuzz' / 'numbers.dict',
    ],
    suite: 'fuzz',
    timeout: 600,
  )
endif

add_test_setup('default', exclude_suites: ['oclgrind'], is_default: true)

# GStreamer's plugin scanner is not instrumented, and GLib has no frame pointers.
add_test_setup(
  'sanitizers',
  env: {
    'ASAN_OPTIONS': 'verify_asan_link_order=0:fast_unwind_on_malloc=0:malloc_context_size=8:intercept_tls_get_addr=0',
    'G_SLICE': 'always-malloc',
    'LSAN_OPTIONS': 'print_suppressions=0:suppressions=' + meson.current_source_dir() / 'lsan.supp',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
  },
  exclude_suites: ['bench', 'docs'],
)

# Only instrumented code is judged: the other libraries' own locks are unseen.
add_test_setup(
  'threads',
  env: {
    'GST_REGISTRY_FORK': 'no',
    'G_SLICE': 'always-malloc',
    'TSAN_OPTIONS': 'ignore_interceptors_accesses=1:report_mutex_bugs=0:detect_deadlocks=0',
  },
)

# gst-check fails a suite on the tracer's warning.
add_test_setup(
  'leaks',
  env: {'GST_TRACERS': 'leaks', 'GST_DEBUG': 'GST_TRACER:7'},
  exclude_suites: ['bench', 'docs', 'fuzz', 'oclgrind', 'soak'],
)
