llvm_mc_for_isa = find_program('llvm-mc-19', 'llvm-mc', required: false)
newer_llvm_mc = find_program('llvm-mc-22', required: false)

test(
  'amd_isa',
  executable(
    'isa_test',
    files('isa_test.cpp', 'random_instructions.cpp'),
    cpp_args: [
      '-DSCORIA_LLVM_MC="@0@"'.format(llvm_mc_for_isa.found() ? llvm_mc_for_isa.full_path() : ''),
      '-DSCORIA_LLVM_MC_22="@0@"'.format(newer_llvm_mc.found() ? newer_llvm_mc.full_path() : ''),
    ],
    dependencies: [dep_test, dep_amd_isa],
    override_options: test_options,
  ),
  timeout: 120,
)
