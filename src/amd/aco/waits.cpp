// Inserts s_waitcnt where a register is touched that a load is still to write or an export to read,
// and turns each kBarrier into the waits, s_barrier and cache invalidations that it stands for.
//
// Needs the final order of instructions. It follows the paths of the wave and not those of a lane,
// so no lane of a register in flight is touched: on gfx11 even the inactive ones are unsafe.
#include "amd/aco/accesses.h"
#include "amd/aco/flow.h"
#include "amd/aco/late_rules.h"
#include "amd/aco/occupancy.h"
#include "amd/aco/passes.h"
#include "amd/aco/scoreboard.h"

namespace scoria::aco {
namespace {

using isa::Format;
using isa::WaitCounts;

bool uses_sampler(const Program& program) {
  const auto samples = [](const Instr* instr) {
    const isa::OpcodeInfo& opcode = info(*instr);
    return opcode.format == isa::Format::mimg && opcode.operands[isa::kSampler].used();
  };
  return std::any_of(program.blocks.begin(), program.blocks.end(), [&](const Block& block) {
    return std::any_of(block.instrs.begin(), block.instrs.end(), samples);
  });
}

bool exports_position(const Instr& exported) {
  const uint8_t target = exported.fields<isa::ExportFields>().target;
  return target >= isa::kExportPosition && target < isa::kExportPrimitive;
}

class Waits {
 public:
  Waits(Program& program, bool after_each)
      : program_(program),
        can_(program.gpu->can),
        rules_(late_rules(program)),
        after_each_(after_each),
        samples_(uses_sampler(program)),
        board_(program.arena(), isa::traits(program.gpu->generation)),
        entering_(program.arena().array(program.blocks.size(), Vec<InFlight>(program.arena()))),
        leaving_(program.arena()) {}

  void visit(const Block& block, Vec<Instr*>& output) {
    output_ = &output;
    board_.load(entering_[block.index]);
    for (Instr* instr : block.instrs) {
      if (opcode_of(*instr) == kBarrier) {
        lower_barrier(instr->fields<BarrierFields>());
        continue;
      }
      const Queue queue = queue_of(*instr);
      if (board_.has_results_in_flight()) require_results(*instr, queue);
      if (board_.is_busy(Queue::exported)) require_exports(*instr);
      if (queue == Queue::exported) require_attributes(*instr);
      if (info(*instr).format == Format::vinterp) wait_within(*instr);
      if (board_.must_wait()) emit_wait();
      if (opcode_of(*instr) == Opcode::s_endpgm) release_vgprs();
      output.push_back(instr);
      if (queue != Queue::none) issue(*instr, queue);
    }
    board_.store(leaving_);
  }

  bool flow_into(uint32_t successor) {
    Vec<InFlight>& state = entering_[successor];
    if (leaving_.empty()) return false;
    if (positions_.empty()) {
      positions_ = program_.arena().array<uint16_t>(size_t{kPlaceCount} * kQueueCount);
    }
    for (uint32_t i = 0; i < state.size(); ++i) positions_[state[i].key()] = i;
    bool changed = false;
    for (const InFlight& item : leaving_) {
      uint16_t& position = positions_[item.key()];
      if (position >= state.size() || state[position].key() != item.key()) {
        position = static_cast<uint16_t>(state.size());
        state.push_back(item);
        changed = true;
      } else if (item.age < state[position].age) {
        state[position].age = item.age;
        changed = true;
      }
    }
    return changed;
  }

 private:
  Queue queue_of(const Instr& instr) const {
    const Format format = info(instr).format;
    if (format == Format::smem) return Queue::scalar_load;
    if (format < Format::ldsdir) return Queue::none;
    if (format == Format::ldsdir) return Queue::parameter;
    if (format == Format::exp) return Queue::exported;
    if (format == Format::ds) return Queue::shared;
    if (instr.operand_count == 0) return Queue::none;  // An invalidation.
    const bool is_store = instr.definition_count == 0;
    return is_store && can_.has_store_counter ? Queue::vector_store : Queue::vector_load;
  }

  void require_results(const Instr& instr, Queue queue) {
    for_each_register(instr.operands(), [&](unsigned place) { board_.require_loads(place); });
    // Results land in order, but for scalar loads, and for sampled ones among other vector loads.
    const bool in_order = queue == Queue::shared || (queue == Queue::vector_load && !samples_);
    const Queue follows = in_order ? queue : Queue::none;
    for_each_register(instr.definitions(),
                      [&](unsigned place) { board_.require_loads(place, follows); });
  }

  // An export reads its operands, and exec, long after it is issued.
  void require_exports(const Instr& instr) {
    for_each_register(results_of(instr),
                      [&](unsigned place) { board_.require(place, Queue::exported); });
    if (writes_exec(instr)) board_.require_all(Queue::exported);
  }

  // Pixel shaders may start, and read the attribute ring, as soon as the positions are out.
  void require_attributes(const Instr& exported) {
    if (can_.has_attribute_ring && exports_position(exported)) {
      board_.require(kBufferAccesses, Queue::vector_store);
    }
  }

  // VINTERP has a field for expcnt.
  void wait_within(Instr& interpolation) {
    auto fields = interpolation.fields<isa::InterpolationFields>();
    fields.wait = take_count(Queue::parameter, Queue::exported, WaitCounts::kMaxExp);
    interpolation.set_fields(fields);
  }

  // The next wave need not wait for the last stores of this one, if it waits for registers. The
  // message frees scratch too, and needs an idle cycle before it.
  void release_vgprs() {
    if (!rules_.can_release_vgprs || !board_.is_busy(Queue::vector_store) ||
        board_.has_results_in_flight() || program_.scratch_bytes() != 0 ||
        waves_per_simd(program_, program_.usage.vgprs) == waves_per_simd(program_, 1)) {
      return;
    }
    emit(Opcode::s_nop);
    emit(Opcode::s_sendmsg).set_fields(ImmediateFields{isa::kMessageDeallocateVgprs});
  }

  void issue(const Instr& instr, Queue queue) {
    board_.draw(queue);
    const auto mark = [&](unsigned place) { board_.mark(place, queue); };
    if (queue == Queue::exported) {
      for_each_register(instr.operands(), mark);
      mark(isa::kExec);
      return;
    }
    for_each_register(instr.definitions(), mark);
    if (queue != Queue::parameter && info(instr).format != Format::scratch &&
        !instr.fields<MemoryFields>().read_only) {
      mark(queue == Queue::shared ? kSharedAccesses : kBufferAccesses);
    }
    if (after_each_) {
      board_.require_all(queue);
      emit_wait();
    }
  }

  // Of a counter that two queues share. A count of N proves that an access with N later ones in
  // its own queue is done, whatever else is counted: if it were not, neither would those N be.
  uint8_t take_count(Queue in_order, Queue other, uint8_t no_wait) {
    const uint8_t count = std::min({board_.count_for(in_order), board_.count_for(other), no_wait});
    board_.waited(in_order, count);
    board_.waited(other, count);
    return count;
  }

  uint8_t take_count(Queue queue, uint8_t no_wait) { return take_count(queue, queue, no_wait); }

  void emit_wait() {
    const WaitCounts counts = {
        .vm = take_count(Queue::vector_load, WaitCounts::kMaxVm),
        .exp = take_count(Queue::parameter, Queue::exported, WaitCounts::kMaxExp),
        .lgkm = take_count(Queue::shared, Queue::scalar_load, WaitCounts::kMaxLgkm)};
    if (counts.pack() != WaitCounts{}.pack() && !tighten_last_wait(counts)) {
      last_wait_ = &emit(Opcode::s_waitcnt);
      last_wait_->set_fields(ImmediateFields{counts.pack()});
    }
    const uint8_t stores = take_count(Queue::vector_store, WaitCounts::kMaxVs);
    if (stores != WaitCounts::kMaxVs) {
      emit(Opcode::s_waitcnt_vscnt, {Operand::special(isa::kNull)})
          .set_fields(ImmediateFields{stores});
    }
  }

  // Where a wait takes as long as a VALU instruction, it gains nothing to let just one go ahead.
  bool tighten_last_wait(WaitCounts counts) {
    const Vec<Instr*>& output = *output_;
    if (!rules_.issues_in_turns || output.size() < 2 || output[output.size() - 2] != last_wait_ ||
        !runs_on_vector_alu(*output.back())) {
      return false;
    }
    const WaitCounts last = WaitCounts::unpack(last_wait_->fields<ImmediateFields>().value);
    const WaitCounts both = {.vm = std::min(last.vm, counts.vm),
                             .exp = std::min(last.exp, counts.exp),
                             .lgkm = std::min(last.lgkm, counts.lgkm)};
    last_wait_->set_fields(ImmediateFields{both.pack()});
    return true;
  }

  // A wave sees its own accesses in order, and so do all waves of a compute unit, which share its
  // cache. A workgroup processor has two of those, and the device several caches beyond them. All
  // are written through, so a release only waits, and an acquire invalidates from the outside in.
  void lower_barrier(BarrierFields barrier) {
    const bool one_wave = program_.workgroup_invocations <= program_.wave_size;
    const Scope within_wave = one_wave ? Scope::workgroup : Scope::subgroup;
    const Scope within_cache = can_.has_workgroup_processors ? within_wave : Scope::workgroup;
    const bool orders = (barrier.acquire || barrier.release) && barrier.memory > within_wave;
    const bool orders_buffers = orders && barrier.buffers && barrier.memory > within_cache;
    if (orders_buffers) {
      board_.require_loads(kBufferAccesses);
      board_.require(kBufferAccesses, Queue::vector_store);
    }
    if (orders && barrier.shared && !one_wave) board_.require(kSharedAccesses, Queue::shared);
    emit_wait();
    if (barrier.execution > within_wave) emit(Opcode::s_barrier);
    if (!orders_buffers || !barrier.acquire) return;
    if (barrier.memory == Scope::device) emit(rules_.invalidate_outer_cache);
    if (rules_.invalidate_inner_cache != isa::kNoOpcode) emit(rules_.invalidate_inner_cache);
  }

  Instr& emit(Opcode opcode, std::initializer_list<Operand> operands = {}) {
    return *output_->push_back(program_.make(opcode, {}, operands));
  }

  Program& program_;
  const amd::Capabilities& can_;
  const LateRules& rules_;
  bool after_each_;
  bool samples_;
  Scoreboard board_;
  std::span<Vec<InFlight>> entering_;
  Vec<InFlight> leaving_;
  std::span<uint16_t> positions_;  // By key, in the state that is being merged into; or stale.
  Vec<Instr*>* output_ = nullptr;
  Instr* last_wait_ = nullptr;
};

}  // namespace

void insert_waits(Program& program, bool after_each) {
  Waits waits(program, after_each);
  rewrite_along_all_paths(program, waits);
}

}  // namespace scoria::aco
