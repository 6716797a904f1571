// What machine instructions read and write. Sizes and positions count in 16-bit halves: the 32-bit
// register n is at position 2n.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace scoria::backend {

enum class File : uint8_t {
  vector,  // A value per lane. Lives on the logical CFG; a write changes the active lanes only.
  scalar,  // A value per wave. Lives on the linear CFG.
};
constexpr std::array<File, 2> kFiles = {File::vector, File::scalar};

template <typename T>
struct PerFile {
  T vector;
  T scalar;

  constexpr T& operator[](File file) { return file == File::vector ? vector : scalar; }
  constexpr const T& operator[](File file) const { return file == File::vector ? vector : scalar; }
};

constexpr unsigned kHalvesPerWord = 2;
constexpr unsigned kMaxFileSize = 512;

class RegClass {
 public:
  static constexpr unsigned kMaxSize = 63;

  constexpr RegClass() = default;
  // Whole 32-bit registers. A packed pair of 16-bit values is one of these.
  static constexpr RegClass words(File file, unsigned count) {
    return from_bits(file_bit(file) | count * kHalvesPerWord);
  }
  // 16-bit registers, which may start at an odd position.
  static constexpr RegClass halves(File file, unsigned count) {
    return from_bits(file_bit(file) | kHalfBit | count);
  }
  static constexpr RegClass from_bits(unsigned bits) {
    return std::bit_cast<RegClass>(static_cast<uint8_t>(bits));
  }

  constexpr File file() const { return static_cast<File>(bits_ >> kFileShift); }
  constexpr bool is_half() const { return bits_ & kHalfBit; }
  constexpr unsigned size() const { return bits_ & kMaxSize; }
  constexpr unsigned word_count() const { return (size() + 1) / kHalvesPerWord; }
  constexpr RegClass in(File file) const {
    return from_bits(file_bit(file) | (bits_ & (kHalfBit | kMaxSize)));
  }
  constexpr unsigned bits() const { return bits_; }
  constexpr bool operator==(const RegClass&) const = default;

 private:
  static constexpr unsigned kHalfBit = 64;
  static constexpr unsigned kFileShift = 7;
  static constexpr unsigned file_bit(File file) {
    return static_cast<unsigned>(file) << kFileShift;
  }

  uint8_t bits_ = 0;
};

constexpr RegClass vector_class(unsigned words) { return RegClass::words(File::vector, words); }
constexpr RegClass scalar_class(unsigned words) { return RegClass::words(File::scalar, words); }

// An SSA value. Ids are dense and start at 1; the default Temp is "none".
class Temp {
 public:
  static constexpr uint32_t kMaxId = (1U << 24) - 1;

  constexpr Temp() = default;
  constexpr Temp(uint32_t id, RegClass reg_class) : bits_(id << 8 | reg_class.bits()) {}

  constexpr uint32_t id() const { return bits_ >> 8; }
  constexpr RegClass reg_class() const { return RegClass::from_bits(bits_); }
  constexpr File file() const { return reg_class().file(); }
  constexpr unsigned size() const { return reg_class().size(); }
  constexpr explicit operator bool() const { return id() != 0; }
  constexpr bool operator==(const Temp&) const = default;

 private:
  uint32_t bits_ = 0;
};

enum class Constraint : uint8_t {
  none,
  // Precoloured at `reg`. Outside `entry`, allocation is sure to succeed only if that register
  // lies above the limit, as vcc does.
  fixed,
  // The rest are for definitions only.
  prefer_register,  // Takes `reg` if it is free, even above the limit.
  prefer_operand,   // Takes the register of `operand_index` if that value dies here.
  // Shares the register of `operand_index`: undef, or a temp of the same class that is neither
  // fixed nor tied to another definition. The allocator copies a value that lives on.
  tied,
};

// An operand or a definition.
struct Operand {
  enum class Kind : uint8_t {
    undef,  // Any value, at no cost. As a definition: a part of a split that nobody reads.
    temp,
    constant,  // 32 bits, sign-extended to a wider class.
    special,   // A register that the target numbers and the allocator never touches.
  };

  uint32_t data = 0;      // The temp, the constant, or the number of the special register.
  uint16_t reg = 0;       // Of a temp: its position once allocated. Of the others: their class.
  uint8_t modifiers = 0;  // The target's.
  Kind kind : 2 = Kind::undef;
  // Set by liveness. An operand's value is not read again; a definition's is never read.
  bool kill : 1 = false;
  // A definition that is written before the operands have been read. No definition of such an
  // instruction, or of one with a tie, overlaps an operand that it is not tied to.
  bool early_clobber : 1 = false;
  uint8_t rule : 4 = 0;  // See constraint() and operand_index().

  static constexpr unsigned kMaxOperandIndex = 5;

  constexpr Operand() = default;
  // Implicit, as a temp is the usual operand.
  constexpr Operand(Temp temp) : data(std::bit_cast<uint32_t>(temp)), kind(Kind::temp) {}

  static constexpr Operand undef(RegClass reg_class) { return {Kind::undef, 0, reg_class}; }
  // Only the size of the class matters.
  static constexpr Operand constant(uint32_t value, RegClass reg_class = scalar_class(1)) {
    return {Kind::constant, value, reg_class};
  }
  static constexpr Operand special(uint32_t number, RegClass reg_class = scalar_class(1)) {
    return {Kind::special, number, reg_class};
  }
  // A definition of a special register that nobody reads, and that keeps no instruction alive.
  static constexpr Operand clobber(uint32_t number, RegClass reg_class = scalar_class(1)) {
    Operand result = special(number, reg_class);
    result.kill = true;
    return result;
  }

  // These return a changed copy: Definition(temp).tied_to(2).
  constexpr Operand fixed_at(unsigned position) const { return with(kFixed, position); }
  constexpr Operand preferring_register(unsigned position) const { return with(kHint, position); }
  constexpr Operand preferring_operand(unsigned index) const { return with(kPrefer + index, reg); }
  constexpr Operand tied_to(unsigned index) const { return with(kTied + index, reg); }
  constexpr Operand clobbering_early() const {
    Operand result = *this;
    result.early_clobber = true;
    return result;
  }

  constexpr bool is_undef() const { return kind == Kind::undef; }
  constexpr bool is_temp() const { return kind == Kind::temp; }
  constexpr bool is_constant() const { return kind == Kind::constant; }
  constexpr bool is_special() const { return kind == Kind::special; }
  constexpr Temp temp() const { return std::bit_cast<Temp>(data); }
  constexpr uint32_t id() const { return temp().id(); }
  constexpr RegClass reg_class() const { return RegClass::from_bits(is_temp() ? data : reg); }
  constexpr File file() const { return reg_class().file(); }
  constexpr unsigned size() const { return reg_class().size(); }

  constexpr bool is_fixed() const { return rule == kFixed; }
  constexpr bool is_tied() const { return rule >= kTied; }
  constexpr Constraint constraint() const {
    if (rule < kPrefer) return static_cast<Constraint>(rule);
    return is_tied() ? Constraint::tied : Constraint::prefer_operand;
  }
  constexpr unsigned operand_index() const { return rule - (is_tied() ? kTied : kPrefer); }

 private:
  static constexpr unsigned kFixed = static_cast<unsigned>(Constraint::fixed);
  static constexpr unsigned kHint = static_cast<unsigned>(Constraint::prefer_register);
  static constexpr unsigned kPrefer = kHint + 1;
  static constexpr unsigned kTied = kPrefer + kMaxOperandIndex + 1;

  constexpr Operand(Kind new_kind, uint32_t value, RegClass reg_class)
      : data(value), reg(static_cast<uint16_t>(reg_class.bits())), kind(new_kind) {}

  constexpr Operand with(unsigned new_rule, unsigned position) const {
    Operand result = *this;
    result.rule = new_rule;
    result.reg = static_cast<uint16_t>(position);
    return result;
  }
};
static_assert(sizeof(Operand) == 8);

using Definition = Operand;

}  // namespace scoria::backend
