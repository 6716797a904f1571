# pkg-config's "spirv" is glslang's generator of SPIR-V.
dep_glslang = dependency('spirv', required: get_option('tests'))
dep_glslang_limits = cpp.find_library(
  'glslang-default-resource-limits',
  required: get_option('tests'),
)
if not (dep_glslang.found() and dep_glslang_limits.found() and tested_gpus.keys().length() > 0)
  subdir_done()
endif

compare_generated = executable(
  'compare_generated',
  files('expressions.cpp', 'generator.cpp', 'glsl.cpp', 'main.cpp'),
  cpp_args: '-DSCORIA_FRAME_PATH="@0@"'.format(meson.current_source_dir() / 'frame.glsl'),
  dependencies: [dep_harness, dep_vtn, dep_glslang, dep_glslang_limits],
  override_options: test_options,
)

gpu_count = tested_gpus.keys().length()
generated_env = scoria_env + {'SCORIA_GPU': ','.join(tested_gpus.keys())}
lavapipe_manifest = system_manifest.format('lvp')
if fs.exists(lavapipe_manifest)
  test(
    'generated shaders',
    compare_generated,
    # Debian 12's lavapipe, unlike that of Mesa 25.0, miscompiles seed 91.
    args: [(gpu_count + 1).to_string(), '100', '200'],
    env: generated_env + {
      'SCORIA_DEBUG': 'validate',
      # Nearly all of the time is lavapipe's compiling, which these shorten.
      'GALLIVM_PERF': 'nopt',
      'LP_NATIVE_VECTOR_WIDTH': '128',
      'VK_DRIVER_FILES': icd_manifest_path + ':' + lavapipe_manifest,
    },
    kwargs: scoria_options,
  )
endif
test(
  'generated shaders under stress',
  compare_generated,
  args: [gpu_count.to_string(), '0', '100'],
  env: generated_env + {'SCORIA_DEBUG': 'validate,spill,shuffle'},
  kwargs: scoria_options,
)
