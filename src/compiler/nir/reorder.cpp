#include "compiler/nir/reorder.h"

namespace scoria::nir {
namespace {

class Copier {
 public:
  Copier(const Shader& old, const Uses& uses)
      : old_(old),
        uses_(uses),
        new_(old.arena(), old.interface, uses.live_count + 1),
        map_(old.arena().array<Value>(old.size())),
        sources_(old.arena()) {}

  Shader run(const Moves& moves) {
    for (const Value value : values(old_)) {
      const OpInfo& op_info = info(old_.op(value));
      if (!uses_.live[value] || op_info.is(kTraitPlaceless) || moves.is_moved(value)) continue;
      for (Value moved = moves.next(value); moved; moved = moves.next(moved)) copy(moved);
      if (op_info.is(kTraitMarker)) {
        copy_marker(value);
      } else {
        copy(value);
      }
    }
    return new_;
  }

 private:
  Value mapped(Value value) { return map_[value] ? map_[value] : copy_leaf(value); }

  Value copy_leaf(Value value) {
    const Instr& instr = old_[value];
    return map_[value] = instr.op == Op::constant ? new_.append_constant(instr.type, instr.bits())
                                                  : new_.append({instr.op, instr.type}, false, 0);
  }

  void copy(Value value) {
    const Instr& instr = old_[value];
    copy(value, old_.sources(value),
         info(instr.op).immediate == Immediate::none ? 0 : instr.immediate());
  }

  void copy(Value value, std::span<const Value> sources, uint32_t immediate) {
    const Instr& instr = old_[value];
    sources_.clear();
    for (const Value source : sources) sources_.push_back(mapped(source));
    map_[value] =
        new_.append({instr.op, instr.type, sources_, immediate}, instr.exact, old_.location(value));
  }

  void copy_marker(Value marker) {
    const Construct& construct = old_.construct_of(marker);
    const ConstructId id = marker == construct.begin ? new_.add_construct(construct.control)
                                                     : new_.construct_id(map_[construct.begin]);
    copy(marker, old_.sources(marker), id);
    if (marker == construct.begin) {
      uses_.for_each_live(construct.loop_phis, [&](Value phi) {
        copy(phi, std::array{old_.source(phi, 0), old_.source(phi, 0)}, id);
      });
    } else if (marker == construct.end) {
      uses_.for_each_live(construct.loop_phis, [&](Value phi) {
        new_.set_next(map_[phi], mapped(old_.source(phi, 1)));
      });
      uses_.for_each_live(construct.end_phis, [&](Value phi) { copy(phi, old_.sources(phi), id); });
    }
  }

  const Shader& old_;
  const Uses& uses_;
  Shader new_;
  std::span<Value> map_;
  Vec<Value> sources_;
};

}  // namespace

Shader reorder(const Shader& shader, const Uses& uses, const Moves& moves) {
  return Copier(shader, uses).run(moves);
}

}  // namespace scoria::nir
