if not (dep_glslang.found() and dep_glslang_limits.found())
  subdir_done()
endif

test(
  'link',
  executable(
    'link_test',
    files('../../generated/glsl.cpp', 'link_test.cpp'),
    dependencies: [dep_test, dep_compiler, dep_glslang, dep_glslang_limits, dep_spirv_headers],
    override_options: test_options,
  ),
)
