project('rapidjson', version: '1.1.0', license: 'MIT')

dep_rapidjson = declare_dependency(
  include_directories: include_directories('include', is_system: true),
)
