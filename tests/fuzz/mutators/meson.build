lib_mutators = static_library(
  'mutators',
  files('mutators.cpp', 'spirv_mutator.cpp'),
  vtn_generated[0],
  include_directories: inc_tests,
  dependencies: [dep_vtn, dep_spirv_headers],
  # They run for every mutant.
  override_options: ['optimization=1'],
)
