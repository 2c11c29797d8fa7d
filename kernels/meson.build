# Each file becomes a string in gstoclsources.h, named after it. With #embed,
# ccache 4.7 would not see a kernel change.
kernel_files = [
  'across.cl',
  'dense.cl',
  'down.cl',
  'finish.cl',
  'jobs.h',
  'layer.cl',
  'line.cl',
  'mapping.cl',
  'passes.cl',
  'pattern.cl',
  'plane.cl',
  'rows.cl',
  'sampling.cl',
  'separable.cl',
  'tile.cl',
  'vector.cl',
  'warp.cl',
]

kernel_sources = configuration_data()
foreach name : kernel_files
  text = '#line 1 "@0@"\n'.format(name) + fs.read(name)
  text = text.replace('\\', '\\\\').replace('"', '\\"').replace('\n', '\\n')
  kernel_sources.set('SOURCE_' + fs.stem(name).to_upper(), '"' + text + '"')
endforeach
configure_file(output: 'gstoclsources.h', configuration: kernel_sources)
