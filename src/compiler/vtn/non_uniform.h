// Keeps descriptors uniform where the lanes may index an array of them differently.
#pragma once

#include "compiler/vtn/context.h"

namespace scoria::vtn {

// Builds a loop. Each trip serves the lanes whose `elements` equal those of the first lane left: it
// replaces them with uniform values and calls `access()`, which sets `results`.
template <typename Access>
void serve_in_turns(Context& context, std::span<Value* const> elements, std::span<Value> results,
                    const Access& access) {
  Builder& builder = context.builder;
  for (Value* element : elements) *element = context.visible(*element);
  builder.begin_loop();
  Value is_served = kNoValue;
  for (Value* element : elements) {
    const Value own = std::exchange(*element, builder.read_first(*element));
    const Value is_same = builder.ieq(own, *element);
    is_served = is_served ? builder.iand(is_served, is_same) : is_same;
  }
  builder.begin_if(is_served);
  access();
  builder.end_if();
  for (Value& result : results) result = context.visible(result);
  builder.break_if(is_served);
  builder.end_loop();
  for (Value& result : results) result = context.visible(result);
}

}  // namespace scoria::vtn
