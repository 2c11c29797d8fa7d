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
endforeach

oclgrind_dirs = ['/usr/lib/oclgrind', '/usr/local/lib', '/usr/lib64']
oclgrind_icd = ''
foreach dir : oclgrind_dirs
  if fs.is_file(dir / 'liboclgrind-rt-icd.so')
    oclgrind_icd = dir / 'liboclgrind-rt-icd.so'
  endif
endforeach

variants = executable(
  'ocl-variants',
  'variants.c',
  link_with: check_helpers,
  dependencies: pipe_deps,
)

# For each run: the tests, the device, and what a real compiler would define.
avx512 = '-include ' + meson.current_source_dir() / 'avx512.cl'
oclgrind_runs = {
  'dense-cpu': ['test_dense', 'pose=cpu', ''],
  'dense-gpu': ['test_dense', 'pose=discrete', ''],
  'separable-cpu': ['test_separable', 'pose=cpu', ''],
  'separable-gpu': ['test_separable', 'pose=discrete', ''],
  'passes-cpu': ['test_passes', 'pose=cpu', ''],
  'passes-gpu': ['test_passes', 'pose=discrete', ''],
  'warp-cpu': ['test_warp,test_pattern', 'pose=cpu', ''],
  'warp-avx512': ['test_warp', 'pose=cpu', avx512],
  'warp-gpu': ['test_warp,test_pattern', 'pose=discrete', '-D__NV_CL_C_VERSION=120'],
  'small-cpu': ['test_limits', 'pose=cpu,vector-width=8', ''],
  'small-gpu': [
    'test_limits',
    'pose=discrete,max-group=64,local-memory=16384',
    '-DPOCL_DEVICE_ADDRESS_BITS=64',
  ],
}

if oclgrind_icd != '' and not is_sanitized
  records = []
  foreach name, run : oclgrind_runs
    records += meson.current_build_dir() / 'oclgrind' / name
    run_env = test_env
    run_env.set('GST_CHECKS', run[0])
    run_env.set('OCL_SHIM', 'serial=1,' + run[1])
    run_env.set('OCLGRIND_BUILD_OPTIONS', run[2])
    test(
      'oclgrind-' + name,
      find_program('oclgrind.sh'),
      args: [oclgrind_icd, records[-1], variants],
      env: run_env,
      depends: plugin,
      suite: 'oclgrind',
      timeout: 1200,
    )
  endforeach

  # Last and alone, since it reads what the others recorded.
  test(
    'oclgrind-coverage',
    find_program('variants.sh'),
    args: [meson.project_source_root() / 'kernels', records],
    is_parallel: false,
    priority: -1,
    suite: 'oclgrind',
    timeout: 600,
  )
endif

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
    'TSAN_OPTIONS': 'ignore_interceptors_accesses=1:report_mutex_bugs=0:detect_deadlocks=0'
    + ':suppressions=' + meson.current_source_dir() / 'tsan.supp',
  },
)

# gst-check fails a suite on the tracer's warning.
add_test_setup(
  'leaks',
  env: {'GST_TRACERS': 'leaks', 'GST_DEBUG': 'GST_TRACER:7'},
  exclude_suites: ['bench', 'docs', 'fuzz', 'oclgrind', 'soak'],
)
