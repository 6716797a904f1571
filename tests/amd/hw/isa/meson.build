llvm_mc_for_isa = find_program('llvm-mc-19', 'llvm-mc', required: false)

test(
  'amd_isa',
  executable(
    'isa_test',
    files('isa_test.cpp', 'random_instructions.cpp'),
    cpp_args: '-DSCORIA_LLVM_MC="@0@"'.format(llvm_mc_for_isa.found() ? llvm_mc_for_isa.full_path() : ''),
    dependencies: [dep_test, dep_amd_isa],
    override_options: test_options,
  ),
  timeout: 120,
)
