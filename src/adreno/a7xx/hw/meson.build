adreno_generation_layouts += custom_target(
  'a7xx_layouts',
  input: ['pm4.layouts', adreno_base_layouts],
  output: ['layouts.h', 'layouts.cpp'],
  command: [gen_layouts, 'scoria::adreno::pm4::a7xx', '@INPUT0@', '@OUTPUT@', adreno_base_arguments],
)

a7xx_isa_differences = files('isa_differences.py')
