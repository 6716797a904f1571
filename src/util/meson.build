lib_util = static_library(
  'util',
  files('arena.cpp', 'debug_options.cpp', 'dump.cpp', 'error.cpp', 'hash.cpp', 'state_text.cpp', 'text.cpp'),
  include_directories: inc_src,
  dependencies: [dep_fmt, dep_xxhash],
)
dep_util = declare_dependency(
  link_with: lib_util,
  include_directories: inc_src,
  dependencies: [dep_fmt, dep_xxhash],
)
