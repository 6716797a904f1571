# A shader is built once for each kind of image that it is used on, as NAME_SHAPE_KIND.spv.
image_shapes = ['1D', '1DArray', '2D', '2DArray', '3D', 'Cube', 'CubeArray', 'Buffer']
image_variants = [
  ['storage', image_shapes, ['uint']],
  ['storage', ['2D', 'Buffer'], ['float', 'int']],
  ['atomic', ['1DArray', '2D', '3D', 'Cube', 'Buffer'], ['uint']],
  ['atomic', ['2D'], ['int']],
  ['sampled', image_shapes, ['float']],
  ['sampled', ['2D', 'Buffer'], ['uint', 'int']],
  ['sampled', ['1D', '2D', '2DArray', 'Cube'], ['shadow']],
  ['sampled', ['2D'], ['unnormalized']],
]

image_shaders = [
  custom_target(
    input: 'nonuniform.comp',
    output: 'nonuniform.spv',
    command: [glslang_command, '-o', '@OUTPUT@', '@INPUT@'],
  ),
]
foreach row : image_variants
  foreach shape : row[1]
    foreach kind : row[2]
      image_shaders += custom_target(
        input: row[0] + '.comp',
        output: '@0@_@1@_@2@.spv'.format(row[0], shape, kind),
        depend_files: 'probe.glsl',
        command: [
          glslang_command,
          ['-DSHAPE=' + shape, '-DSHAPE_' + shape, '-DKIND_' + kind, '-o', '@OUTPUT@', '@INPUT@'],
        ],
      )
    endforeach
  endforeach
endforeach

# The simulator's formats and sampler give the expected values, and lavapipe vouches for them.
lib_host_image = static_library(
  'host_image',
  files('formats.cpp', 'host_image.cpp'),
  dependencies: [dep_fixture, dep_sim_core],
  override_options: test_options,
)
dep_host_image = declare_dependency(
  link_with: lib_host_image,
  dependencies: [dep_fixture, dep_sim_core],
)

image_test = executable(
  'image_test',
  files('probes.cpp', 'sampled_test.cpp', 'storage_test.cpp', 'transfer_test.cpp'),
  image_shaders,
  dependencies: dep_host_image,
  override_options: test_options,
)
