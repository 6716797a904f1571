#include "compiler/nir/interpreter.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/surroundings.h"
#include "util/bits.h"
#include "util/error.h"

namespace scoria::nir {
namespace {

// What undef, and memory that nobody has written, hold.
constexpr uint8_t kJunkByte = 0xa5;
constexpr uint64_t kJunk = 0xa5a5a5a5a5a5a5a5;

using Lanes = std::vector<uint32_t>;  // Local invocation indices, ascending.

uint64_t read_scalar(std::span<const std::byte> memory, uint64_t offset, unsigned bytes) {
  uint64_t value = 0;
  if (offset + bytes <= memory.size()) std::memcpy(&value, memory.data() + offset, bytes);
  return value;
}

void write_scalar(std::span<std::byte> memory, uint64_t offset, unsigned bytes, uint64_t value) {
  if (offset + bytes <= memory.size()) std::memcpy(memory.data() + offset, &value, bytes);
}

uint64_t apply_atomic(Atomic atomic, unsigned bits, uint64_t old, uint64_t data) {
  constexpr Op kOps[] = {Op::nop,  Op::iadd, Op::imin, Op::imax, Op::umin,
                         Op::umax, Op::iand, Op::ior,  Op::ixor};
  if (atomic == Atomic::exchange) return data;
  const uint64_t sources[] = {old, data};
  return evaluate(kOps[static_cast<size_t>(atomic)], bits, bits, sources);
}

uint64_t difference(uint64_t a, uint64_t b) {
  return from_float(to_float(a, 32) - to_float(b, 32), 32);
}

[[noreturn]] void refuse(Op op) {
  fail(ErrorKind::unsupported, "{} cannot be interpreted", info(op).name);
}

class NoSurroundings final : public Surroundings {
  void run(const Shader& shader, Value value, const LaneValues&) override {
    if (shader.op(value) != Op::descriptor) refuse(shader.op(value));
  }
};

bool is_external(const Shader& shader, Value value) {
  const Op op = shader.op(value);
  if (op == Op::descriptor) {
    const Resource::Kind kind = shader.interface.resources[shader[value].immediate()].kind;
    return kind != Resource::Kind::uniform_buffer && kind != Resource::Kind::storage_buffer;
  }
  return info(op).is(kTraitImage) || (op >= Op::store_output && op <= Op::load_flat);
}

class Interpreter {
 public:
  Interpreter(const Shader& shader, const InterpreterJob& job, Surroundings& surroundings)
      : shader_(shader),
        job_(job),
        surroundings_(surroundings),
        size_(shader.interface.workgroup_size),
        lane_count_(shader.interface.stage == Stage::compute ? size_[0] * size_[1] * size_[2]
                    : surroundings.helpers.empty()
                        ? job.subgroup_size
                        : static_cast<uint32_t>(surroundings.helpers.size())),
        registers_(shader.size()) {
    for (const Value value : values(shader)) {
      const Instr& instr = shader[value];
      registers_[value].assign(
          size_t{lane_count_} * instr.type.components(),
          instr.op == Op::constant ? instr.bits() : kJunk & low_mask(instr.type.bits()));
    }
  }

  void run_workgroup(const std::array<uint32_t, 3>& id) {
    workgroup_ = id;
    shared_.assign(shader_.interface.shared_bytes, std::byte{kJunkByte});
    private_.clear();
    for (const PrivateArray& array : shader_.interface.private_arrays) {
      private_.emplace_back(size_t{array.bytes} * lane_count_, std::byte{kJunkByte});
    }
    helpers_ = surroundings_.helpers;
    helpers_.resize(lane_count_);
    active_.clear();
    for (uint32_t lane = 0; lane < lane_count_; ++lane) active_.push_back(lane);

    for (uint32_t at = 1; at < shader_.size(); ++at) {
      if (++steps_ > job_.step_limit) fail(ErrorKind::unsupported, "the shader runs too long");
      const Value value{at};
      const OpInfo& op_info = info(shader_.op(value));
      if (op_info.is(kTraitMarker)) {
        at = run_marker(value, shader_.construct_of(value));
      } else if (op_info.is(kTraitDiscard)) {
        discard(value);
      } else if (op_info.is(kTraitAlu)) {
        alu(value);
      } else if (!op_info.is(kTraitPlaceless)) {
        for (const uint32_t lane : active_) execute(value, lane);
      }
    }
  }

 private:
  struct Frame {
    Lanes entered;
    unsigned breaks = 0;
  };

  uint64_t& cell(Value value, uint32_t lane, unsigned component = 0) {
    return registers_[value][size_t{component} * lane_count_ + lane];
  }
  uint64_t source(Value user, unsigned index, uint32_t lane, unsigned component = 0) {
    return cell(shader_.source(user, index), lane, component);
  }

  Lanes lanes_where(const Lanes& lanes, Value marker, bool condition) {
    Lanes result;
    for (const uint32_t lane : lanes) {
      if ((source(marker, 0, lane) != 0) == condition) result.push_back(lane);
    }
    return result;
  }

  void copy_phis(std::span<const Value> phis, unsigned index, const Lanes& lanes) {
    std::vector<uint64_t> incoming(phis.size());
    for (const uint32_t lane : lanes) {
      for (size_t i = 0; i < phis.size(); ++i) incoming[i] = source(phis[i], index, lane);
      for (size_t i = 0; i < phis.size(); ++i) cell(phis[i], lane) = incoming[i];
    }
  }

  // Returns the marker after which to go on.
  Value run_marker(Value marker, const Construct& construct) {
    switch (shader_.op(marker)) {
      case Op::begin_if:
        frames_.push_back({active_});
        active_ = lanes_where(active_, marker, true);
        return marker;
      case Op::begin_else:
        copy_phis(construct.end_phis, 0, active_);
        active_ = lanes_where(frames_.back().entered, construct.begin, false);
        return marker;
      case Op::begin_loop:
        frames_.push_back({active_});
        copy_phis(construct.loop_phis, 0, active_);
        return marker;
      case Op::break_if:
        copy_phis(construct.end_phis, frames_.back().breaks++, lanes_where(active_, marker, true));
        active_ = lanes_where(active_, marker, false);
        return marker;
      case Op::end_loop:
        if (active_.empty()) break;
        copy_phis(construct.loop_phis, 1, active_);
        frames_.back().breaks = 0;
        return construct.begin;
      default:
        copy_phis(construct.end_phis, 1, active_);
    }
    active_ = std::move(frames_.back().entered);
    frames_.pop_back();
    return marker;
  }

  void discard(Value value) {
    for (const uint32_t lane : lanes_where(active_, value, true)) {
      helpers_[lane] = true;
      if (shader_.op(value) == Op::demote_if) continue;
      std::erase(active_, lane);
      for (Frame& frame : frames_) std::erase(frame.entered, lane);
    }
  }

  void execute(Value value, uint32_t lane) {
    const OpInfo& op_info = info(shader_.op(value));
    if (helpers_[lane] && (op_info.writes & (kStateBuffer | kStateOutput))) return;
    if (is_external(shader_, value)) {
      surroundings_.run(shader_, value, {registers_, lane_count_, lane});
    } else if (op_info.is(kTraitStore)) {
      store(value, lane);
    } else if (op_info.immediate == Immediate::access && op_info.writes) {
      atomic(value, lane);
    } else {
      for (unsigned component = 0; component < shader_.type(value).components(); ++component) {
        cell(value, lane, component) = result(value, lane, component);
      }
    }
  }

  uint64_t result(Value value, uint32_t lane, unsigned component) {
    const Instr& instr = shader_[value];
    if (info(instr.op).is(kTraitLoad)) return load(value, lane, component);
    if (info(instr.op).reads == kStateLanes) return among_lanes(value, lane, component);
    switch (instr.op) {
      case Op::vec:
        return source(value, component, lane);
      case Op::extract:
        return source(value, 0, lane, instr.immediate());
      case Op::descriptor:
        return find_buffer(shader_.interface.resources[instr.immediate()], source(value, 0, lane));
      case Op::buffer_size:
        return buffer(value, lane).size();
      default:
        return system_value(instr, lane);
    }
  }

  uint64_t system_value(const Instr& instr, uint32_t lane) const {
    const uint32_t number = instr.immediate();
    switch (instr.op) {
      case Op::local_id:
        return std::array{lane, lane / size_[0], lane / size_[0] / size_[1]}[number] %
               size_[number];
      case Op::workgroup_id:
        return workgroup_[number];
      case Op::workgroup_count:
        return job_.workgroup_count[number];
      case Op::subgroup_id:
        return lane / job_.subgroup_size;
      case Op::subgroup_size:
        return job_.subgroup_size;
      case Op::lane_id:
        return lane % job_.subgroup_size;
      default:
        refuse(instr.op);
    }
  }

  // The active lanes of the aligned group of `size` lanes that holds `lane`.
  std::span<const uint32_t> active_near(uint32_t lane, uint32_t size) const {
    const uint32_t first = lane - lane % size;
    return {std::lower_bound(active_.begin(), active_.end(), first),
            std::lower_bound(active_.begin(), active_.end(), first + size)};
  }

  uint64_t among_lanes(Value value, uint32_t lane, unsigned component) {
    const Instr& instr = shader_[value];
    const std::span<const uint32_t> subgroup = active_near(lane, job_.subgroup_size);
    const uint32_t id = lane % job_.subgroup_size;
    const auto read = [&](uint64_t other_id) -> uint64_t {
      const uint64_t other = lane - id + other_id;
      const bool is_active = std::binary_search(subgroup.begin(), subgroup.end(), other);
      return is_active ? source(value, 0, low_word(other)) : low_word(kJunk);
    };
    uint64_t mask = 0;
    switch (instr.op) {
      case Op::is_helper:
        return helpers_[lane];
      case Op::elect:
        return lane == subgroup[0];
      case Op::ballot:
        for (const uint32_t other : subgroup) {
          const uint32_t bit = other % job_.subgroup_size - component * instr.type.bits();
          if (bit < instr.type.bits()) mask |= source(value, 0, other) << bit;
        }
        return mask;
      case Op::any_lane:
        for (const uint32_t other : subgroup) mask |= source(value, 0, other);
        return mask;
      case Op::read_first:
        return source(value, 0, subgroup[0]);
      case Op::read_lane:
        return read(source(value, 1, subgroup[0]));
      case Op::shuffle:
        return read(source(value, 1, lane));
      case Op::quad_swizzle:
        return read(id - id % 4 + (instr.immediate() >> id % 4 * 2) % 4);
      case Op::ddx_fine:
        return difference(read(id | 1), read(id & ~1U));
      case Op::ddy_fine:
        return difference(read(id | 2), read(id & ~2U));
      case Op::ddx_coarse:
        return difference(read(id - id % 4 + 1), read(id - id % 4));
      case Op::ddy_coarse:
        return difference(read(id - id % 4 + 2), read(id - id % 4));
      default:
        if (info(instr.op).immediate != Immediate::reduction) refuse(instr.op);
        return reduce(value, lane);
    }
  }

  uint64_t reduce(Value value, uint32_t lane) {
    const Instr& instr = shader_[value];
    const Reduction reduction = instr.reduction();
    const unsigned bits = instr.type.bits();
    const uint32_t cluster = reduction.cluster_size ? reduction.cluster_size : UINT32_MAX;
    uint64_t total = identity_of(reduction.op, bits);
    for (const uint32_t other : active_near(lane, std::min(cluster, job_.subgroup_size))) {
      if (instr.op == Op::exclusive_scan && other == lane) break;
      const uint64_t sources[] = {total, source(value, 0, other)};
      total = evaluate(reduction.op, bits, bits, sources);
      if (instr.op == Op::inclusive_scan && other == lane) break;
    }
    return total;
  }

  // Most of a run is spent here, so what all lanes share is looked up once.
  void alu(Value value) {
    const std::span<const Value> sources = shader_.sources(value);
    const Op op = shader_.op(value);
    const Type type = shader_.type(value);
    const unsigned size = shader_.type(sources[sizing_source(op)]).bits();
    for (unsigned component = 0; component < type.components(); ++component) {
      std::array<const uint64_t*, 3> rows = {};
      for (size_t i = 0; i < rows.size(); ++i) {
        const Value source = sources[std::min(i, sources.size() - 1)];
        rows[i] = &cell(source, 0, component % shader_.type(source).components());
      }
      uint64_t* const results = &cell(value, 0, component);
      for (const uint32_t lane : active_) {
        const uint64_t bits[] = {rows[0][lane], rows[1][lane], rows[2][lane]};
        results[lane] = evaluate(op, type.bits(), size, bits, shader_.interface.float_mode);
      }
    }
  }

  // A descriptor is the index of its buffer in the job.
  uint64_t find_buffer(const Resource& resource, uint64_t element) const {
    for (size_t index = 0; index < job_.buffers.size(); ++index) {
      const BoundBuffer& bound = job_.buffers[index];
      if (bound.set == resource.set && bound.binding == resource.binding &&
          bound.element == element) {
        return index;
      }
    }
    fail(ErrorKind::invalid_input, "nothing is bound to set {}, binding {}, element {}",
         resource.set, resource.binding, element);
  }

  std::span<std::byte> buffer(Value user, uint32_t lane) {
    const uint64_t index = source(user, 0, lane);
    if (index >= job_.buffers.size()) fail(ErrorKind::invalid_input, "a descriptor is not valid");
    return job_.buffers[index].memory;
  }

  static bool is_global(Op op) { return info(op).sources[0] == Size::double_word; }

  // From the byte that a global access names to the end of its buffer.
  std::span<std::byte> global_memory(Value user, uint32_t lane) {
    const uint64_t address = source(user, 0, lane) + source(user, 1, lane);
    for (const BoundBuffer& bound : job_.buffers) {
      if (bound.address != 0 && address - bound.address < bound.memory.size()) {
        return bound.memory.subspan(address - bound.address);
      }
    }
    fail(ErrorKind::invalid_input, "no buffer has the address {:#x}", address);
  }

  uint64_t offset_in_memory(Value user, Value offset, uint32_t lane) {
    return is_global(shader_.op(user)) ? 0 : cell(offset, lane);
  }

  std::span<std::byte> writable_memory(Value user, uint32_t lane) {
    if (is_global(shader_.op(user))) return global_memory(user, lane);
    const OpInfo& op_info = info(shader_.op(user));
    const StateMask state = op_info.reads | op_info.writes;
    if (state == kStateShared) return shared_;
    if (state != kStatePrivate) return buffer(user, lane);
    const uint16_t array = shader_[user].access().object;
    const size_t bytes = shader_.interface.private_arrays[array].bytes;
    return std::span(private_[array]).subspan(lane * bytes, bytes);
  }

  std::span<const std::byte> readable_memory(Value load, uint32_t lane) {
    if (shader_.op(load) == Op::load_push_constant) return job_.push_constants;
    if (shader_.op(load) != Op::load_constant_data) return writable_memory(load, lane);
    return std::as_bytes(std::span<const uint32_t>(shader_.interface.constant_data));
  }

  uint64_t load(Value value, uint32_t lane, unsigned component) {
    const unsigned bytes = shader_.type(value).scalar().bytes();
    const uint64_t offset =
        offset_in_memory(value, shader_.sources(value).back(), lane) + uint64_t{component} * bytes;
    return read_scalar(readable_memory(value, lane), low_word(offset), bytes);
  }

  void store(Value value, uint32_t lane) {
    const std::span<const Value> offset_and_data = shader_.sources(value).last(2);
    const Type type = shader_.type(offset_and_data[1]);
    const unsigned bytes = type.scalar().bytes();
    for (unsigned component = 0; component < type.components(); ++component) {
      const uint64_t offset =
          offset_in_memory(value, offset_and_data[0], lane) + uint64_t{component} * bytes;
      write_scalar(writable_memory(value, lane), low_word(offset), bytes,
                   cell(offset_and_data[1], lane, component));
    }
  }

  void atomic(Value value, uint32_t lane) {
    const Instr& instr = shader_[value];
    const bool is_swap = instr.access().atomic == Atomic::none;
    const std::span<const Value> sources = shader_.sources(value).last(is_swap ? 3 : 2);
    const std::span<std::byte> memory = writable_memory(value, lane);
    const uint64_t offset = offset_in_memory(value, sources[0], lane);
    const uint64_t data = cell(sources[1], lane);
    const uint64_t old = cell(value, lane) = read_scalar(memory, offset, instr.type.bytes());
    if (is_swap && old != cell(sources[2], lane)) return;
    write_scalar(
        memory, offset, instr.type.bytes(),
        is_swap ? data : apply_atomic(instr.access().atomic, instr.type.bits(), old, data));
  }

  const Shader& shader_;
  const InterpreterJob& job_;
  Surroundings& surroundings_;
  std::array<uint32_t, 3> size_;
  uint32_t lane_count_;
  std::vector<std::vector<uint64_t>> registers_;
  std::vector<std::byte> shared_;
  std::vector<std::vector<std::byte>> private_;
  std::vector<Frame> frames_;
  Lanes active_;
  std::vector<bool> helpers_;
  std::array<uint32_t, 3> workgroup_ = {};
  uint64_t steps_ = 0;
};

}  // namespace

void interpret(const Shader& shader, const InterpreterJob& job) {
  NoSurroundings nothing;
  interpret(shader, job, nothing);
}

void interpret(const Shader& shader, const InterpreterJob& job, Surroundings& surroundings) {
  Interpreter interpreter(shader, job, surroundings);
  for (uint32_t z = 0; z < job.workgroup_count[2]; ++z) {
    for (uint32_t y = 0; y < job.workgroup_count[1]; ++y) {
      for (uint32_t x = 0; x < job.workgroup_count[0]; ++x) interpreter.run_workgroup({x, y, z});
    }
  }
}

}  // namespace scoria::nir
