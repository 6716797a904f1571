#include "sim/core/inspect.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstdio>

#include "sim/core/job.h"
#include "sim/core/raster/draw.h"
#include "util/text.h"

namespace scoria::sim {
namespace {

using RegisterId = WaveView::RegisterId;
using RegisterIds = WaveView::RegisterIds;

constexpr unsigned kQuadPixels = 4;
constexpr size_t kInstructionsBefore = 6;
constexpr size_t kInstructionsAfter = 3;
constexpr uint64_t kLongestProgram = 1 << 20;  // Code further on is not taken to be part of it.
constexpr size_t kRegistersInLine = 6;

bool has_lane(LaneSet lanes, unsigned lane) { return (lanes >> lane & 1) != 0; }

std::vector<unsigned> list_lanes(LaneSet lanes) {
  std::vector<unsigned> list;
  for (unsigned lane = 0; lanes != 0; ++lane, lanes >>= 1) {
    if ((lanes & 1) != 0) list.push_back(lane);
  }
  return list;
}

void add_new(RegisterIds& ids, const RegisterIds& more) {
  for (const RegisterId id : more) {
    if (std::find(ids.begin(), ids.end(), id) == ids.end()) ids.push_back(id);
  }
}

std::string hexadecimal(uint32_t value, unsigned bits) {
  return bits == 1 ? std::to_string(value) : fmt::format("0x{:0{}x}", value, bits / 4);
}

// Bits that make a float of an everyday size are shown as one too.
std::string assignment(const WaveView::RegisterInfo& info, uint32_t value) {
  std::string text = fmt::format("{}={}", info.name, hexadecimal(value, info.bits));
  const auto real = std::bit_cast<float>(value);
  if (std::abs(real) > 1e-6F && std::abs(real) < 1e9F) append(text, "({})", real);
  return text;
}

std::string register_lines(const WaveView& wave, const RegisterIds& ids, unsigned lane) {
  std::string text;
  for (size_t i = 0; i < ids.size(); ++i) {
    const bool ends_line = (i + 1) % kRegistersInLine == 0 || i + 1 == ids.size();
    append(text, "{}{}{}", i % kRegistersInLine == 0 ? "    " : " ",
           assignment(wave.info(ids[i]), wave.value(ids[i], lane)), ends_line ? "\n" : "");
  }
  return text;
}

std::span<const std::byte> code_at(Job& job, uint64_t address) {
  return job.window(Cache::instruction, address, Access::execute);
}

// Instructions may differ in length, so those before the wave's are found from the start.
std::string show_code(Job& job, const WaveView& wave) {
  const uint64_t program = wave.program_address();
  const uint64_t current = wave.instruction_address();
  std::vector<std::string> lines;
  size_t from_current = 0;
  uint64_t at = current - program < kLongestProgram ? program : current;
  while (from_current <= kInstructionsAfter) {
    const std::span<const std::byte> code = code_at(job, at);
    if (code.empty() && at >= current) break;
    if (code.empty()) {
      at = current;
      continue;
    }
    const WaveView::Listed listed = wave.list(code);
    lines.push_back(
        fmt::format("  {} {:#06x}  {}\n", at == current ? '>' : ' ', at - program, listed.text));
    if (at < current && lines.size() > kInstructionsBefore) lines.erase(lines.begin());
    from_current += at >= current;
    at = at < current ? std::min(at + listed.bytes, current) : at + listed.bytes;
  }
  std::string text = lines.empty() ? "" : "  the code:\n";
  for (const std::string& line : lines) text += line;
  return text;
}

// One that is the same in all lanes stands once, and the others are the columns of a table.
std::string show_operands(const WaveView& wave, std::span<const unsigned> lanes) {
  RegisterIds operands, uniform, varying;
  add_new(operands, wave.results());
  add_new(operands, wave.sources());
  for (const RegisterId id : operands) {
    const bool same = std::all_of(lanes.begin(), lanes.end(), [&](unsigned lane) {
      return wave.value(id, lane) == wave.value(id, lanes[0]);
    });
    (same ? uniform : varying).push_back(id);
  }
  if (operands.empty()) return {};
  std::string text = "  the instruction's registers:\n" + register_lines(wave, uniform, lanes[0]);
  if (varying.empty()) return text;
  append(text, "    {:29}", "lane");
  for (const RegisterId id : varying) append(text, " {:>10}", wave.info(id).name);
  for (const unsigned lane : lanes) {
    append(text, "\n    {:4} {:24}", lane, wave.origin().name_of(lane));
    for (const RegisterId id : varying) {
      append(text, " {:>10}", hexadecimal(wave.value(id, lane), wave.info(id).bits));
    }
  }
  return text + '\n';
}

std::string lane_title(const WaveView& wave, unsigned lane) {
  const std::string name = wave.origin().name_of(lane);
  return fmt::format("lane {}{}{}", lane, name.empty() ? "" : ", ", name);
}

}  // namespace

WaveOrigin::WaveOrigin(const Options& options, const Workgroup& workgroup, unsigned index,
                       unsigned wave_size)
    : workgroup_(workgroup), index_(index), wave_size_(wave_size) {
  const InvocationId& size = workgroup.actual_size;
  lanes_ = std::min(size[0] * size[1] * size[2] - index * wave_size, wave_size);
  choose_traced(options);
}

WaveOrigin::WaveOrigin(const Options& options, const VertexBatch& batch)
    : kind_(Invocation::vertex), lanes_(batch.indices.size()), batch_(&batch) {
  choose_traced(options);
}

WaveOrigin::WaveOrigin(const Options& options, std::span<const Quad> quads)
    : kind_(Invocation::pixel), lanes_(kQuadPixels * quads.size()), quads_(quads.data()) {
  choose_traced(options);
}

void WaveOrigin::choose_traced(const Options& options) {
  const std::optional<InvocationId>& wanted = options.traced[static_cast<size_t>(kind_)];
  if (!wanted) return;
  for (unsigned lane = 0; lane < lanes_; ++lane) {
    if (id_of(lane) == *wanted && !is_helper(lane)) traced_ |= LaneSet{1} << lane;
  }
  if (traced_ == 0) return;
  static std::atomic<uint64_t> traces = 0;
  trace_number_ = ++traces;
  if (options.only != 0 && options.only != trace_number_) traced_ = 0;
}

InvocationId WaveOrigin::id_of(unsigned lane) const {
  if (kind_ == Invocation::vertex) return {batch_->indices[lane], batch_->instance};
  if (kind_ == Invocation::pixel) {
    const Quad& quad = quads_[lane / kQuadPixels];
    return {quad.x + lane % 2, quad.y + lane / 2 % 2};
  }
  InvocationId id;
  uint32_t rest = index_ * wave_size_ + lane;
  if (workgroup_.order != nullptr) rest = workgroup_.order[rest];
  for (size_t axis = 0; axis < id.size(); ++axis) {
    id[axis] = workgroup_.id[axis] * workgroup_.size[axis] + rest % workgroup_.actual_size[axis];
    rest /= workgroup_.actual_size[axis];
  }
  return id;
}

bool WaveOrigin::is_helper(unsigned lane) const {
  return kind_ == Invocation::pixel && quads_[lane / kQuadPixels].coverage[lane % kQuadPixels] == 0;
}

std::string WaveOrigin::name() const {
  if (kind_ == Invocation::compute) {
    const InvocationId& id = workgroup_.id;
    return fmt::format("wave {} of workgroup ({}, {}, {})", index_, id[0], id[1], id[2]);
  }
  const InvocationId first = id_of(0);
  return kind_ == Invocation::vertex
             ? fmt::format("the vertex wave from index {} of instance {}", first[0], first[1])
             : fmt::format("the pixel wave from ({}, {})", first[0], first[1]);
}

std::string WaveOrigin::name_of(unsigned lane) const {
  if (lane >= lanes_) return {};
  const InvocationSyntax& syntax = kInvocationSyntax[static_cast<size_t>(kind_)];
  const InvocationId id = id_of(lane);
  std::string text(syntax.name);
  for (unsigned axis = 0; axis < syntax.most_numbers; ++axis) {
    append(text, "{}{}", axis == 0 ? '=' : ':', id[axis]);
  }
  return is_helper(lane) ? text + " (helper)" : text;
}

std::string show_wave(Job& job, const WaveView& wave) {
  std::vector<unsigned> lanes = list_lanes(wave.active_lanes());
  std::string text = show_code(job, wave);
  append(text, "  active lanes: {:#x}\n", wave.active_lanes());
  if (lanes.empty()) lanes.push_back(0);
  text += show_operands(wave, lanes);
  append(text, "  the registers of {}:\n", lane_title(wave, lanes[0]));
  return text + register_lines(wave, wave.written(lanes[0]), lanes[0]);
}

TracedStep::TracedStep(Job& job, const WaveView& wave, TraceState& state)
    : job_(job), wave_(wave), state_(state), was_active_(wave.active_lanes()) {
  for (const unsigned lane : list_lanes(wave.origin().traced())) {
    Before& before = lanes_.emplace_back(Before{lane, {}});
    for (RegisterId id = 0; id < WaveView::kFirstConstant; ++id) {
      before.values[id] = wave.value(id, lane);
    }
  }
  if (!state.has_begun) begin_trace();
}

void TracedStep::begin_trace() {
  state_.has_begun = true;
  std::string text = job_.with_places(fmt::format("trace {}", wave_.origin().trace_number()));
  text += '\n';
  for (const Before& before : lanes_) {
    append(text, "  {}, starts with:\n{}", lane_title(wave_, before.lane),
           register_lines(wave_, wave_.written(before.lane), before.lane));
  }
  std::fprintf(stderr, "scoria-sim: %s", text.c_str());
}

// Such as " v1=0x00000007 <- v1=0x00000003 s2=0x00000004".
std::string TracedStep::effect(const Before& before) const {
  RegisterIds results = wave_.results();
  for (const RegisterId id : wave_.written(before.lane)) {
    if (wave_.value(id, before.lane) != before.values[id]) add_new(results, {id});
  }
  std::string text;
  for (const RegisterId id : results) {
    append(text, " {}", assignment(wave_.info(id), wave_.value(id, before.lane)));
  }
  RegisterIds sources;
  add_new(sources, wave_.sources());
  if (!sources.empty()) text += " <-";
  for (const RegisterId id : sources) {
    const bool is_constant = id >= WaveView::kFirstConstant;
    append(text, " {}",
           assignment(wave_.info(id), is_constant ? wave_.value(id, 0) : before.values[id]));
  }
  return text;
}

void TracedStep::print() {
  const LaneSet is_active = wave_.active_lanes();
  if (((was_active_ | is_active) & wave_.origin().traced()) == 0) return;
  const uint64_t address = wave_.instruction_address();
  const uint64_t number = wave_.origin().trace_number();
  std::string text;
  if (std::string name = job_.code_name(address); !name.empty() && name != state_.code_name) {
    append(text, "trace {}: {}\n", number, name);
    state_.code_name = std::move(name);
  }
  const std::string instruction = wave_.list(code_at(job_, address)).text;
  for (const Before& before : lanes_) {
    if (!has_lane(was_active_ | is_active, before.lane)) continue;
    std::string line = fmt::format("trace {} lane {}: {:#06x}  {:44}{}", number, before.lane,
                                   address - wave_.program_address(), instruction, effect(before));
    if (!has_lane(is_active, before.lane)) line += " (the lane goes inactive)";
    append(text, "{}\n", trim(line));
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace scoria::sim
