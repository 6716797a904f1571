# The folder gives the file the path by which rules.cpp includes it.
planted_matcher = custom_target(
  input: ['plant_rule.py', walk_page],
  output: 'rule_matcher.inc',
  depends: nir_matcher,
  depend_files: meson.project_source_root() / 'src/compiler/nir/opt/rules.py',
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  env: nir_python_path,
)
