// A uniform value lives in an SGPR unless only the vector unit can produce it. Then it stays in its
// VGPR through ops that merely pass it on, and is read into an SGPR where a scalar user needs it.
// Since that copy is always possible, a wrong guess about a loop costs time and never correctness.
#include "amd/aco/isel/facts.h"

#include <algorithm>

#include "compiler/nir/analysis/divergence.h"
#include "util/error.h"

namespace scoria::aco::isel {
namespace {

using nir::Op;
using nir::Value;

constexpr unsigned kLoopLookahead = 3;

constexpr nir::OpSet kPassingOn = {Op::fneg, Op::fabs,     Op::select,   Op::vec,       Op::extract,
                                   Op::phi,  Op::exit_phi, Op::loop_phi, Op::join_words};
constexpr nir::OpSet kVectorOnly = {Op::load_shared, Op::load_global, Op::udot4x8, Op::idot4x8,
                                    Op::reduce};

}  // namespace

Facts::Facts(const nir::Shader& shader)
    : shader_(shader),
      divergent_(nir::analyze_divergence(shader)),
      bounds_(nir::analyze_bounds(shader)),
      values_(shader.arena()) {
  constexpr uint32_t kRoomForAdded = 16;
  values_.reserve(shader.size() + kRoomForAdded);
  values_.resize(shader.size());
  for (const Value value : values(shader)) {
    count_uses(value);
    const nir::Type type = shader.type(value);
    if (type == nir::kBool) {
      values_[value].home = Home::mask;
      values_[value].whole = is_whole(value);
    } else if (type != nir::Type()) {
      SCORIA_ASSERT(type.bits() == 32 || type.components() == 1);
      values_[value].home = choose_home(value);
    }
  }
}

Value Facts::add() {
  values_.push_back({});
  return Value{values_.size() - 1};
}

bool Facts::is_scalar_comparison(Value value) const {
  const Op op = shader_.op(value);
  if (!is_comparison(op) || divergent_[value] || info(op).is(nir::kTraitFloating)) return false;
  return op == Op::ieq || op == Op::ine || shader_.type(shader_.source(value, 0)).bits() == 32;
}

bool Facts::is_part(Value value) const {
  const Op op = shader_.op(value);
  if (op != Op::u2u && op != Op::i2i && op != Op::f2f) return op == Op::upper_word;
  const unsigned from = shader_.type(shader_.source(value, 0)).bits();
  const unsigned to = shader_.type(value).bits();
  // A narrow load has cleared the other bits.
  if (op == Op::u2u && info(shader_.op(shader_.source(value, 0))).is(nir::kTraitLoad)) return true;
  return op == Op::f2f ? to == from : to <= from;
}

void Facts::count_uses(Value user) {
  const nir::Instr& instr = shader_[user];
  const bool sums =
      instr.op == Op::iadd || instr.op == Op::fneg || (instr.op == Op::fadd && !instr.exact);
  const bool is_phi = info(instr.op).is(nir::kTraitPhi);
  for (const Value source : shader_.sources(user)) {
    ValueFacts& facts = values_[source];
    ++facts.uses;
    facts.sum_uses += sums;
    facts.needed |= is_phi;
    facts.extracted |= instr.op == Op::extract;
  }
}

// A uniform phi there must reach the lanes that took the other arm, as only an SGPR does.
bool Facts::is_in_divergent_if(Value phi) const {
  return shader_.op(phi) == Op::phi && divergent_[shader_.construct_of(phi).begin];
}

bool Facts::needs_vector_unit(Value value) const {
  const nir::Instr& instr = shader_[value];
  // The scalar unit loads whole words, of which one might be partly out of bounds.
  if (info(instr.op).is(nir::kTraitLoad) && instr.type.bits() < 32) return true;
  if (instr.op == Op::load_buffer) {
    // The scalar cache sees no vector store.
    const nir::Access access = instr.access();
    return !access.read_only || access.coherent || access.is_volatile;
  }
  return kVectorOnly.contains(instr.op) ||
         (info(instr.op).is(nir::kTraitFloating) && !kPassingOn.contains(instr.op));
}

// NOLINTNEXTLINE(misc-no-recursion): to a fixed depth.
bool Facts::will_be_in_vgpr(Value value, unsigned depth) const {
  if (needs_vector_unit(value)) return true;
  const std::span<const Value> sources = shader_.sources(value);
  if (depth == 0 || !kPassingOn.contains(shader_.op(value)) || sources.size() > 3) return false;
  bool found = false;
  for (const Value source : sources) found = found || will_be_in_vgpr(source, depth - 1);
  return found;
}

Home Facts::choose_home(Value value) const {
  if (divergent_[value] || needs_vector_unit(value)) return Home::vgpr;
  const Op op = shader_.op(value);
  if (!(kPassingOn.contains(op) || is_part(value)) || is_in_divergent_if(value)) return Home::sgpr;
  const std::span<const Value> sources = shader_.sources(value);
  if (op == Op::loop_phi && will_be_in_vgpr(sources[1], kLoopLookahead)) return Home::vgpr;
  if (op == Op::select && needs_vector_unit(sources[0])) return Home::vgpr;
  const auto in_vgpr = [&](Value source) { return values_[source].home == Home::vgpr; };
  return std::any_of(sources.begin(), sources.end(), in_vgpr) ? Home::vgpr : Home::sgpr;
}

bool Facts::is_whole(Value value) const {
  const Op op = shader_.op(value);
  if (divergent_[value] || op == Op::loop_phi) return false;
  if (is_comparison(op)) return is_scalar_comparison(value);
  if (is_in_divergent_if(value)) return true;
  const std::span<const Value> sources = shader_.sources(value);
  return std::all_of(sources.begin(), sources.end(),
                     [&](Value source) { return values_[source].whole; });
}

}  // namespace scoria::aco::isel
