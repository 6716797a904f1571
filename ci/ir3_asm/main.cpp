// ir3_asm FILE: assembles standard input into FILE, and prints Scoria's disassembly of the result.
#include <fstream>
#include <iostream>
#include <iterator>

#include "adreno/hw/isa/assembly.h"
#include "util/error.h"

int main(int argc, char** argv) {
  namespace isa = scoria::adreno::isa;
  if (argc != 2) {
    std::cerr << "usage: ir3_asm FILE < LISTING\n";
    return 2;
  }
  try {
    const std::vector<uint32_t> code =
        isa::assemble(std::string(std::istreambuf_iterator<char>(std::cin), {}));
    std::ofstream file(argv[1], std::ios::binary);
    file.write(reinterpret_cast<const char*>(code.data()),
               static_cast<std::streamsize>(code.size() * sizeof(uint32_t)));
    std::cout << isa::disassemble(code);
    return file.flush() ? 0 : 1;
  } catch (const scoria::CompileError& error) {
    std::cerr << "line " << error.what() << '\n';
    return 1;
  }
}
