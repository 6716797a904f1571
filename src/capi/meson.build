inc_api = include_directories('../../include')

# Clang 19 and later refuse a template of RapidJSON 1.1.0 that nothing uses.
rapidjson_args = []
if cpp.get_id() == 'clang' and cpp.version().version_compare('>=19')
  rapidjson_args = ['-fdelayed-template-parsing', '-Wno-delayed-template-parsing-in-cxx20']
endif
dep_rapidjson = declare_dependency(
  dependencies: dependency('RapidJSON', include_type: 'system'),
  compile_args: rapidjson_args,
)

capi_dependencies = [
  dep_vulkan_state,
  dep_dxil,
  dep_rapidjson,
  dependency('zlib'),
]
if with_amd
  capi_dependencies += dep_amd_compiler
endif
if with_adreno
  capi_dependencies += dep_adreno_compiler
endif

lib_capi = static_library(
  'scoria_capi',
  files('compile.cpp', 'input.cpp', 'pipeline_key.cpp', 'targets.cpp'),
  fossilize_sources,
  cpp_args: vendor_args,
  include_directories: inc_api,
  dependencies: capi_dependencies,
)
# For scoriac, which so runs from wherever it is copied.
dep_scoria_static = declare_dependency(link_with: lib_capi, include_directories: inc_api)

# The soname never changes, as the API only grows. The minor version counts its additions.
lib_scoria = shared_library(
  'scoria',
  link_whole: lib_capi,
  link_args: '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
  link_depends: 'exports.map',
  version: '1.1.0',
  install: true,
)
install_headers('../../include/scoria/scoria.h', subdir: 'scoria')

dep_scoria = declare_dependency(link_with: lib_scoria, include_directories: inc_api)
meson.override_dependency('scoria', dep_scoria)
import('pkgconfig').generate(
  name: 'scoria',
  description: 'A compiler from SPIR-V to the machine code of AMD and Adreno GPUs',
  libraries: ['-L${libdir}', '-lscoria'],
)
