#pragma once

#include "compiler/dxil/llvm/module.h"

namespace scoria::dxil {

// In the records of LLVM 3.7.
std::vector<uint32_t> write_bitcode(const Module& module);

}  // namespace scoria::dxil
