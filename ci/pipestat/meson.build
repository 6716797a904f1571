# Makes a pipeline of shaders alone. run_shader shares it, and so runs the code that is timed.
lib_reflected_pipeline = static_library(
  'reflected_pipeline',
  files(
    'graphics_state.cpp',
    'jobs.cpp',
    'layout.cpp',
    'pipeline_factory.cpp',
    'reflect.cpp',
    'render_pass.cpp',
    'specialization.cpp',
    'spirv_index.cpp',
    'spirv_module.cpp',
  ),
  dependencies: [dep_vulkan_loader, dep_spirv_headers],
  override_options: test_options,
  build_by_default: false,
)
dep_reflected_pipeline = declare_dependency(
  link_with: lib_reflected_pipeline,
  include_directories: '..',
  dependencies: [dep_vulkan_loader, dep_spirv_headers],
)

executable(
  'pipestat',
  files(
    'device.cpp',
    'device_features.cpp',
    'main.cpp',
    'measure.cpp',
    'options.cpp',
    'report.cpp',
    'result_codec.cpp',
    'statistics.cpp',
    'support.cpp',
    'worker.cpp',
  ),
  dependencies: [dep_reflected_pipeline, dep_threads],
  override_options: test_options,
  build_by_default: false,
)
