foreach name : ['numbers']
  test(
    name,
    executable('check-' + name, name + '.c', dependencies: [maths_dep, gst_check_dep]),
    env: test_env,
    suite: 'maths',
  )
endforeach
