check_helpers = static_library(
  'checkhelpers',
  'expect.c',
  'trial.c',
  dependencies: test_common_dep,
)

# The maths need no device.
check_suites = {
  'maths': ['geometry', 'numbers', 'taps'],
  'pictures': [
    'antialias',
    'caps',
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
        dependencies: [test_common_dep, maths_dep],
      ),
      env: test_env,
      depends: plugin,
      suite: suite,
      timeout: 1200,
    )
  endforeach
endforeach
