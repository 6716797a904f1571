// Both stages are optimised on their own. Then the vertex shader's constant outputs go into the
// fragment shader, and what that still reads is numbered anew in both.
#include "compiler/link.h"

#include <algorithm>

#include "compiler/nir/rewriter.h"
#include "util/bits.h"

namespace scoria {
namespace {

using nir::IoSlot;
using nir::kNoValue;
using nir::Op;
using nir::Shader;
using nir::Value;

constexpr uint32_t kVaryingSlots = nir::io_slot(nir::kUserLocations);
constexpr uint32_t kFirstDistance = nir::io_slot(nir::kDistanceLocation);

bool is_varying_load(Op op) { return op == Op::load_varying || op == Op::load_flat; }

// For each slot that the fragment shader can read, what the vertex shader stores there.
class Sources {
 public:
  Sources(const Shader& vertex, const nir::Interface& fragment) : vertex_(vertex) {
    std::array<Value, nir::kIoSlotCount> stored = {};
    for (const Value value : values(vertex)) {
      if (vertex.op(value) == Op::store_output)
        stored[vertex[value].slot()] = vertex.source(value, 0);
    }
    std::copy_n(stored.begin(), kVaryingSlots, values_.begin());
    const nir::Interface& written = vertex.interface;
    std::copy_n(&stored[kFirstDistance], std::min(written.clip_distances, fragment.clip_distances),
                &values_[kFirstDistance]);
    std::copy_n(&stored[kFirstDistance + written.clip_distances],
                std::min(written.cull_distances, fragment.cull_distances),
                &values_[kFirstDistance + fragment.clip_distances]);
  }

  // kNoValue where nothing is written.
  Value operator[](IoSlot slot) const { return values_[slot]; }
  bool is_constant(IoSlot slot) const { return vertex_.is_constant(values_[slot]); }
  uint64_t constant(IoSlot slot) const { return values_[slot] ? vertex_[values_[slot]].bits() : 0; }

 private:
  const Shader& vertex_;
  std::array<Value, nir::kIoSlotCount> values_ = {};
};

// Calls `replace(Builder&, Value old_load, Value weights)` for each load of a varying, and copies
// those for which it gives kNoValue.
template <typename Replace>
Shader replace_varyings(const Shader& fragment, const nir::Uses& uses, nir::RewriteGate& gate,
                        const Replace& replace) {
  struct Pass final : nir::Rewriter {
    Pass(const Shader& shader, const nir::Uses& uses, nir::RewriteGate& gate,
         const Replace& function)
        : Rewriter(shader, uses, gate), replace(function) {}

    Value visit(Value value) override {
      if (!is_varying_load(old_.op(value))) return copy(value);
      const Value weights = old_.op(value) == Op::load_varying ? mapped_source(value, 0) : kNoValue;
      const Value replacement = replace(builder_, value, weights);
      return replacement ? replacement : copy(value);
    }

    const Replace& replace;
  };
  return Pass(fragment, uses, gate, replace).run();
}

// What is never written reads as 0.
void propagate_constants(const Sources& sources, LinkedStage& fragment) {
  const Shader& old = fragment.shader;
  const auto is_known = [&](Value load) {
    return !sources[old[load].slot()] || sources.is_constant(old[load].slot());
  };
  bool has_any = false;
  for (const Value value : values(old))
    has_any |= is_varying_load(old.op(value)) && is_known(value);
  if (!has_any) return;
  nir::RewriteGate& gate = fragment.context.gate;
  const Shader result =
      replace_varyings(old, analyze_uses(old), gate, [&](nir::Builder& builder, Value load, Value) {
        const IoSlot slot = old[load].slot();
        const bool replaces = is_known(load) && (!sources[slot] || gate.allow());
        return replaces ? builder.constant(nir::kWord, sources.constant(slot)) : kNoValue;
      });
  finish_pass(result, "constant_varyings", fragment.context);
  fragment.shader = optimize_neutrally(result, fragment.context);
}

// Gives each varying that is read its new slot. Two that carry one value share theirs.
class Packing {
 public:
  Packing(const Sources& sources, const Shader& fragment, const nir::Uses& uses,
          nir::RewriteGate& gate) {
    std::array<nir::IoSlots, 2> read;
    for (const Value value : values(fragment)) {
      const Op op = fragment.op(value);
      if (uses.live[value] && is_varying_load(op))
        read[op == Op::load_flat].insert(fragment[value].slot());
    }
    interpolated_locations = pack(sources, read[0], slots_[0], 0, gate);
    locations = pack(sources, read[1], slots_[1], interpolated_locations, gate);
  }

  IoSlot slot_of(const nir::Instr& load) const {
    return slots_[load.op == Op::load_flat][load.slot()];
  }

  std::array<Value, kVaryingSlots> carried = {};  // Values of the vertex shader, by new slot.
  uint32_t interpolated_locations = 0;
  uint32_t locations = 0;

 private:
  using SlotMap = std::array<IoSlot, nir::kIoSlotCount>;

  // Returns the location after the last one that it fills.
  uint32_t pack(const Sources& sources, const nir::IoSlots& read, SlotMap& slots,
                uint32_t first_location, nir::RewriteGate& gate) {
    const uint32_t first = nir::io_slot(first_location);
    uint32_t end = first;
    for (uint32_t number = 0; number < nir::kIoSlotCount; ++number) {
      const IoSlot old{number};
      if (!read.contains(old)) continue;
      uint32_t slot = first;
      while (slot < end && (carried[slot] != sources[old] || !gate.allow())) ++slot;
      if (slot == kVaryingSlots) {
        fail(ErrorKind::unsupported, "the varyings need more than {} locations",
             nir::kUserLocations);
      }
      if (slot == end) carried[end++] = sources[old];
      slots[old] = IoSlot{slot};
    }
    return div_round_up(end, nir::kLocationComponents);
  }

  std::array<SlotMap, 2> slots_ = {};  // Interpolated and flat.
};

// The stores come last, and those of built-ins, of which there always are some, after the others.
class VaryingStorer final : public nir::Rewriter {
 public:
  VaryingStorer(const Shader& vertex, const nir::Uses& uses, nir::RewriteGate& gate,
                std::span<const Value> carried)
      : Rewriter(vertex, uses, gate), carried_(carried) {}

 private:
  Value visit(Value value) override {
    if (old_.op(value) != Op::store_output) return copy(value);
    if (old_[value].slot() < kVaryingSlots) return kNoValue;
    for (uint32_t slot = 0; slot < carried_.size(); ++slot) {
      if (carried_[slot]) builder_.store_output(mapped(carried_[slot]), IoSlot{slot});
    }
    carried_ = {};
    return copy(value);
  }

  std::span<const Value> carried_;
};

void store_varyings(LinkedStage& vertex, std::span<const Value> carried) {
  const nir::Uses uses = analyze_uses(vertex.shader);
  vertex.shader = VaryingStorer(vertex.shader, uses, vertex.context.gate, carried).run();
  check_pass(vertex.shader, kLinkStep, vertex.context);
}

void link_varyings(LinkedStages& stages, LinkedStage& fragment) {
  const Sources sources(stages.vertex.shader, fragment.shader.interface);
  propagate_constants(sources, fragment);

  const Shader& old = fragment.shader;
  const nir::Uses uses = analyze_uses(old);
  const Packing packing(sources, old, uses, fragment.context.gate);
  fragment.shader = replace_varyings(
      old, uses, fragment.context.gate, [&](nir::Builder& builder, Value load, Value weights) {
        const IoSlot slot = packing.slot_of(old[load]);
        return weights ? builder.load_varying(weights, slot) : builder.load_flat(slot);
      });
  fragment.shader.interface.clip_distances = fragment.shader.interface.cull_distances = 0;
  check_pass(fragment.shader, kLinkStep, fragment.context);

  store_varyings(stages.vertex, packing.carried);
  stages.interpolated_locations = packing.interpolated_locations;
  stages.varying_locations = packing.locations;
}

}  // namespace

StageSummary summarize(const Shader& shader) {
  const nir::Uses uses = analyze_uses(shader);
  StageSummary summary;
  for (const Value value : values(shader)) {
    if (!uses.live[value]) continue;
    const nir::Instr& instr = shader[value];
    const nir::OpInfo& op_info = info(instr.op);
    summary.ops.insert(instr.op);
    if (op_info.immediate == nir::Immediate::slot) {
      (instr.op == Op::store_output ? summary.outputs : summary.inputs).insert(instr.slot());
    }
    if (instr.op == Op::frag_coord) summary.frag_coord |= 1U << instr.immediate();
    if (instr.op == Op::barycentrics)
      summary.barycentrics |= StageSummary::weights_bit(instr.weights());
    const bool only_orders = op_info.is(nir::kTraitDiscard) || instr.op == Op::barrier;
    summary.writes_memory |= (op_info.writes & nir::kStateBuffer) && !only_orders;
    summary.discards |= op_info.is(nir::kTraitDiscard);
    summary.needs_quads |=
        op_info.is(nir::kTraitQuads) && shader.interface.stage == Stage::fragment;
  }
  return summary;
}

LinkedStages link_stages(const CompileRequest& request, vtn::Options options,
                         nir::RewriteGate& gate, Arena& arena) {
  options.graphics = &request.key.graphics;
  const auto prepare = [&](Stage stage) -> std::optional<LinkedStage> {
    for (const StageSource& source : request.stages) {
      if (source.stage != stage) continue;
      const nir::PassContext context = {gate, request.debug,
                                        source.dumps ? source.dumps : request.dumps};
      return LinkedStage{read_stage(source, options, context, arena), context};
    }
    return std::nullopt;
  };
  const std::optional<LinkedStage> vertex = prepare(Stage::vertex);
  if (!vertex) fail(ErrorKind::invalid_input, "the pipeline has no vertex shader");
  LinkedStages stages = {*vertex, prepare(Stage::fragment)};
  if (stages.fragment) {
    link_varyings(stages, *stages.fragment);
    stages.fragment->summary = summarize(stages.fragment->shader);
  } else {
    store_varyings(stages.vertex, {});
  }
  stages.vertex.summary = summarize(stages.vertex.shader);
  return stages;
}

}  // namespace scoria
