test(
  'amd_driver',
  executable(
    'amd_driver_test',
    files('generations_test.cpp', 'icd_test.cpp', 'images_test.cpp', 'packets_test.cpp'),
    link_with: icd_library,
    dependencies: [dep_test, dep_amd_driver],
    override_options: test_options,
  ),
)

test(
  'icd_exports',
  python,
  args: [files('check_exports.py'), find_program('nm').full_path(), icd_library],
)
