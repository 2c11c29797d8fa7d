docs_env = test_env
docs_env.set('SOURCE_DIR', meson.project_source_root())
docs_env.set('BUILD_DIR', meson.project_build_root())
docs_env.prepend('PATH', meson.project_build_root() / 'gst')

docs_shell = static_library('docsshell', 'shell.c', dependencies: gst_check_dep)

# Each test, and the programs that it runs.
docs_tests = {'commands': devices_tool, 'reference': []}
if get_option('examples').allowed()
  docs_tests += {'examples': examples}
endif

foreach name, programs : docs_tests
  test(
    'docs-' + name,
    executable(
      'docs-' + name,
      name + '.c',
      link_with: docs_shell,
      dependencies: gst_check_dep,
    ),
    depends: [plugin, programs],
    env: docs_env,
    suite: 'docs',
    timeout: 900,
  )
endforeach
