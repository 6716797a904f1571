// The syntax of an instruction, described once for the printer and the assembler.
#pragma once

#include <span>
#include <string_view>

#include "adreno/hw/isa/dialect.h"
#include "adreno/hw/isa/instruction.h"

namespace scoria::adreno::isa {

using Names = std::span<const std::string_view>;

// A printer writes the value that it is given and returns it. A parser ignores that value, and
// returns what it reads.
class Text {
 public:
  explicit Text(Generation written_for) : generation(written_for) {}
  virtual ~Text() = default;

  virtual void word(std::string_view word) = 0;
  virtual bool maybe(bool present, std::string_view word) = 0;
  // Whether a number comes next. It takes nothing.
  virtual bool has_number(bool present) = 0;
  virtual int64_t number(int64_t value, int64_t least, int64_t most) = 0;
  virtual uint32_t hexadecimal(uint32_t value) = 0;
  virtual uint32_t real(uint32_t bits, bool half) = 0;
  virtual unsigned choice(unsigned index, Names names) = 0;
  virtual int32_t branch_target(int32_t offset) = 0;

  const Generation generation;
};

// Those of the flags before the mnemonic that come next in their usual order.
void visit_flags(Text& text, Instruction& instruction);

// The mnemonic of mov, cov, mova or mova1, and their operands.
void visit_move(Text& text, Instruction& instruction);

// What follows the mnemonic of any other opcode. For ldc.k that is "ldc".
void visit_operands(Text& text, Instruction& instruction);

unsigned visit_register(Text& text, unsigned number);

// The word for one line of assembly without labels.
uint64_t assemble_line(Generation generation, std::string_view line);

}  // namespace scoria::adreno::isa
