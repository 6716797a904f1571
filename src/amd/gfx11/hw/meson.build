amd_generation_layouts += custom_target(
  'gfx11_layouts',
  input: ['pm4.layouts', amd_base_layouts],
  output: ['layouts.h', 'layouts.cpp'],
  command: [gen_layouts, 'scoria::amd::pm4::gfx11', '@INPUT0@', '@OUTPUT@', amd_base_arguments],
)
