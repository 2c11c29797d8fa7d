element_sources = files(
  'gstoclbasefilter.c',
  'gstoclconvolve.c',
  'gstocldelay.c',
  'gstoclenums.c',
  'gstoclmetas.c',
  'gstoclsepconv.c',
  'gstoclsettings.c',
  'gstoclstream.c',
  'gstocltestsrc.c',
  'gstocltransform.c',
  'gstoclwarp.c',
  'plugin.c',
)
