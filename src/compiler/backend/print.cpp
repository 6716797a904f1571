#include "compiler/backend/names.h"
#include "compiler/backend/text.h"

namespace scoria::backend {
namespace {

char letter(File file) { return file == File::vector ? 'v' : 's'; }

std::string class_suffix(RegClass reg_class) {
  return fmt::format(":{}{}{}", letter(reg_class.file()), reg_class.is_half() ? "h" : "",
                     reg_class.is_half() ? reg_class.size() : reg_class.word_count());
}

std::string register_name(const Operand& value) {
  return fmt::format("{}{}{}", letter(value.file()), value.reg / kHalvesPerWord,
                     value.reg % kHalvesPerWord ? ".h" : "");
}

class InstrPrinter {
 public:
  InstrPrinter(const Program& program, const TargetSyntax& syntax, std::string& text)
      : program_(program), syntax_(syntax), text_(text) {}

  void print(const Instr& instr) {
    print_list(instr.definitions(), "", true);
    if (instr.definition_count) text_ += " = ";
    text_ += instr.is_pseudo() ? kPseudoNames.at(instr.opcode) : syntax_.opcode_name(instr.opcode);
    print_list(instr.operands(), " ", false);
    if (instr.location) append(text_, " !{}", instr.location);
    const std::string fields =
        instr.is_pseudo() ? pseudo_fields(instr) : syntax_.print_fields(instr);
    if (!fields.empty()) append(text_, " | {}", fields);
  }

 private:
  static std::string pseudo_fields(const Instr& instr) {
    const auto fields = instr.fields<SpillFields>();
    const bool renames =
        instr.opcode == kReload && fields.value != 0 && fields.value != instr.definition().id();
    if (instr.opcode == kSpill || renames) {
      return fmt::format("slot={} as %{}", fields.slot, fields.value);
    }
    return instr.opcode == kReload ? fmt::format("slot={}", fields.slot) : "";
  }

  void print_list(std::span<const Operand> values, const char* separator, bool defined) {
    for (const Operand& value : values) {
      text_ += std::exchange(separator, ", ");
      print_value(value, defined);
      print_attributes(value);
    }
  }

  void print_value(const Operand& value, bool defined) {
    constexpr uint32_t kLargestDecimal = 64;
    if (value.is_temp()) {
      append(text_, "%{}", value.id());
      if (defined || program_.allocated) text_ += class_suffix(value.reg_class());
      if (program_.allocated) append(text_, "@{}", register_name(value));
      return;
    }
    if (value.is_undef()) {
      text_ += "undef";
    } else if (value.is_special()) {
      append(text_, "${}", syntax_.special_name(value.data));
    } else if (value.data <= kLargestDecimal) {
      append(text_, "{}", value.data);
    } else {
      append(text_, "{:#x}", value.data);
    }
    if (value.size() != 0 && value.reg_class() != scalar_class(1))
      text_ += class_suffix(value.reg_class());
  }

  void print_attributes(const Operand& value) {
    std::string list;
    const Constraint constraint = value.constraint();
    if (constraint != Constraint::none) {
      append(list, " {}", kConstraintNames.at(static_cast<size_t>(constraint)));
      if (constraint >= Constraint::prefer_operand) {
        append(list, "={}", value.operand_index());
      } else if (!program_.allocated) {
        append(list, "={}", register_name(value));
      }
    }
    if (value.early_clobber) list += " early";
    // Allocation leaves the flags of temps stale.
    if (value.kill && !(program_.allocated && value.is_temp())) list += " kill";
    const auto modifiers = syntax_.modifier_names();
    for (size_t bit = 0; bit < modifiers.size(); ++bit) {
      if (value.modifiers >> bit & 1) append(list, " {}", modifiers[bit]);
    }
    if (!list.empty()) append(text_, "{{{}}}", list.substr(1));
  }

  const Program& program_;
  const TargetSyntax& syntax_;
  std::string& text_;
};

void print_header(const Block& block, std::string& text) {
  append(text, "block {}", block.index);
  if (block.kind != BlockKind::plain) {
    append(text, " {}", kBlockKindNames.at(static_cast<size_t>(block.kind)));
  }
  if (block.divergent) text += " divergent";
  if (block.opener) append(text, " opener={}", block.opener);
  if (block.loop_depth) append(text, " depth={}", block.loop_depth);
  if (block.branch != Branch::none) {
    append(text, " branch={}", kBranchNames.at(static_cast<size_t>(block.branch)));
  }
  for (const File file : kFiles) {
    const char* separator = file == File::vector ? " logical=" : " linear=";
    for (const uint32_t predecessor : block.predecessors[file]) {
      append(text, "{}{}", std::exchange(separator, ","), predecessor);
    }
  }
  text += '\n';
}

}  // namespace

std::string print_data(std::span<const uint32_t> words) {
  constexpr size_t kWordsPerLine = 8;
  std::string text;
  for (size_t index = 0; index < words.size(); ++index) {
    const bool ends_line = (index + 1) % kWordsPerLine == 0 || index + 1 == words.size();
    append(text, "{} {:#x}{}", index % kWordsPerLine == 0 ? "data" : ",", words[index],
           ends_line ? "\n" : "");
  }
  return text;
}

std::string print_instr(const Program& program, const Instr& instr, const TargetSyntax& syntax) {
  std::string text;
  InstrPrinter(program, syntax, text).print(instr);
  return text;
}

std::string print_program(const Program& program, const TargetSyntax& syntax) {
  std::string text = program.allocated ? "allocated\n" : "";
  for (const Block& block : program.blocks) {
    print_header(block, text);
    for (const Vec<Instr*>* list : {&block.phis, &block.instrs}) {
      for (const Instr* instr : *list) append(text, "  {}\n", print_instr(program, *instr, syntax));
    }
  }
  return text;
}

}  // namespace scoria::backend
