# With source lines, which a pipeline keeps.
scratch_shader = custom_target(
  input: 'scratch.comp',
  output: 'scratch.spv',
  command: [glslang_command, '-g', '-o', '@OUTPUT@', '@INPUT@'],
)

faults_test = executable(
  'faults_test',
  files('endurance_test.cpp', 'faults_test.cpp', 'process.cpp', 'scenario.cpp'),
  test_shaders,
  graphics_shaders,
  scratch_shader,
  dependencies: dep_fixture,
  override_options: test_options,
)
