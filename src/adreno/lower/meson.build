adreno_compiler_dependencies = [dep_compiler, dep_ir3_isel]
lib_adreno_compiler = static_library(
  'adreno_compiler',
  files(
    'abi.cpp',
    'compile.cpp',
    'compile_graphics.cpp',
    'compile_nir.cpp',
    'discards.cpp',
    'images.cpp',
    'sizes.cpp',
    'stage_inputs.cpp',
    'subgroups.cpp',
    'target.cpp',
  ),
  dependencies: adreno_compiler_dependencies,
)
dep_adreno_compiler = declare_dependency(
  link_with: lib_adreno_compiler,
  dependencies: adreno_compiler_dependencies,
)
