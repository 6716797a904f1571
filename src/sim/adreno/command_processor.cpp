// Fetches packets, checks their form, follows those that steer the stream and hands on the rest.
#include "sim/adreno/command_processor.h"

#include <cstdio>

#include "sim/adreno/graphics/unit.h"
#include "sim/adreno/packets.h"
#include "sim/core/record.h"

namespace scoria::sim::adreno {
namespace {

using pm4::Opcode;

enum class Origin : uint8_t { submitted, called, draw_state };

// Reads one IB.
class Stream final : public Place {
 public:
  Stream(RingState& state, const CommandBuffer& buffer, Origin origin)
      : Place(state.job), state_(state), job_(state.job), buffer_(buffer), origin_(origin) {}

  void run() {
    state_.check_alignment(buffer_.address, 4);
    while (next_ < buffer_.dwords) {
      job_.spend(1);
      fetch();
      if (job_.options().trace) {
        std::fprintf(stderr, "scoria-sim: %s: %s\n", job_.name().c_str(), describe().c_str());
      }
      if (!check_form()) continue;
      if (sets_registers()) {
        set_registers(state_, pm4::Type4Header::from_word(packet_[0]).address, body());
      } else {
        state_.caches.before(opcode(), body());
        execute_command();
        state_.caches.after();
      }
    }
  }

  std::string describe() const override {
    std::string where = fmt::format("the IB at {:#x}", buffer_.address);
    if (packet_.empty()) return where;
    return fmt::format("dword {} of {}: {}", position_, where,
                       pm4::describe_packet(state_.hardware.gpu.generation, packet_));
  }

 private:
  bool sets_registers() const { return pm4::packet_type(packet_[0]) == pm4::kRegisterPacket; }
  uint32_t opcode() const { return pm4::Type7Header::from_word(packet_[0]).opcode; }
  std::span<const uint32_t> body() const { return std::span(packet_).subspan(1); }

  template <typename Packet>
  Packet as() const {
    return Packet::unpack(body().data());
  }

  template <typename Packet>
  void execute_with_tail() {
    execute(state_, as<Packet>(), body().subspan(Packet::kDwords));
  }

  void fetch() {
    position_ = next_;
    packet_.clear();
    const uint64_t address = buffer_.address + position_ * 4;
    packet_.push_back(job_.load<uint32_t>(Cache::none, address));
    const uint32_t length = pm4::body_dwords(packet_[0]);
    if (length >= buffer_.dwords - position_) {
      job_.report(Check::packet, "it runs past the end of the IB's {} dwords", buffer_.dwords);
    }
    packet_.resize(1 + length);
    job_.read(Cache::none, address + 4, packet_.data() + 1, body().size_bytes());
    next_ += 1 + length;
  }

  // Returns whether the packet can be executed.
  bool check_form() const {
    if (!sets_registers() && pm4::packet_type(packet_[0]) != pm4::kCommandPacket) {
      return reject("not a type 4 or type 7 packet");
    }
    if (!pm4::is_header(packet_[0])) return reject("its header has a wrong parity or reserved bit");
    if (sets_registers()) return true;  // Turnip also sends packets that set none.
    const hw::PacketTable table = pm4::packet_table(state_.hardware.gpu.generation);
    if (table.name(opcode()).empty()) return reject("unknown packet");
    const hw::Layout* layout = table.find(opcode(), body().size());
    if (!layout) return reject(fmt::format("its body cannot be {} dwords long", body().size()));
    if (is_recording()) record_fields("packet", *layout, body().data());
    const std::string flaw = hw::find_undeclared(*layout, body().data());
    return flaw.empty() || reject(flaw);
  }

  bool reject(std::string_view cause) const {
    job_.report(Check::packet, "{}", cause);
    return false;
  }

  void execute_command();
  void call(const pm4::CpIndirectBuffer& packet);
  void skip_unless(const pm4::CpCondExec& packet);
  void skip_unless(const pm4::CpCondRegExec& packet);
  void set_marker(const pm4::CpSetMarker& packet);
  void set_register_pairs();
  void set_draw_states();
  void run_group(DrawStateGroup& group);
  bool prepare_draw();

  RingState& state_;
  Job& job_;
  const CommandBuffer buffer_;
  const Origin origin_;
  uint64_t position_ = 0;
  uint64_t next_ = 0;
  std::vector<uint32_t> packet_;
};

void Stream::execute_command() {
  if (state_.variant.execute(state_, opcode(), body())) return;
  switch (static_cast<Opcode>(opcode())) {
    // Waits matter to Caches alone, and nothing is preempted.
    case Opcode::cp_nop:
    case Opcode::cp_wait_mem_writes:
    case Opcode::cp_wait_for_me:
    case Opcode::cp_set_amble:
    // These steer binning, and the marker that starts it is refused.
    case Opcode::cp_skip_ib2_enable_global:
    case Opcode::cp_set_visibility_override:
    case Opcode::cp_set_mode:
    case Opcode::cp_reg_write:  // The variant has run it.
      return;
    case Opcode::cp_wait_for_idle:
      state_.is_busy = false;
      return;
    case Opcode::cp_set_marker:
      return set_marker(as<pm4::CpSetMarker>());
    case Opcode::cp_draw_pred_enable_local:
      state_.predication_suspended = !as<pm4::CpDrawPredEnableLocal>().enable;
      return;
    case Opcode::cp_draw_pred_enable_global:
      state_.predication_enabled = as<pm4::CpDrawPredEnableGlobal>().enable;
      return;
    case Opcode::cp_draw_pred_set:
      return execute(state_, as<pm4::CpDrawPredSet>());
    case Opcode::cp_indirect_buffer:
      return call(as<pm4::CpIndirectBuffer>());
    case Opcode::cp_cond_exec:
      return skip_unless(as<pm4::CpCondExec>());
    case Opcode::cp_cond_reg_exec:
      return skip_unless(as<pm4::CpCondRegExec>());
    case Opcode::cp_context_reg_bunch:
      return set_register_pairs();
    case Opcode::cp_set_draw_state:
      return set_draw_states();
    case Opcode::cp_event_write:
      if (body().size() == 1) return execute(state_, as<pm4::CpEventWrite>());
      return execute(state_, as<pm4::CpEventWriteWord>());
    case Opcode::cp_wait_reg_mem:
      return execute(state_, as<pm4::CpWaitRegMem>());
    case Opcode::cp_mem_write:
      return execute_with_tail<pm4::CpMemWrite>();
    case Opcode::cp_mem_to_mem:
      return execute_with_tail<pm4::CpMemToMem>();
    case Opcode::cp_reg_to_mem:
      return execute(state_, as<pm4::CpRegToMem>());
    case Opcode::cp_memcpy:
      return execute(state_, as<pm4::CpMemcpy>());
    case Opcode::cp_load_state6:
    case Opcode::cp_load_state6_geom:
    case Opcode::cp_load_state6_frag:
      return execute_with_tail<pm4::CpLoadState6Frag>();
    case Opcode::cp_exec_cs:
      return execute(state_, as<pm4::CpExecCs>());
    case Opcode::cp_exec_cs_indirect:
      return execute(state_, as<pm4::CpExecCsIndirect>());
    case Opcode::cp_blit:
      return blit(state_);
    case Opcode::cp_draw_indx_offset:
      if (prepare_draw()) execute_draw(state_, body());
      return;
    case Opcode::cp_draw_indirect_multi:
      if (prepare_draw()) execute_indirect_draw(state_, body());
      return;
  }
}

void Stream::call(const pm4::CpIndirectBuffer& packet) {
  if (origin_ != Origin::submitted) {
    reject("an IB that was called cannot call another");
  } else {
    Stream(state_, {packet.address, packet.dwords}, Origin::called).run();
  }
}

void Stream::skip_unless(const pm4::CpCondExec& packet) {
  if (next_ + packet.dwords > buffer_.dwords) reject("it skips past the end of the IB");
  const uint32_t first = job_.atomic<uint32_t>(Cache::none, packet.first_address, Access::read);
  const uint32_t second = job_.atomic<uint32_t>(Cache::none, packet.second_address, Access::read);
  if (first == 0 || second >= packet.limit) next_ += packet.dwords;
}

void Stream::skip_unless(const pm4::CpCondRegExec& packet) {
  if (next_ + packet.dwords > buffer_.dwords) reject("it skips past the end of the IB");
  if (!packet.sysmem || state_.mode != pm4::Marker::direct_render) next_ += packet.dwords;
}

void Stream::set_marker(const pm4::CpSetMarker& packet) {
  if (packet.uses_gmem || packet.mode == pm4::Marker::bin_visibility ||
      packet.mode == pm4::Marker::bin_render_start) {
    job_.stop("packet check: binning and rendering to GMEM are not simulated");
  }
  state_.mode = packet.mode;
}

void Stream::set_register_pairs() {
  if (body().size() % 2 != 0) reject("its last register has no value");
  for (size_t at = 0; at + 1 < body().size(); at += 2)
    set_registers(state_, body()[at], body().subspan(at + 1, 1));
}

void Stream::set_draw_states() {
  constexpr size_t kDwords = pm4::CpSetDrawState::kDwords;
  if (body().size() % kDwords != 0) reject("its last group is cut short");
  for (size_t at = 0; at + kDwords <= body().size(); at += kDwords) {
    const auto packet = pm4::CpSetDrawState::unpack(&body()[at]);
    DrawStateGroup& group = state_.groups[packet.group];
    if (packet.disable_all_groups) {
      state_.groups = {};
    } else if (packet.disable) {
      group = {};
    } else {
      group = {packet, group.is_due || packet.dirty || packet.pack() != group.packet.pack()};
      if (packet.load_immediately) run_group(group);
    }
  }
}

void Stream::run_group(DrawStateGroup& group) {
  group.is_due = false;
  if (origin_ == Origin::draw_state) {
    reject("a draw state cannot run another");
  } else if (group.packet.sysmem || group.packet.load_immediately) {
    Stream(state_, {group.packet.address, group.packet.dwords}, Origin::draw_state).run();
  }
}

bool Stream::prepare_draw() {
  if (origin_ == Origin::draw_state) return reject("a draw state cannot draw");
  const auto initiator = pm4::DrawInitiator::from_word(body()[0]);
  if (initiator.geometry || initiator.tessellation)
    return reject("geometry and tessellation shaders are not simulated");
  for (DrawStateGroup& group : state_.groups) {
    if (group.is_due) run_group(group);
  }
  state_.caches.before(opcode(), body());  // Again, as other packets have run since.
  return true;
}

}  // namespace

CommandProcessor::CommandProcessor(const scoria::adreno::Gpu& gpu, Statistics& statistics)
    : hardware_{gpu, statistics, ComputeUnit(gpu)} {}

CommandProcessor::~CommandProcessor() = default;

void CommandProcessor::run(std::span<const CommandBuffer> buffers, Job& job) {
  const scoria::adreno::Gpu& gpu = hardware_.gpu;
  RingState state = {hardware_, job, variant_of(gpu), RegisterFile(job, gpu.generation)};
  for (const CommandBuffer& buffer : buffers) Stream(state, buffer, Origin::submitted).run();
  state.caches.end_submission();
}

}  // namespace scoria::sim::adreno
