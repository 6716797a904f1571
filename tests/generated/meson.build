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
  files(
    'comparison.cpp',
    'draft.cpp',
    'expressions.cpp',
    'generator.cpp',
    'glsl.cpp',
    'grammar.cpp',
    'main.cpp',
    'options.cpp',
    'reference.cpp',
    'runner.cpp',
    'scene.cpp',
    'texture_model.cpp',
  ),
  cpp_args: '-DSCORIA_GENERATED_DIR="@0@"'.format(meson.current_source_dir()),
  dependencies: [dep_harness, dep_vtn, dep_glslang, dep_glslang_limits, dep_spirv_headers],
  # Unoptimised copies of the standard containers would slow glslang down too.
  override_options: ['optimization=1'],
)

gpu_count = tested_gpus.keys().length()
generated_env = scoria_env + {'SCORIA_GPU': ','.join(tested_gpus.keys())}
lavapipe_manifest = system_manifest.format('lvp')
if fs.exists(lavapipe_manifest)
  test(
    'generated shaders on lavapipe',
    compare_generated,
    args: ['--features=all', '--gpus-each=1', (gpu_count + 1).to_string(), '0', '100'],
    env: generated_env + {
      # Nearly all of the time is lavapipe's compiling, which these shorten.
      'GALLIVM_PERF': 'nopt',
      'LP_NATIVE_VECTOR_WIDTH': '128',
      'VK_DRIVER_FILES': icd_manifest_path + ':' + lavapipe_manifest,
    },
    kwargs: scoria_options,
  )
endif
foreach first_seed, flags : {'100': 'validate', '400': stress, '700': 'validate,shuffle,wave32'}
  test(
    'generated shaders ' + flags,
    compare_generated,
    args: ['--features=all', gpu_count.to_string(), first_seed, '200'],
    env: generated_env + {'SCORIA_DEBUG': flags},
    kwargs: scoria_options,
  )
endforeach

test(
  'generated shaders, reduced',
  executable(
    'draft_test',
    files('draft_test.cpp'),
    objects: compare_generated.extract_objects('draft.cpp', 'grammar.cpp'),
    dependencies: dep_test,
    override_options: test_options,
  ),
)
