foreach name : ['numbers']
  test(
    name,
    executable('check-' + name, name + '.c', dependencies: [maths_dep, gst_check_dep]),
    env: test_env,
    suite: 'maths',
  )
endforeach

foreach name : ['random-filters', 'random-warps']
  test(
    name,
    executable('check-' + name, name + '.c', 'trial.c', dependencies: test_common_dep),
    env: test_env,
    depends: plugin,
    suite: 'pictures',
    timeout: 1200,
  )
endforeach
