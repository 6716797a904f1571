# The driver and the nir tests once more, with the wrong rule of docs/debugging.md. Linked first,
# this copy of the matcher takes the place of the library's.
walk_page = files('../../docs/debugging.md')
subdir('compiler/nir')
lib_planted_rules = static_library(
  'planted_rules',
  planted_matcher,
  files('../../src/compiler/nir/opt/rules.cpp'),
  dependencies: dep_nir,
  override_options: test_options,
)
planted_driver = shared_library(
  'vulkan_planted',
  objects: [lib_planted_rules.extract_all_objects(recursive: false), icd_library.extract_objects(icd_source)],
  kwargs: icd_options,
)
planted_nir_test = executable(
  'nir_test',
  objects: lib_planted_rules.extract_all_objects(recursive: false),
  dependencies: dep_nir_tests,
)
configure_file(
  input: icd_manifest_template,
  output: 'planted_icd.json',
  configuration: {'library_path': './libvulkan_planted.so', 'api_version': icd_api_version},
)

test(
  'the walk of docs/debugging.md',
  python,
  args: ['-B', files('walk_test.py'), walk_page, planted_nir_test, demo, scoria_bisect],
  env: base_env + {'VK_DRIVER_FILES': meson.current_build_dir() / 'planted_icd.json'},
  depends: planted_driver,
  timeout: 300,
)
