fuzz_dependencies = [
  dep_scoria_static,
  capi_dependencies,
  dep_sim_amd,
  dep_sim_adreno,
  dep_spirv_headers,
  dep_zstd,
]
# Unlike other tests, these take longer to run than to compile.
fuzz_options = {'include_directories': inc_tests, 'override_options': ['optimization=1']}
lib_fuzz_targets = static_library(
  'fuzz_targets',
  files('cache_target.cpp', 'compiler_targets.cpp', 'simulator_targets.cpp', 'target.cpp'),
  # Of the driver, the sanitizers' build needs no more than these.
  objects: lib_vulkan.extract_objects('cache_blocks.cpp', 'cache_entry.cpp', 'host_memory.cpp'),
  link_with: lib_mutators,
  dependencies: fuzz_dependencies,
  kwargs: fuzz_options,
)
fuzz_options += {'link_with': lib_fuzz_targets, 'dependencies': fuzz_dependencies}
fuzz_driver = executable('scoria-fuzz', 'driver.cpp', kwargs: fuzz_options)
executable(
  'scoria-libfuzzer',
  'libfuzzer.cpp',
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
  kwargs: fuzz_options,
)

# The driver once more, with recorder.cpp before these functions of the simulator.
run_symbol = '_ZN6scoria3sim@0@16CommandProcessor3runESt4spanIKNS1_13CommandBufferELm@1@EERNS0_3JobE'
wrapped_symbols = {
  'AMD_RUN': run_symbol.format('3amd', '18446744073709551615'),
  'ADRENO_RUN': run_symbol.format('6adreno', '18446744073709551615'),
  'TRACK': '_ZN6scoria3sim9Coherence5trackENS0_5CacheENS0_6AccessEmPKSt4bytem',
}
recorder_args = []
recorder_link_args = [icd_options['link_args']]
foreach name, symbol : wrapped_symbols
  recorder_args += '-DSCORIA_@0@="@1@"'.format(name, symbol)
  recorder_link_args += '-Wl,--wrap=' + symbol
endforeach
recording_driver = shared_library(
  'vulkan_recording',
  'recorder.cpp',
  objects: icd_library.extract_objects(icd_source),
  include_directories: inc_tests,
  kwargs: icd_options + {'cpp_args': recorder_args, 'link_args': recorder_link_args},
)
configure_file(
  input: icd_manifest_template,
  output: 'recording_icd.json',
  configuration: {'library_path': './libvulkan_recording.so', 'api_version': icd_api_version},
)

# What seeds.py runs.
seed_makers = [recording_driver, scoriac, vtn_test, vulkan_test, image_test, graphics_test]
alias_target('fuzz-seeds', fuzz_driver, seed_makers)

test(
  'fuzz',
  python,
  args: ['-B', files('fuzz_test.py'), meson.project_build_root()],
  depends: [fuzz_driver, seed_makers],
  timeout: 600,
)
test('limits', python, args: ['-B', files('limits_test.py'), scoriac], timeout: 600)
