// The inputs and outputs of vertex and fragment shaders.
//
// An input is loaded where it is read. An output is a variable in registers, which is stored once
// the entry point has returned. What the pipeline's key makes constant or useless never reaches
// nir.
#pragma once

#include "compiler/nir/io.h"
#include "compiler/vtn/pointers.h"

namespace scoria::vtn {

constexpr bool is_distance(uint32_t built_in) {
  return built_in == spv::BuiltInClipDistance || built_in == spv::BuiltInCullDistance;
}

// Of the InterpolateAt instructions.
struct InterpolationPlace {
  // From the centre of the pixel; kNoValue for the centroid.
  std::array<Value, 2> offset = {};
};

class StageIo {
 public:
  explicit StageIo(Context& context)
      : context_(context), inputs_(context.arena), outputs_(context.arena) {}

  // For each variable of the class Input or Output, once it has its space.
  void declare(Storage& storage);
  // After that, and before any other code.
  void begin();
  // An input's place is the number of its first scalar.
  Value load(uint32_t scalar, const InterpolationPlace* place);
  void store_outputs();

 private:
  // Cull distances lie beyond nir's slots until it is known how many distances clip.
  static constexpr uint32_t kFirstClipSlot = nir::io_slot(nir::kDistanceLocation);
  static constexpr uint32_t kFirstCullSlot = nir::kIoSlotCount;
  using Words = std::array<Value, kFirstCullSlot + nir::kMaxDistances>;

  struct Scalar {
    const Type* type;
    uint32_t slot;
    IoDecorations io;
    nir::Variable variable = {};  // Of an output.
  };

  // How the barycentrics at the centre change from one pixel to the next.
  struct Plane {
    std::array<Value, 2> center = {};
    std::array<Value, 2> ddx = {};
    std::array<Value, 2> ddy = {};
  };

  uint32_t lay_out(const Type& type, IoDecorations io, Vec<Scalar>& scalars);
  uint32_t lay_out_members(const Type& type, IoDecorations io, Vec<Scalar>& scalars);
  void lay_out_built_in(const Type& type, IoDecorations io, Vec<Scalar>& scalars);
  void note_input(const Scalar& input);

  Value load_word(const Scalar& input, uint32_t slot, const InterpolationPlace* place);
  Value load_attribute(nir::IoSlot slot);
  Value weights_of(const IoDecorations& io, const InterpolationPlace* place);

  Words output_words();
  void finish_vertex(Words& words);
  uint8_t move_distances(Words& words, uint32_t first_slot, uint32_t target);
  bool is_consumed(const Scalar& output) const;

  const GraphicsKey& key() const { return *context_.options.graphics; }

  Context& context_;
  Vec<Scalar> inputs_;
  Vec<Scalar> outputs_;
  std::array<Plane, 2> planes_;  // With perspective, and linear.
};

}  // namespace scoria::vtn
