#pragma once

#include "compiler/dxil/llvm/module.h"

namespace scoria::dxil {

// In LLVM's assembly language, which llvm-as 14 still reads.
std::string print(const Module& module);

}  // namespace scoria::dxil
