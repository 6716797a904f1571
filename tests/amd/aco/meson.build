test(
  'aco',
  executable(
    'aco_test',
    'aco_test.cpp',
    'hazards_test.cpp',
    dependencies: [dep_test, dep_aco],
    override_options: test_options,
  ),
)
test(
  'aco_includes',
  python,
  args: [files('check_includes.py'), meson.project_source_root() / 'src'],
)
