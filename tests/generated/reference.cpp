#include "generated/reference.h"

#include <cstring>
#include <stdexcept>

#include "compiler/nir/evaluate.h"
#include "compiler/nir/io.h"
#include "compiler/vtn/module.h"
#include "compiler/vtn/translate.h"
#include "generated/texture_model.h"
#include "util/bits.h"

namespace scoria::test {
namespace {

using nir::Op;
using Outputs = std::array<uint32_t, nir::kIoSlotCount>;

constexpr uint64_t kAddress = 0x7'0000'0000;  // Of kAddressed.
constexpr uint32_t kAttributes = 5;
constexpr uint32_t kColorTargets = 2;

uint32_t bits_of(double value) { return low_word(nir::from_float(value, 32)); }

// The model converts the formats, so to vtn each has four words.
GraphicsKey graphics_key() {
  using Number = ElementFormat::Number;
  constexpr Number kNumbers[kAttributes] = {Number::real, Number::uint, Number::uint, Number::sint,
                                            Number::real};
  GraphicsKey key;
  for (uint32_t i = 0; i < kAttributes; ++i) {
    key.attributes[i].format = {kNumbers[i], {32, 32, 32, 32}, {0, 32, 64, 96}};
  }
  for (uint32_t i = 0; i < kColorTargets; ++i) {
    key.color_targets[i].format = key.attributes[i == 0 ? 1 : 0].format;
  }
  return key;
}

struct Fragment {
  uint32_t triangle;
  uint32_t x;  // In its cell.
  uint32_t y;

  bool is_covered() const { return static_cast<float>(x + y + 1) < triangle_at(triangle).leg; }
  uint32_t pixel(unsigned axis) const {
    return axis == 0 ? triangle_at(triangle).x + x : triangle_at(triangle).y + y;
  }
};

// Those of each quad that has a covered pixel.
std::vector<Fragment> rasterize() {
  std::vector<Fragment> fragments;
  for (uint32_t triangle = 0; triangle < kTriangles; ++triangle) {
    for (uint32_t y = 0; y < kCellSize; y += 2) {
      for (uint32_t x = 0; x < kCellSize; x += 2) {
        if (!Fragment{triangle, x, y}.is_covered()) continue;
        for (uint32_t i = 0; i < 4; ++i) fragments.push_back({triangle, x + i % 2, y + i / 2});
      }
    }
  }
  return fragments;
}

class Model final : public nir::Surroundings {
 public:
  Model(const Inputs& inputs, uint32_t subgroup_size)
      : memory_(inputs.memory),
        pushed_(inputs.pushed_with(kAddress)),
        subgroup_size_(subgroup_size) {}

  Memory dispatch(const Words& code) {
    run_stage(Stage::compute, code);
    return std::move(memory_);
  }

  Memory draw(const Words& vertex_code, const Words& fragment_code) {
    helpers.assign(size_t{3} * kTriangles, false);
    run_stage(Stage::vertex, vertex_code);
    varyings_ = std::exchange(outputs_, {});
    fragments_ = rasterize();
    helpers.clear();
    for (const Fragment& fragment : fragments_) helpers.push_back(!fragment.is_covered());
    run_stage(Stage::fragment, fragment_code);
    for (size_t lane = 0; lane < fragments_.size(); ++lane) {
      if (is_written_[lane]) write_pixel(fragments_[lane], outputs_[lane]);
    }
    return std::move(memory_);
  }

 private:
  void run_stage(Stage stage, const Words& code) {
    vtn::Module module;
    if (const auto failure = vtn::open_module(code, module)) {
      throw std::runtime_error(failure->message);
    }
    const GraphicsKey key = graphics_key();
    const vtn::Options options = {.max_shared_bytes = 32768,
                                  .max_workgroup_invocations = 1024,
                                  .wide_subgroups = subgroup_size_ > 64,
                                  .features = vtn::kAllFeatures,
                                  .graphics = &key};
    std::vector<nir::BoundBuffer> bound;
    for (uint32_t area = 0; area <= kAddressed; ++area) {
      const std::span bytes = std::as_writable_bytes(std::span(memory_[area]));
      bound.push_back({0, area, 0, bytes, area == kAddressed ? kAddress : 0});
      if (area <= kUniforms) bound.push_back({1, kBanksBinding, area, bytes});
    }
    outputs_.resize(helpers.size());
    is_written_.assign(helpers.size(), false);
    Arena arena;
    nir::RewriteGate closed(0);
    nir::interpret(vtn::translate({stage, &module, "main"}, options, closed, arena),
                   {.workgroup_count = {stage == Stage::compute ? kGeneratedWorkgroups : 1, 1, 1},
                    .subgroup_size = subgroup_size_,
                    .buffers = bound,
                    .push_constants = std::as_bytes(std::span(pushed_))},
                   *this);
  }

  void run(const nir::Shader& shader, nir::Value value, const nir::LaneValues& lane) override {
    const nir::Instr& instr = shader[value];
    const uint32_t index = lane.lane();
    switch (instr.op) {
      case Op::store_output: {
        const uint32_t word = outputs_[index][instr.slot()] =
            low_word(lane(shader.source(value, 0)));
        // The mask is stored last.
        is_written_[index] = nir::location_of(instr.slot()) != nir::kSampleMaskLocation || word & 1;
        break;
      }
      case Op::vertex_index:
        lane(value) = index;
        break;
      case Op::instance_index:
        lane(value) = 0;
        break;
      case Op::load_attribute:
        lane(value) = attribute(index, instr.slot());
        break;
      case Op::frag_coord:
        lane(value) = bits_of(fragments_[index].pixel(instr.immediate()) + 0.5);
        break;
      case Op::barycentrics:
        break;  // Every varying is taken at the centre, and w is 1.
      case Op::load_varying:
        lane(value) = interpolated(fragments_[index], instr.slot());
        break;
      case Op::load_flat:
        lane(value) = varyings_[size_t{3} * fragments_[index].triangle][instr.slot()];
        break;
      default:
        run_image_op(shader, value, lane, memory_);
    }
  }

  uint32_t attribute(uint32_t index, nir::IoSlot slot) const {
    Vertex vertex;
    std::memcpy(&vertex, &memory_[kVertices][index * sizeof(Vertex) / sizeof(uint32_t)],
                sizeof(Vertex));
    const unsigned component = nir::component_of(slot);
    switch (nir::location_of(slot)) {
      case 0:
        return bits_of(vertex.position.at(component));
      case 1:
        return vertex.wide[component];
      case 2:
        return vertex.narrow[component];
      case 3:
        return component < vertex.shorts.size() ? vertex.shorts[component] : component == 3;
      default:
        return bits_of(component < vertex.reals.size() ? vertex.reals[component] : 1);
    }
  }

  uint32_t interpolated(const Fragment& fragment, nir::IoSlot slot) const {
    const auto corner = [&](size_t number) {
      return nir::to_float(varyings_[size_t{3} * fragment.triangle + number][slot], 32);
    };
    const double leg = triangle_at(fragment.triangle).leg;
    return bits_of(corner(0) + (corner(1) - corner(0)) * (fragment.x + 0.5) / leg +
                   (corner(2) - corner(0)) * (fragment.y + 0.5) / leg);
  }

  void write_pixel(const Fragment& fragment, const Outputs& outputs) {
    const uint32_t first = (fragment.pixel(1) * kTargetSize + fragment.pixel(0)) * kTexelWords;
    for (unsigned i = 0; i < kTexelWords; ++i) {
      memory_[kColor][first + i] = outputs[nir::io_slot(0, i)];
      const uint64_t half = nir::from_float(nir::to_float(outputs[nir::io_slot(1, i)], 32), 16);
      memory_[kTint][(first + i) / 2] |= low_word(half << i % 2 * 16);
    }
  }

  Memory memory_;
  Words pushed_;
  uint32_t subgroup_size_;
  std::vector<Fragment> fragments_;
  std::vector<Outputs> varyings_;
  std::vector<Outputs> outputs_;
  std::vector<bool> is_written_;
};

}  // namespace

Memory interpret_modules(const std::vector<Words>& modules, const Inputs& inputs,
                         uint32_t subgroup_size) {
  Model model(inputs, subgroup_size);
  return modules.size() == 1 ? model.dispatch(modules[0]) : model.draw(modules[0], modules[1]);
}

}  // namespace scoria::test
