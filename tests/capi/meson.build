add_languages('c', native: false)

test(
  'C API',
  executable(
    'capi_test',
    'capi_test.c',
    dependencies: [dep_scoria, dep_threads],
    override_options: ['c_std=c99', 'warning_level=3'],
  ),
  args: files('../tools/version1.capture'),
)
test(
  'C API exports',
  python,
  args: [files('exports_test.py'), find_program('nm').full_path(), lib_scoria],
)
