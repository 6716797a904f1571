lib_adreno_gpu = static_library('adreno_gpu', 'gpu.cpp', 'surface.cpp', dependencies: dep_util)
dep_adreno_gpu = declare_dependency(link_with: lib_adreno_gpu, dependencies: dep_util)

subdir('isa')
subdir('pm4')
