test(
  'sim_amd',
  executable(
    'sim_amd_test',
    files(
      'descriptors_test.cpp',
      'draw_test.cpp',
      'generations_test.cpp',
      'scene.cpp',
      'surface_test.cpp',
    ),
    dependencies: [dep_test, dep_sim_amd, dep_amd_surface],
    override_options: test_options,
  ),
)
