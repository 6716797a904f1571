project('zlib', 'c', version: '1.3.1', license: 'Zlib')

# Only what inflates.
dep_zlib = declare_dependency(
  link_with: static_library(
    'z',
    ['adler32.c', 'crc32.c', 'inffast.c', 'inflate.c', 'inftrees.c', 'uncompr.c', 'zutil.c'],
    gnu_symbol_visibility: 'hidden',
  ),
  include_directories: include_directories('.', is_system: true),
)
