example_chores = static_library('example', 'example.c', dependencies: gst_dep)

example_deps = {
  'demo': [gst_base_dep, gst_video_dep],
}

examples = {}
foreach name, deps : example_deps
  examples += {
    name: executable(
      name,
      name + '.c',
      link_with: example_chores,
      dependencies: [gst_dep, deps],
    ),
  }
endforeach
