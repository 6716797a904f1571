# Each vendor links these tests with its own side of machine.h.
values_dependencies = [dep_test, dep_compiler, dep_random_shader, dep_sim_core]
lib_values_test = static_library(
  'values_test',
  files('expressions.cpp', 'sizes_test.cpp', 'values_test.cpp'),
  dependencies: values_dependencies,
  override_options: test_options,
)
dep_values_test = declare_dependency(link_whole: lib_values_test, dependencies: values_dependencies)
