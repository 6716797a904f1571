#include "compiler/nir/lower/private_arrays.h"

#include <algorithm>
#include <utility>

#include "compiler/nir/analysis/offset.h"
#include "compiler/nir/rewriter.h"
#include "util/bits.h"
#include "util/error.h"

namespace scoria::nir {
namespace {

// Each element that an index may reach costs a comparison and a select.
constexpr uint32_t kMaxSelectedElements = 64;
constexpr uint32_t kMaxPromotedElements = 4096;
constexpr uint32_t kArrayAlignment = 16;

struct Element {
  Type type;  // Of the element that starts in this cell, if one does.
  bool is_taken = false;
  Variable variable;
};

struct Array {
  uint32_t bytes = 0;
  uint32_t cell_bytes = UINT32_MAX;  // Those of its narrowest access.
  uint32_t base = 0;                 // In the one array that is left.
  bool is_read = false;
  bool in_memory = false;
  std::span<Element> cells;
};

// The elements that an offset may name: every `step`th byte offset from `first` up to `last`.
struct Reach {
  uint32_t first;
  uint32_t last;
  uint32_t step;

  uint32_t count() const { return first > last ? 0 : (last - first) / step + 1; }
  uint32_t byte(uint32_t index) const { return first + index * step; }
};

Reach reach_of(const Array& array, uint32_t size, const SplitOffset& offset, Bounds base) {
  const uint32_t last = array.bytes - size;
  if (!offset.base) return {offset.constant, std::min(offset.constant, last), size};
  const uint32_t step = std::max(size, 1U << std::min(base.trailing_zeros(), 31U));
  const uint64_t highest = uint64_t{offset.constant} + base.max;
  if (highest > UINT32_MAX) return {offset.constant % step, last, step};
  return {offset.constant, std::min(low_word(highest), last), step};
}

class PrivateArrayLowering final : public Rewriter {
 public:
  PrivateArrayLowering(const Shader& shader, const Uses& uses, RewriteGate& gate)
      : Rewriter(shader, uses, gate),
        bounds_(analyze_bounds(shader)),
        arrays_(shader.arena().array<Array>(shader.interface.private_arrays.size())) {
    for (size_t i = 0; i < arrays_.size(); ++i) {
      arrays_[i].bytes = shader.interface.private_arrays[i].bytes;
    }
    Vec<Value> accesses(shader.arena());
    for (const Value value : values(shader)) {
      if (uses.live[value] && is_access(value)) accesses.push_back(value);
    }
    for (const Value access : accesses) note_access(access);
    for (const Value access : accesses) claim_elements(access);
    place_arrays();
  }

 private:
  bool is_access(Value value) const {
    return old_.op(value) == Op::load_private || old_.op(value) == Op::store_private;
  }

  Type type_of(Value access) const {
    return old_.type(old_.op(access) == Op::load_private ? access : old_.source(access, 1));
  }

  Array& array_of(Value access) const { return arrays_[old_[access].access().object]; }

  Reach reach(Value access) const {
    const SplitOffset offset = split_offset(old_, old_.source(access, 0));
    return reach_of(array_of(access), type_of(access).bytes(), offset, bounds_[offset.base]);
  }

  void note_access(Value access) {
    Array& array = array_of(access);
    const Type type = type_of(access);
    array.is_read |= old_.op(access) == Op::load_private;
    array.cell_bytes = std::min(array.cell_bytes, type.bytes());
    const bool is_element = type.components() == 1 && type.bytes() <= array.bytes &&
                            type.bytes() <= 1U << old_[access].access().alignment_log2;
    array.in_memory |= !is_element || array.bytes / type.bytes() > kMaxPromotedElements ||
                       reach(access).count() > kMaxSelectedElements;
  }

  // The members of a struct may differ in size, but two elements must not overlap.
  void claim_elements(Value access) {
    Array& array = array_of(access);
    if (array.in_memory || !array.is_read) return;
    if (array.cells.empty())
      array.cells = old_.arena().array<Element>(array.bytes / array.cell_bytes);
    const Type type = type_of(access);
    const Reach elements = reach(access);
    for (uint32_t i = 0; i < elements.count(); ++i) {
      const std::span<Element> cells =
          array.cells.subspan(elements.byte(i) / array.cell_bytes, type.bytes() / array.cell_bytes);
      if (cells[0].type == type) continue;
      cells[0].type = type;
      for (Element& cell : cells) array.in_memory |= std::exchange(cell.is_taken, true);
    }
  }

  void place_arrays() {
    uint64_t bytes = 0;
    for (Array& array : arrays_) {
      if (!array.is_read) continue;
      array.in_memory = array.in_memory || !builder_.gate().allow();
      if (array.in_memory) {
        array.base = low_word(bytes);
        bytes += align_up(uint64_t{array.bytes}, kArrayAlignment);
        continue;
      }
      for (Element& cell : array.cells) {
        if (cell.type != Type()) cell.variable = variables_.declare(cell.type);
      }
    }
    if (bytes > UINT32_MAX) fail(ErrorKind::unsupported, "the private arrays exceed 4 GiB");
    new_.interface.private_arrays =
        Vec<PrivateArray>(old_.arena(), bytes ? 1 : 0, {low_word(bytes)});
  }

  Value visit(Value value) override {
    if (!is_access(value)) return copy(value);
    const Array& array = array_of(value);
    if (!array.is_read) return kNoValue;
    return array.in_memory ? access_memory(value, array) : access_elements(value, array);
  }

  Value access_memory(Value value, const Array& array) {
    Access access = old_[value].access();
    access.object = 0;
    const Value offset = builder_.iadd(mapped_source(value, 0), builder_.u32(array.base));
    if (old_.op(value) == Op::load_private) {
      return builder_.load_private(old_.type(value), offset, access);
    }
    builder_.store_private(offset, mapped_source(value, 1), access);
    return kNoValue;
  }

  // Out of bounds, a load gives any element and a store changes any or none.
  Value access_elements(Value value, const Array& array) {
    const Reach elements = reach(value);
    const Value offset = mapped_source(value, 0);
    const bool is_load = old_.op(value) == Op::load_private;
    Value loaded = builder_.undef(type_of(value));
    for (uint32_t i = 0; i < elements.count(); ++i) {
      const uint32_t byte = elements.byte(i);
      const Variable element = array.cells[byte / array.cell_bytes].variable;
      const auto choose = [&](Value chosen, Value otherwise) {
        return builder_.select(builder_.ieq(offset, builder_.u32(byte)), chosen, otherwise);
      };
      const Value current = variables_.read(element);
      if (is_load) {
        loaded = i == 0 ? current : choose(current, loaded);
      } else {
        const Value data = mapped_source(value, 1);
        variables_.write(element, elements.count() == 1 ? data : choose(data, current));
      }
    }
    return loaded;
  }

  std::span<const Bounds> bounds_;
  std::span<Array> arrays_;
};

}  // namespace

Shader lower_private_arrays(const Shader& shader, RewriteGate& gate) {
  const Uses uses = analyze_uses(shader);
  return PrivateArrayLowering(shader, uses, gate).run();
}

}  // namespace scoria::nir
