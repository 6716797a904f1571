// A filter samples many places that differ in one word. The hardware has read an address once its
// instruction has issued, so the next one can be made in the same registers, by writing that word:
//
//     a = collect u0, v        a = collect u0, v
//     b = collect u1, v        sample a
//     sample a           ->    _, w = split a
//     sample b                 b = collect u1, w
//                              sample b
//
// What computes u1 moves down too, if nothing else reads it. The pass follows scheduling, which
// would put all addresses ahead of the first sample again. It keeps SSA form.
#include "amd/aco/address_chains.h"

#include <algorithm>

namespace scoria::aco {
namespace {

// Further apart, the registers are worth more than the copies.
constexpr uint32_t kLongestLink = 64;

// Kept in Instr::scratch.
constexpr uint8_t kPutOff = 1;

bool is_same_word(Operand a, Operand b) {
  return a.kind == b.kind && a.data == b.data && !a.is_undef();
}

bool shares_a_word(const Instr& a, const Instr& b) {
  return std::find_first_of(a.operands().begin(), a.operands().end(), b.operands().begin(),
                            b.operands().end(), is_same_word) != a.operands().end();
}

bool is_plain_arithmetic(const Instr& instr) {
  return instr.removable && instr.definition_count == 1 && has_alu_fields(info(instr).format) &&
         !info(instr).has(isa::Property::cross_lane) && instr.fields<AluFields>().dpp == Dpp::none;
}

}  // namespace

AddressChainer::AddressChainer(Program& program)
    : program_(program), links_(program.arena()), order_(program.arena()) {}

// Of a temp that is made in this block for one reader.
Instr* AddressChainer::own_definer(Operand operand) const {
  if (!operand.is_temp() || operand.id() >= temps_.size()) return nullptr;
  const TempFacts& facts = temps_[operand.id()];
  return facts.block == block_ && facts.reads == 1 && facts.dies ? facts.definer : nullptr;
}

Instr* AddressChainer::address_of(const Instr& instr) const {
  if (info(instr).format != isa::Format::mimg) return nullptr;
  Instr* definer = own_definer(instr.operand(isa::kAddress));
  const bool is_of_words = definer && definer->opcode == backend::kCollect &&
                           definer->operand_count == definer->definition().reg_class().word_count();
  return is_of_words ? definer : nullptr;
}

void AddressChainer::find_links(const Block& block) {
  block_ = block.index + 1;
  for (Instr* instr : block.instrs) {
    instr->scratch = 0;
    for (const Operand& operand : instr->operands()) {
      if (!operand.is_temp()) continue;
      ++temps_[operand.id()].reads;
      temps_[operand.id()].dies |= operand.kill;
    }
    for (const Definition& result : instr->definitions()) {
      if (result.is_temp()) temps_[result.id()] = {instr, block_};
    }
  }
  Instr* earlier = nullptr;
  uint32_t distance = 0;
  for (Instr* instr : block.instrs) {
    ++distance;
    const Instr* address = address_of(*instr);
    if (!address) continue;
    if (earlier && distance <= kLongestLink && shares_a_word(*address, *address_of(*earlier))) {
      links_.push_back({earlier, instr});
    }
    earlier = instr;
    distance = 0;
  }
}

void AddressChainer::put_off(const Instr& address) {
  for (const Operand& word : address.operands()) {
    Instr* definer = own_definer(word);
    if (definer && is_plain_arithmetic(*definer)) definer->scratch = kPutOff;
  }
}

void AddressChainer::take_over(Instr& address, const Instr& earlier_address, Instr& split) {
  for (Operand& word : address.operands()) {
    for (unsigned index = 0; index < earlier_address.operand_count; ++index) {
      Definition& part = split.definition(index);
      if (part.is_temp() || !is_same_word(word, earlier_address.operand(index))) continue;
      word = part = program_.new_temp(vector_class(1));
      break;
    }
  }
}

bool AddressChainer::run(Block& block) {
  const auto is_image = [](const Instr* instr) { return info(*instr).format == isa::Format::mimg; };
  if (std::count_if(block.instrs.begin(), block.instrs.end(), is_image) < 2) return false;
  if (temps_.empty()) temps_ = program_.arena().array<TempFacts>(program_.temp_count);
  links_.clear();
  find_links(block);
  if (links_.empty()) return false;

  // From the last, since a link is found by the words that the earlier address had at first.
  const std::span<Instr*> splits = program_.arena().array<Instr*>(links_.size());
  for (size_t index = links_.size(); index-- > 0;) {
    const Instr& earlier = *address_of(*links_[index].earlier);
    Instr& address = *address_of(*links_[index].later);
    Instr* split = splits[index] = program_.create(backend::kSplit, earlier.operand_count, 1);
    split->operand(0) = earlier.definition().temp();
    std::ranges::fill(split->definitions(), Operand::undef(vector_class(1)));
    take_over(address, earlier, *split);
    address.scratch = kPutOff;
    put_off(address);
  }

  order_.clear();
  size_t next = 0;
  for (Instr* instr : block.instrs) {
    if (instr->scratch == kPutOff) continue;
    if (next < links_.size() && instr == links_[next].later) {
      Instr* address = address_of(*instr);
      for (const Operand& word : address->operands()) {
        Instr* definer = own_definer(word);
        if (definer && definer->scratch == kPutOff) order_.push_back(definer);
      }
      order_.push_back(address);
      ++next;
    }
    order_.push_back(instr);
    if (next < links_.size() && instr == links_[next].earlier) order_.push_back(splits[next]);
  }
  block.instrs.clear();
  block.instrs.append(order_);
  return true;
}

}  // namespace scoria::aco
