# By the name of the module: its source, and a macro to define.
graphics_sources = {
  'relay.comp': ['relay.glsl', ['-S', 'comp']],
  'relay.frag': ['relay.glsl', ['-S', 'frag', '-DFRAGMENT']],
  'relay.vert': ['relay.glsl', ['-S', 'vert', '-DVERTEX']],
  'scene.vert': ['scene.vert'],
  'scene_distances.vert': ['scene.vert', '-DDISTANCES'],
  'scene.frag': ['scene.frag'],
  'scene_depth.frag': ['scene.frag', '-DDEPTH'],
  'scene_dual.frag': ['scene.frag', '-DDUAL'],
  'scene_early.frag': ['scene.frag', '-DEARLY'],
  'scene_samples.frag': ['scene.frag', '-DSAMPLES'],
}
foreach name : [
  'attributes.vert',
  'cover.vert',
  'doubles.vert',
  'endings.frag',
  'endless.frag',
  'helpers.frag',
  'input.frag',
  'samples.frag',
  'textures.frag',
  'textures.vert',
  'views.frag',
]
  graphics_sources += {name: [name]}
endforeach

graphics_shaders = []
foreach name, row : graphics_sources
  graphics_shaders += custom_target(
    input: row[0],
    output: name + '.spv',
    command: [glslang_command, row.get(1, []), '-o', '@OUTPUT@', '@INPUT@'],
  )
endforeach

graphics_test = executable(
  'graphics_test',
  files(
    'barriers_test.cpp',
    'flushes_test.cpp',
    'passes_test.cpp',
    'raster_test.cpp',
    'scene.cpp',
    'shaders_test.cpp',
  ),
  graphics_shaders,
  dependencies: dep_host_image,
  override_options: test_options,
)
