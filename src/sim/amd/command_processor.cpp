// Fetches packets, checks their form, follows those that steer the stream and hands on the rest.
#include "sim/amd/command_processor.h"

#include <cstdio>

#include "amd/hw/pm4/decode.h"
#include "sim/amd/rules.h"
#include "sim/core/record.h"

namespace scoria::sim::amd {
namespace {

using pm4::Opcode;

bool needs_graphics_ring(Opcode opcode) {
  switch (opcode) {
    case Opcode::clear_state:
    case Opcode::context_control:
    case Opcode::draw_index_2:
    case Opcode::draw_index_auto:
    case Opcode::draw_index_indirect:
    case Opcode::draw_index_indirect_multi:
    case Opcode::draw_indirect:
    case Opcode::draw_indirect_multi:
    case Opcode::index_base:
    case Opcode::index_buffer_size:
    case Opcode::load_context_reg_index:
    case Opcode::num_instances:
    case Opcode::pfp_sync_me:
    case Opcode::set_base:
    case Opcode::set_context_reg:
    case Opcode::set_predication:
      return true;
    default:
      return false;
  }
}

bool needs_compute_bit(Opcode opcode) {
  return opcode == Opcode::dispatch_direct || opcode == Opcode::dispatch_indirect;
}

// Reads one IB, and those that it chains to.
class Stream final : public Place {
 public:
  // `skips_predicated` is shared with the IB that calls this one, if any.
  Stream(RingState& state, bool& skips_predicated, bool is_called)
      : Place(state.job),
        state_(state),
        job_(state.job),
        skips_predicated_(skips_predicated),
        is_called_(is_called) {}

  void run(const CommandBuffer& buffer) {
    enter(buffer);
    while (next_ < buffer_.dwords) {
      job_.spend(1);
      fetch();
      if (job_.options().trace) trace();
      if (!check_form() || (header().predicate && skips_predicated_)) continue;
      state_.caches.before(opcode(), body());
      execute_packet();
      state_.caches.after(opcode(), body());
    }
  }

  std::string describe() const override {
    std::string where = fmt::format("the IB at {:#x}", buffer_.address);
    if (packet_.empty()) return where;
    return fmt::format("dword {} of {}: {}", position_, where,
                       pm4::describe_packet(state_.generation(), packet_));
  }

 private:
  pm4::Header header() const { return pm4::Header::from_word(packet_[0]); }
  Opcode opcode() const { return static_cast<Opcode>(header().opcode); }
  std::span<const uint32_t> body() const { return std::span(packet_).subspan(1); }

  template <typename Packet>
  Packet as() const {
    return Packet::unpack(body().data());
  }

  template <typename Packet>
  bool has_form() const {
    return body().size() == Packet::kDwords;
  }

  void enter(const CommandBuffer& buffer) {
    state_.check_alignment(buffer.address, kCommandAlignment);
    if (buffer.dwords == 0 || buffer.dwords * 4 % kCommandAlignment != 0) {
      job_.report(Check::packet, "the IB at {:#x} has {} dwords, not a positive multiple of {}",
                  buffer.address, buffer.dwords, kCommandAlignment / 4);
    }
    buffer_ = buffer;
    next_ = 0;
  }

  void fetch() {
    position_ = next_;
    packet_.clear();
    const uint64_t address = buffer_.address + uint64_t{position_} * 4;
    packet_.push_back(job_.load<uint32_t>(Cache::l2, address));
    const uint32_t length = header().type == pm4::kPacketType ? pm4::body_dwords(packet_[0]) : 0;
    if (length >= buffer_.dwords - position_) {
      job_.report(Check::packet, "it runs past the end of the IB's {} dwords", buffer_.dwords);
    }
    packet_.resize(1 + length);
    job_.read(Cache::l2, address + 4, packet_.data() + 1, body().size_bytes());
    next_ += 1 + length;
  }

  void trace() const {
    if (packet_[0] == pm4::kPadding) return;
    std::fprintf(stderr, "scoria-sim: %s: %s\n", job_.name().c_str(), describe().c_str());
  }

  // Returns whether the packet can be executed.
  bool check_form() const {
    if (header().type != pm4::kPacketType) return reject("not a type 3 packet");
    if (pm4::packet_table(state_.generation()).name(header().opcode).empty())
      return reject("unknown packet");
    const hw::Layout* layout =
        pm4::packet_table(state_.generation()).find(header().opcode, body().size());
    if (!layout) return reject(fmt::format("its body cannot be {} dwords long", body().size()));
    if (!state_.is_graphics() && needs_graphics_ring(opcode())) {
      return reject("a compute ring does not have this packet");
    }
    if (!state_.is_graphics() && header().predicate) {
      return reject("a compute ring has no predication");
    }
    if (needs_compute_bit(opcode()) && !header().compute) {
      return reject("its header lacks the compute bit");
    }
    if (is_recording()) record_fields("packet", *layout, body().data());
    const std::string flaw = hw::find_undeclared(*layout, body().data());
    return flaw.empty() || reject(flaw);
  }

  bool reject(std::string_view cause) const {
    job_.report(Check::packet, "{}", cause);
    return false;
  }

  void execute_packet();
  void execute_graphics_packet();
  void follow(const pm4::IndirectBuffer& packet);
  void skip_if_zero(const pm4::CondExec& packet);
  void set_predicate(const pm4::SetPredication& packet);

  RingState& state_;
  Job& job_;
  bool& skips_predicated_;
  const bool is_called_;
  CommandBuffer buffer_ = {};
  uint32_t position_ = 0;
  uint32_t next_ = 0;
  std::vector<uint32_t> packet_;
};

void Stream::execute_packet() {
  const auto take_packet = rules_of(state_).take_packet;
  if (take_packet != nullptr && take_packet(state_, header(), body())) return;
  if (const pm4::RegisterSpace* space = pm4::space_set_by(opcode())) {
    return set_registers(state_, *space, as<pm4::SetShReg>().offset, body().subspan(1));
  }
  switch (opcode()) {
    // These matter to Caches alone, if at all.
    case Opcode::nop:
    case Opcode::acquire_mem:
    case Opcode::pfp_sync_me:
    case Opcode::context_control:
      return;
    case Opcode::indirect_buffer:
      return follow(as<pm4::IndirectBuffer>());
    case Opcode::cond_exec:
      return skip_if_zero(as<pm4::CondExec>());
    case Opcode::set_predication:
      return set_predicate(as<pm4::SetPredication>());
    case Opcode::load_sh_reg_index:
      return load_registers(state_, pm4::kShSpace, as<pm4::LoadShRegIndex>());
    case Opcode::write_data:
      return execute(state_, as<pm4::WriteData>(), body().subspan(pm4::WriteData::kDwords));
    case Opcode::copy_data:
      return execute(state_, as<pm4::CopyData>());
    case Opcode::dma_data:
      return execute(state_, as<pm4::DmaData>());
    case Opcode::event_write:
      if (has_form<pm4::EventWrite>()) return execute(state_, as<pm4::EventWrite>());
      return execute(state_, as<pm4::EventWriteSample>());
    case Opcode::release_mem:
      return execute(state_, as<pm4::ReleaseMem>());
    case Opcode::wait_reg_mem:
      return execute(state_, as<pm4::WaitRegMem>());
    case Opcode::set_base:
      (header().compute ? state_.indirect_base : state_.draw_base) = as<pm4::SetBase>().address;
      return;
    case Opcode::dispatch_direct:
      return execute(state_, as<pm4::DispatchDirect>());
    case Opcode::dispatch_indirect:
      if (has_form<pm4::DispatchIndirect>()) return execute(state_, as<pm4::DispatchIndirect>());
      return execute(state_, as<pm4::DispatchIndirectMec>());
    default:
      return execute_graphics_packet();
  }
}

void Stream::execute_graphics_packet() {
  switch (opcode()) {
    case Opcode::clear_state:
      return execute(state_, as<pm4::ClearState>());
    case Opcode::load_context_reg_index:
      return load_registers(state_, pm4::kContextSpace, as<pm4::LoadShRegIndex>());
    case Opcode::num_instances:
      state_.instances = as<pm4::NumInstances>().count;
      return;
    case Opcode::index_base:
      state_.index_base = as<pm4::IndexBase>().address;
      return;
    case Opcode::index_buffer_size:
      state_.index_limit = as<pm4::IndexBufferSize>().max_indices;
      return;
    case Opcode::draw_index_auto:
      return execute(state_, as<pm4::DrawIndexAuto>());
    case Opcode::draw_index_2:
      return execute(state_, as<pm4::DrawIndex2>());
    case Opcode::draw_indirect:
    case Opcode::draw_index_indirect:
      return execute(state_, as<pm4::DrawIndirect>(), opcode() == Opcode::draw_index_indirect);
    case Opcode::draw_indirect_multi:
    case Opcode::draw_index_indirect_multi:
      return execute(state_, as<pm4::DrawIndirectMulti>(),
                     opcode() == Opcode::draw_index_indirect_multi);
    default:
      reject("this packet is not simulated");
  }
}

void Stream::follow(const pm4::IndirectBuffer& packet) {
  if (!state_.is_graphics() && !packet.valid) reject("a compute ring needs its valid bit");
  if (packet.chain) {
    if (next_ != buffer_.dwords) reject("a chain must be the last packet of its IB");
    enter({packet.address, packet.dwords});
  } else if (is_called_) {
    reject("an IB that was called cannot call another");
  } else {
    if (!state_.is_graphics()) reject("a compute ring can chain to an IB, but not call one");
    Stream(state_, skips_predicated_, true).run({packet.address, packet.dwords});
  }
}

void Stream::skip_if_zero(const pm4::CondExec& packet) {
  state_.check_alignment(packet.address, 4);
  if (next_ + packet.dwords > buffer_.dwords) reject("it skips past the end of the IB");
  if (job_.load<uint32_t>(Cache::l2, packet.address) == 0) next_ += packet.dwords;
}

void Stream::set_predicate(const pm4::SetPredication& packet) {
  if (packet.operation == pm4::Predicate::clear) {
    skips_predicated_ = false;
    return;
  }
  const uint32_t size = packet.operation == pm4::Predicate::bool64 ? 8 : 4;
  state_.check_alignment(packet.address, size);
  uint64_t value = 0;
  job_.read(Cache::l2, packet.address, &value, size);
  skips_predicated_ = (value != 0) != packet.draw_visible;
}

}  // namespace

void CommandProcessor::run(std::span<const CommandBuffer> buffers, Job& job) {
  RingState state = {hardware_, job, Registers(job, pm4::register_table(hardware_.gpu.generation))};
  bool skips_predicated = false;
  for (const CommandBuffer& buffer : buffers) Stream(state, skips_predicated, false).run(buffer);
  state.caches.end_submission();
}

}  // namespace scoria::sim::amd
