#include "compiler/backend/cfg_builder.h"
#include "compiler/backend/toy.h"
#include "util/random.h"

namespace scoria::backend::toy {
namespace {

class Generator {
 public:
  Generator(Program& program, uint64_t seed)
      : program_(program), cfg_(program), random_(seed), most_phis_(2 + random_.below(14)) {}

  void run(unsigned statements) {
    const Temp lane = new_value(vector_class(1));
    const Temp pointer = new_value(scalar_class(2));
    cfg_.append(program_.create(
        kEntry, {Definition(lane).fixed_at(2), Definition(pointer).fixed_at(4)}, {}));
    region(statements, 0);
    for (unsigned count = random_.below(12); count > 0; --count) emit(kUse, {}, {any_value()});
    cfg_.finish();
  }

 private:
  static constexpr unsigned kDeepest = 3;

  bool one_in(unsigned count) { return random_.below(count) == 0; }
  File any_file() { return one_in(2) ? File::vector : File::scalar; }

  RegClass any_class(File file) {
    const bool has_halves = program_.rules().max_alignment[file] == kHalvesPerWord;
    if (has_halves && one_in(5)) return RegClass::halves(file, 1 + random_.below(2));
    return RegClass::words(file, one_in(2) ? 1 : 1 + random_.below(4));
  }

  Temp new_value(RegClass reg_class) { return scope_.emplace_back(program_.new_temp(reg_class)); }

  Temp any_value() {
    const auto count = static_cast<uint32_t>(scope_.size());
    return scope_[count - 1 - random_.below(one_in(2) ? std::min(count, 6U) : count)];
  }

  // Something that a copy to this class can read.
  Operand source_for(RegClass reg_class) {
    if (one_in(12)) return Operand::undef(reg_class);
    for (unsigned tries = one_in(10) ? 0 : 30; tries > 0; --tries) {
      const Temp temp = any_value();
      if (temp.reg_class() == reg_class) return temp;
      if (temp.reg_class() == reg_class.in(File::scalar) && one_in(4)) return temp;
    }
    return Operand::constant(static_cast<uint32_t>(random_.next()), reg_class);
  }

  void emit(uint16_t opcode, const std::vector<Definition>& definitions,
            const std::vector<Operand>& operands) {
    Instr* instr = program_.create(opcode, std::span(definitions), std::span(operands));
    if (!instr->is_pseudo()) {
      instr->removable = opcode == kOp;
      instr->payload = ++serial_;
    }
    cfg_.append(instr);
  }

  void region(unsigned statements, unsigned depth) {
    for (; statements > 0; --statements) {
      const unsigned choice = random_.below(depth < kDeepest ? 20 : 17);
      if (choice < 12) {
        operation();
      } else if (choice < 17) {
        pseudo();
      } else if (choice < 19) {
        selection(depth + 1);
      } else {
        loop(depth + 1);
      }
    }
  }

  void selection(unsigned depth) {
    const bool divergent = one_in(2);
    const size_t outer = scope_.size();
    cfg_.begin_if(branch(), divergent);
    region(random_.below(8), depth);
    std::vector<IfPhi> phis(one_in(4) ? 0 : random_.below(most_phis_));
    for (IfPhi& phi : phis) {
      phi.result = program_.new_temp(any_class(any_file()));
      phi.then_source = source_for(phi.result.reg_class());
    }
    scope_.resize(outer);
    if (one_in(2)) {
      cfg_.begin_else(divergent ? branch() : nullptr);
      region(random_.below(8), depth);
    }
    for (IfPhi& phi : phis) {
      phi.else_source = source_for(phi.result.reg_class());
      if (divergent && phi.result.file() == File::scalar) {
        (one_in(2) ? phi.then_source : phi.else_source) = Operand::undef(phi.result.reg_class());
      }
    }
    cfg_.end_if(phis);
    scope_.resize(outer);
    for (const IfPhi& phi : phis) scope_.push_back(phi.result);
  }

  void loop(unsigned depth) {
    const size_t outer = scope_.size();
    cfg_.begin_loop();
    std::vector<Temp> carried(random_.below(most_phis_));
    for (Temp& phi : carried) {
      phi = program_.new_temp(any_class(any_file()));
      cfg_.add_loop_phi(phi, source_for(phi.reg_class()));
    }
    scope_.insert(scope_.end(), carried.begin(), carried.end());
    std::vector<std::pair<Temp, std::vector<Operand>>> results(random_.below(most_phis_));
    for (auto& result : results) result.first = program_.new_temp(any_class(any_file()));
    for (unsigned breaks = 1 + random_.below(3); breaks > 0; --breaks) {
      region(random_.below(6), depth);
      for (auto& [phi, sources] : results) sources.push_back(source_for(phi.reg_class()));
      cfg_.break_if(branch(), one_in(2));
    }
    region(random_.below(6), depth);
    for (uint32_t i = 0; i < carried.size(); ++i) {
      cfg_.set_loop_phi_source(i, source_for(carried[i].reg_class()));
    }
    cfg_.end_loop();
    scope_.resize(outer);
    for (const auto& [phi, sources] : results) cfg_.add_exit_phi(scope_.emplace_back(phi), sources);
  }

  Instr* branch() {
    return program_.create(kBranch, {}, {source_for(scalar_class(1 + random_.below(2)))});
  }

  // At most three values of four words, or as many halves as kMergedRules allows.
  void operation() {
    std::vector<Operand> operands(random_.below(3));
    for (Operand& operand : operands) operand = any_value();
    std::vector<Definition> definitions(std::min<size_t>(random_.below(3), 3 - operands.size()));
    for (Definition& definition : definitions) definition = new_value(any_class(any_file()));
    if (!operands.empty()) {
      if (!definitions.empty()) constrain(definitions.back(), operands[0]);
      const bool tied = !definitions.empty() && definitions.back().is_tied();
      if (one_in(8) && !tied && can_be_fixed(operands[0])) {
        operands[0] = operands[0].fixed_at(kFixedRegister);
      }
    }
    emit(one_in(3) ? kOp : kUse, definitions, operands);
  }

  static bool can_be_fixed(const Operand& value) { return !value.reg_class().is_half(); }

  void constrain(Definition& definition, const Operand& operand) {
    const unsigned choice = random_.below(10);
    if (choice < 3) {
      scope_.pop_back();
      definition = new_value(operand.reg_class());
      definition = choice == 0 ? definition.preferring_operand(0) : definition.tied_to(0);
    } else if (choice == 3) {
      definition = definition.clobbering_early();
    } else if (choice == 4 && can_be_fixed(definition)) {
      definition = definition.fixed_at(kFixedRegister);
    } else if (choice == 5 && can_be_fixed(definition)) {
      definition = definition.preferring_register(kFixedRegister);
    }
  }

  // The pieces of a class.
  std::vector<RegClass> parts_of(RegClass whole) {
    const File file = whole.file();
    std::vector<RegClass> parts;
    for (unsigned left = whole.size(); left > 0; left -= parts.back().size()) {
      const bool half = left % 2 || (left == 2 && any_class(file).is_half());
      parts.push_back(half ? RegClass::halves(file, 1)
                           : RegClass::words(file, left >= 4 && one_in(3) ? 2 : 1));
    }
    return parts;
  }

  void pseudo() {
    std::vector<Definition> definitions;
    std::vector<Operand> operands;
    const unsigned choice = random_.below(3);
    if (choice == 0) {
      const RegClass whole = any_class(any_file());
      for (const RegClass part : parts_of(whole)) operands.push_back(source_for(part));
      emit(kCollect, {new_value(whole)}, operands);
    } else if (choice == 1) {
      const Temp whole = any_value();
      for (const RegClass part : parts_of(whole.reg_class())) {
        definitions.emplace_back(new_value(part));
      }
      emit(kSplit, definitions, {whole});
    } else {
      for (unsigned count = 1 + random_.below(2); count > 0; --count) {
        definitions.emplace_back(program_.new_temp(any_class(any_file())));
        operands.push_back(source_for(definitions.back().reg_class()));
      }
      emit(kParallelCopy, definitions, operands);
      for (const Definition& definition : definitions) scope_.push_back(definition.temp());
    }
  }

  Program& program_;
  CfgBuilder cfg_;
  Random random_;
  unsigned most_phis_;
  std::vector<Temp> scope_;
  uint32_t serial_ = 0;
};

}  // namespace

void generate(Program& program, uint64_t seed, unsigned statements) {
  Generator(program, seed).run(statements);
}

}  // namespace scoria::backend::toy
