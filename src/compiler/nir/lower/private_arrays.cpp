#include "compiler/nir/lower/private_arrays.h"

#include <algorithm>

#include "compiler/nir/analysis/offset.h"
#include "compiler/nir/rewriter.h"
#include "util/bits.h"
#include "util/error.h"

namespace scoria::nir {
namespace {

// Each element that an index may reach costs a comparison and a select.
constexpr uint32_t kMaxSelectedElements = 16;
constexpr uint32_t kMaxPromotedElements = 4096;
constexpr uint32_t kArrayAlignment = 16;

struct Array {
  Type element;
  uint32_t bytes = 0;
  uint32_t base = 0;  // In the one array that is left.
  bool is_read = false;
  bool in_memory = false;
  std::span<Variable> elements;
};

// The elements that an offset may name: every `step`th byte offset from `first` up to `last`.
struct Reach {
  uint32_t first;
  uint32_t last;
  uint32_t step;

  uint32_t count() const { return first > last ? 0 : (last - first) / step + 1; }
};

Reach reach_of(const Array& array, const SplitOffset& offset, Bounds base) {
  const uint32_t size = array.element.bytes();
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
    for (const Value value : values(shader)) {
      if (uses.live[value] && is_access(value)) note_access(value);
    }
    place_arrays();
  }

 private:
  bool is_access(Value value) const {
    return old_.op(value) == Op::load_private || old_.op(value) == Op::store_private;
  }

  Reach reach(Value access) const {
    const SplitOffset offset = split_offset(old_, old_.source(access, 0));
    return reach_of(arrays_[old_[access].access().object], offset, bounds_[offset.base]);
  }

  void note_access(Value access) {
    Array& array = arrays_[old_[access].access().object];
    const bool is_load = old_.op(access) == Op::load_private;
    const Type type = old_.type(is_load ? access : old_.source(access, 1));
    array.is_read |= is_load;
    if (array.element == Type()) array.element = type;
    const bool is_element = type == array.element && type.components() == 1 &&
                            type.bytes() <= array.bytes &&
                            type.bytes() <= 1U << old_[access].access().alignment_log2;
    array.in_memory |= !is_element || array.bytes / type.bytes() > kMaxPromotedElements ||
                       reach(access).count() > kMaxSelectedElements;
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
      array.elements = old_.arena().array<Variable>(array.bytes / array.element.bytes());
      for (Variable& element : array.elements) element = variables_.declare(array.element);
    }
    if (bytes > UINT32_MAX) fail(ErrorKind::unsupported, "the private arrays exceed 4 GiB");
    new_.interface.private_arrays =
        Vec<PrivateArray>(old_.arena(), bytes ? 1 : 0, {low_word(bytes)});
  }

  Value visit(Value value) override {
    if (!is_access(value)) return copy(value);
    const Array& array = arrays_[old_[value].access().object];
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
    Value loaded = builder_.undef(array.element);
    for (uint32_t i = 0; i < elements.count(); ++i) {
      const uint32_t byte = elements.first + i * elements.step;
      const Variable element = array.elements[byte / array.element.bytes()];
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
