test(
  'sim_shader',
  executable(
    'sim_shader_test',
    files(
      'checks_test.cpp',
      'execution_test.cpp',
      'hazards_test.cpp',
      'image_test.cpp',
      'machine.cpp',
    ),
    dependencies: [dep_test, dep_sim_amd],
    override_options: test_options,
  ),
)
