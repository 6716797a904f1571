// ir3_asm GPU FILE: assembles standard input into FILE, and prints Scoria's disassembly of it.
#include <fstream>
#include <iostream>
#include <iterator>

#include "adreno/hw/isa/assembly.h"
#include "util/error.h"

int main(int argc, char** argv) {
  namespace isa = scoria::adreno::isa;
  const scoria::adreno::Gpu* gpu = argc == 3 ? scoria::adreno::find_gpu(argv[1]) : nullptr;
  if (gpu == nullptr) {
    std::cerr << "usage: ir3_asm GPU FILE < LISTING\n";
    return 2;
  }
  try {
    const std::vector<uint32_t> code =
        isa::assemble(gpu->generation, std::string(std::istreambuf_iterator<char>(std::cin), {}));
    std::ofstream file(argv[2], std::ios::binary);
    file.write(reinterpret_cast<const char*>(code.data()),
               static_cast<std::streamsize>(code.size() * sizeof(uint32_t)));
    std::cout << isa::disassemble(gpu->generation, code);
    return file.flush() ? 0 : 1;
  } catch (const scoria::CompileError& error) {
    std::cerr << "line " << error.what() << '\n';
    return 1;
  }
}
