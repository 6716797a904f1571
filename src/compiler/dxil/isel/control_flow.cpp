// An if becomes a diamond. A loop has one back edge, and one block after it where all its breaks
// meet. No block lies on the way out, so a wave op has the lanes that nir gives it.
#include "compiler/dxil/isel/selector.h"

#include "util/bits.h"

namespace scoria::dxil {

using nir::Op;

void Selector::select_marker(nir::Value marker) {
  const nir::Construct& construct = shader_.construct_of(marker);
  switch (shader_.op(marker)) {
    case Op::begin_if:
      return begin_if(marker);
    case Op::begin_else:
      note_exit(construct);
      jump(frames_.back().end);
      open_regions_[region_] = false;
      open_region();
      return module_.begin_block(frames_.back().next);
    case Op::end_if:
      note_exit(construct);
      jump(frames_.back().end);
      return end_construct(construct);
    case Op::begin_loop:
      return begin_loop(construct);
    case Op::break_if:
      return break_if(marker);
    default:
      return end_loop(construct);
  }
}

void Selector::begin_if(nir::Value marker) {
  const Block then = module_.new_block();
  frames_.push_back({module_.new_block(), module_.new_block(), region_});
  branch(integer(shader_.source(marker, 0)), then, frames_.back().next);
  open_region();
  module_.begin_block(then);
}

void Selector::begin_loop(const nir::Construct& loop) {
  std::vector<Value> firsts;
  for (const nir::Value phi : loop.loop_phis) {
    firsts.push_back(as(shader_.source(phi, 0), selected_[phi].is_real));
  }
  const Block before = module_.current_block();
  frames_.push_back({module_.new_block(), module_.new_block(), region_});
  jump(frames_.back().next);
  open_region();
  module_.begin_block(frames_.back().next);
  frames_.back().first_phi = module_.instructions.size();
  for (size_t i = 0; i < firsts.size(); ++i) {
    // end_loop() fills in the back edge.
    const Instruction& phi = module_.append(
        ll::kPhi, type_of(firsts[i]), std::array{firsts[i], kNoValue}, std::array{before, before});
    define(loop.loop_phis[i], phi.result);
  }
}

void Selector::break_if(nir::Value marker) {
  const Value condition = integer(shader_.source(marker, 0));
  note_exit(shader_.construct_of(marker));
  const Block rest = module_.new_block();
  branch(condition, frames_.back().end, rest);
  module_.begin_block(rest);
}

void Selector::end_loop(const nir::Construct& loop) {
  const Frame& frame = frames_.back();
  for (uint32_t i = 0; i < loop.loop_phis.size(); ++i) {
    const nir::Value source = loop.loop_phis[i];
    const Value next = as(shader_.source(source, 1), selected_[source].is_real);
    const Instruction& phi = module_.instructions[frame.first_phi + i];
    phi.operands[1] = next;
    phi.blocks[1] = module_.current_block();
  }
  if (frame.exits.empty()) {
    // The validator wants a way out of every loop.
    branch(module_.constant(kI1, false), frame.end, frame.next);
  } else {
    jump(frame.next);
  }
  end_construct(loop);
}

// The current block is about to branch to the end of the construct.
void Selector::note_exit(const nir::Construct& construct) {
  Frame& frame = frames_.back();
  for (const nir::Value phi : construct.end_phis) {
    const nir::Value source = shader_.source(phi, low_word(frame.exits.size()));
    frame.incoming.push_back(as(source, selected_[phi].is_real));
  }
  frame.exits.push_back(module_.current_block());
}

void Selector::end_construct(const nir::Construct& construct) {
  const Frame& frame = frames_.back();
  open_regions_[std::exchange(region_, frame.outer_region)] = false;
  module_.begin_block(frame.end);
  const uint32_t count = construct.end_phis.size();
  std::vector<Value> sources(frame.exits.size());
  for (uint32_t i = 0; i < count; ++i) {
    const nir::Value phi = construct.end_phis[i];
    for (size_t exit = 0; exit < sources.size(); ++exit) {
      sources[exit] = frame.incoming[exit * count + i];
    }
    define(phi, sources.empty()
                    ? module_.constant(own_type(phi), 0)
                    : module_.append(ll::kPhi, own_type(phi), sources, frame.exits).result);
  }
  frames_.pop_back();
}

void Selector::open_region() {
  region_ = low_word(open_regions_.size());
  open_regions_.push_back(true);
}

void Selector::jump(Block target) { module_.append(ll::kBranch, kVoid, {}, {&target, 1}); }

void Selector::branch(Value condition, Block if_true, Block if_false) {
  module_.append(ll::kBranch, kVoid, {&condition, 1}, std::array{if_true, if_false});
}

}  // namespace scoria::dxil
