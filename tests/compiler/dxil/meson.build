test(
  'dxil floats',
  executable(
    'floats_test',
    'floats_test.cpp',
    dependencies: [dep_test, dep_dxil],
    override_options: test_options,
  ),
)

# LLVM 15 refuses DXIL's data layout.
opt_14 = find_program('opt-14', required: get_option('tests'))
if opt_14.found()
  test(
    'dxil',
    python,
    args: [
      '-B',
      files('dxil_test.py'),
      scoriac,
      glslang.full_path(),
      opt_14.full_path(),
      test_shader_directory,
    ],
    depends: test_shaders,
    timeout: 300,
  )
endif
