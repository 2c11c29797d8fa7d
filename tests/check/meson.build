check_helpers = static_library(
  'checkhelpers',
  'expect.c',
  'trial.c',
  dependencies: test_common_dep,
)

check_deps = [
  dependency('gstreamer-controller-1.0', version: gst_version),
  maths_dep,
  test_common_dep,
]

# The maths need no device.
check_suites = {
  'maths': ['geometry', 'numbers', 'taps'],
  'pictures': [
    'antialias',
    'caps',
    'control',
    'filters',
    'metas',
    'random-filters',
    'random-warps',
    'refusals',
    'temporal',
    'testsrc',
    'warps',
  ],
}

foreach suite, names : check_suites
  foreach name : names
    test(
      name,
      executable(
        'check-' + name,
        name + '.c',
        link_with: check_helpers,
        dependencies: check_deps,
      ),
      env: test_env,
      depends: plugin,
      suite: suite,
      timeout: 1200,
    )
  endforeach
endforeach
