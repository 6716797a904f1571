shared_module(
  'shader_filter',
  files('driver.cpp'),
  dependencies: [dep_vulkan_loader.partial_dependency(includes: true), dependency('dl')],
  build_by_default: false,
)
