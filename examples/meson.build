example_chores = static_library('example', 'example.c', dependencies: gst_dep)

example_deps = {
  'animate': dependency('gstreamer-controller-1.0'),
  'camera': gst_video_dep,
  'demo': [gst_base_dep, gst_video_dep],
  'many-cameras': gstocl_dep,
  'own-kernel': [gstocl_dep, dependency('gstreamer-app-1.0')],
  'privacy': gst_video_dep,
  'stabilise': [],
}

examples = []
foreach name, deps : example_deps
  examples += executable(
    name,
    name + '.c',
    link_with: example_chores,
    dependencies: [gst_dep, deps],
  )
endforeach
