// The state of instruction selection, whose topics each have a file.
//
// nir's values have a size but no type. Each is made as an integer or as a float, whichever its op
// gives, and is cast where a user wants the other. A size that the model lacks is held in an i32
// whose upper bits are zero.
#pragma once

#include "compiler/dxil/isel/resources.h"

namespace scoria::nir {
struct ImageOperation;
}

namespace scoria::dxil {

// Whether an ALU op gives a float. For select it depends.
bool gives_real(nir::Op op);

// DXIL's number for an atomic on a resource.
uint32_t atomic_code(nir::Atomic atomic);

class Selector {
 public:
  Selector(const nir::Shader& shader, const Layout& layout, Program& program);

  void run();

 private:
  // A value as an integer or as a float. It can be used while its region is open.
  struct Held {
    Value value = kNoValue;
    uint32_t region = 0;
  };

  struct Selected {
    std::array<Held, 2> held;    // As an integer, and as a float.
    Value structure = kNoValue;  // Has the components of a vector that is no `vec`.
    bool counts_faces = false;   // It is the size of an image, with six layers for each cube.
    bool is_real = false;
  };

  // An if or a loop that has not ended.
  struct Frame {
    Block next;  // The else, or the head of the loop.
    Block end;
    uint32_t outer_region;
    uint32_t first_phi = 0;  // Of the loop, among the instructions.
    // The blocks that lead to the end, and from each of them a value for each phi.
    std::vector<Block> exits;
    std::vector<Value> incoming;
  };

  // selector.cpp
  void choose_types();
  void start();
  void select(nir::Value value);
  [[noreturn]] void refuse(nir::Value value) const;
  bool is_native(unsigned bits) const;
  Type type_for(unsigned bits, bool real) const;
  Type own_type(nir::Value value) const;
  Value as(nir::Value value, bool real);
  Value integer(nir::Value value) { return value ? as(value, false) : kNoValue; }
  Value real(nir::Value value) { return value ? as(value, true) : kNoValue; }
  Value component(nir::Value vector, unsigned index, bool real);
  Value cast(Value value, Type type);
  void define(nir::Value value, Value result);
  void define_members(nir::Value value, Value structure);
  Value member_of(nir::Value vector, unsigned index);
  Value member(Value structure, unsigned index);
  Value emit(const Opcode& opcode, Type type, std::initializer_list<Value> operands);
  Value binary(const Opcode& opcode, Value a, Value b) { return emit(opcode, type_of(a), {a, b}); }
  Value call(const Intrinsic& intrinsic, Type overload, std::span<const Value> arguments);
  Value call(const Intrinsic& intrinsic, Type overload, std::initializer_list<Value> arguments) {
    return call(intrinsic, overload, std::span(arguments));
  }
  Type type_of(Value value) const { return module_.type_of(value); }
  Value i8(uint32_t value) { return module_.constant(kI8, value); }
  Value i32(uint32_t value) { return module_.i32(value); }

  // control_flow.cpp
  void select_marker(nir::Value marker);
  void begin_if(nir::Value marker);
  void begin_loop(const nir::Construct& loop);
  void break_if(nir::Value marker);
  void end_loop(const nir::Construct& loop);
  void note_exit(const nir::Construct& construct);
  void end_construct(const nir::Construct& construct);
  void open_region();
  void jump(Block target);
  void branch(Value condition, Block if_true, Block if_false);

  // alu.cpp
  Value select_alu(nir::Value value);
  Value select_by_table(nir::Value value);
  Value shift(const Opcode& opcode, nir::Value shifted, nir::Value count);
  Value divide(const Opcode& opcode, nir::Value dividend, nir::Value divisor);
  Value find_highest_bit(const Intrinsic& intrinsic, nir::Value source);
  Value resize(nir::Value source, unsigned bits, bool is_signed);
  Value resize_real(nir::Value source, unsigned bits);
  Value take_word(nir::Value wide, bool upper);
  Value join_words(nir::Value joined, bool real);

  // memory.cpp
  void select_access(nir::Value value);
  void load_buffer(nir::Value value);
  void store_buffer(nir::Value value);
  Value in_range(Value index, uint32_t count);
  Value load_row(const Resource& buffer, Value handle, Value row);
  Value cell_pointer(nir::Value access, Type cell);
  Value cells_of(nir::Op op, Type cell);
  Value add_shared_array(std::string name, Type cell, uint32_t bytes);
  void barrier(nir::Barrier barrier);

  // images.cpp
  void select_image(nir::Value value);
  Value load_texel(const nir::ImageOperation& operation);
  void store_texel(const nir::ImageOperation& operation);
  Value texel_atomic(const nir::ImageOperation& operation);
  Value sample(const nir::ImageOperation& operation);
  Value gather(const nir::ImageOperation& operation);
  std::vector<Value> sampling_arguments(const nir::ImageOperation& operation, unsigned offsets);
  void query(nir::Value value, const nir::ImageOperation& operation);

  // waves.cpp
  void select_wave_op(nir::Value value);
  Value reduce(nir::Value value);
  Value number_waves();

  const nir::Shader& shader_;
  const Layout& layout_;
  Program& program_;
  Module& module_;
  Intrinsics intrinsics_;
  Resources resources_;
  std::span<Selected> selected_;
  bool is_exact_ = false;  // Of the instruction that is being selected.

  std::vector<Frame> frames_;
  std::vector<bool> open_regions_ = {true};
  uint32_t region_ = 0;

  Value push_constants_ = kNoValue;  // Handles.
  Value dispatch_ = kNoValue;
  Value shared_cells_ = kNoValue;  // Pointers to arrays.
  Value private_cells_ = kNoValue;
  Value constant_cells_ = kNoValue;
  Value wave_index_ = kNoValue;
};

}  // namespace scoria::dxil
