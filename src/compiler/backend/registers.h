// The allocator's state: where each value is, and which register a new one should get.
#pragma once

#include "compiler/backend/affinity.h"
#include "compiler/backend/allocate.h"
#include "compiler/backend/rearrange.h"

namespace scoria::backend {

// A value away from its home, the register that it was first given. Few are, so the state at a
// block's boundary is a short list of these.
struct Displacement {
  Temp temp;
  uint16_t position;
};

class Registers {
 public:
  Registers(const Program& program, const Liveness& liveness,
            const PerFile<RegisterBudget>& budget);

  unsigned position(Temp temp) const { return places_[temp.id()].current; }
  unsigned home(Temp temp) const { return places_[temp.id()].home; }
  PerFile<unsigned> highest() const { return {files_.vector.highest, files_.scalar.highest}; }

  void enter_block(File file, std::span<const Temp> live, std::span<const Displacement> displaced);
  std::span<const Displacement> displacements(File file) const;

  bool is_free(RegClass reg_class, unsigned position) const {
    return !files_[reg_class.file()].used.overlaps(position, program_.footprint(reg_class));
  }
  // Free, aligned and in the part of the file that is in use. `position` may be anything.
  bool fits(RegClass reg_class, unsigned position) const {
    return is_valid(reg_class, position) && is_free(reg_class, position);
  }

  // A free register, or kNoRegister. `nearby` would save a copy from an operand.
  unsigned choose(Temp temp, unsigned nearby) const {
    if (affinities_.of_temp[temp.id()].group) {
      const unsigned position = choose_in_group(temp, nearby);
      if (position != kNoRegister) return position;
    }
    return fits(temp.reg_class(), nearby) ? nearby : find_gap(temp.reg_class());
  }
  // Where the temp's group has a place for it, free or not, or kNoRegister.
  unsigned wish(Temp temp) const {
    const Membership member = affinities_.of_temp[temp.id()];
    const unsigned base = affinities_.groups[member.group].base;
    return base == kNoRegister ? base : base + member.offset;
  }

  // For a definition, and for a value that moves.
  void put(Temp temp, unsigned position) {
    Place& place = places_[temp.id()];
    place.current = static_cast<uint16_t>(position);
    if (place.home == kNoRegister) {
      place.home = place.current;
      if (affinities_.of_temp[temp.id()].group) settle_group(temp, position);
    }
    occupy(temp);
    count_use(temp.reg_class(), position);
  }
  void release(Temp temp) {
    files_[temp.file()].used.remove(position(temp), program_.footprint(temp.reg_class()));
  }
  // Leads the values that reach the back edge of a loop phi to its register.
  void follow_loop_phi(const Instr& phi);

  // Appends a claim for each value in the file, to stay where it is throughout.
  void claim_live(File file, Vec<Claim>& claims) const;
  // Finds a place for every claim, and moves the first `live_count`, which claim_live made.
  void rearrange(File file, std::span<Claim> claims, uint32_t live_count);

 private:
  struct Place {
    uint16_t current = kNoRegister;
    uint16_t home = kNoRegister;
  };

  struct FileState {
    FileState(Arena& arena, unsigned first_end, unsigned hard_limit)
        : displaced(arena), end(first_end), limit(hard_limit) {}

    RegisterSet used;
    RegisterSet reserved;  // For members of groups that are still to come. Others avoid it.
    Vec<Temp> displaced;   // May also hold values that died or went home.
    unsigned end;          // Of the part in use.
    unsigned limit;
    unsigned highest = 0;
    std::array<Temp, kMaxFileSize> starting_at;
  };

  bool is_valid(RegClass reg_class, unsigned position) const {
    const unsigned end = class_end(program_, reg_class, files_[reg_class.file()].end);
    return position < end && position + program_.footprint(reg_class) <= end &&
           (position & (program_.alignment(reg_class) - 1)) == 0;
  }

  unsigned find_gap(RegClass reg_class) const {
    const FileState& state = files_[reg_class.file()];
    const unsigned size = program_.footprint(reg_class);
    const unsigned alignment = program_.alignment(reg_class);
    const unsigned end = class_end(program_, reg_class, state.end);
    const unsigned position = state.used.find_gap(state.reserved, size, alignment, end);
    return position != kNoRegister ? position : state.used.find_gap({}, size, alignment, end);
  }

  void occupy(Temp temp) {
    FileState& state = files_[temp.file()];
    const Place place = places_[temp.id()];
    state.used.add(place.current, program_.footprint(temp.reg_class()));
    state.starting_at[place.current] = temp;
    if (place.current != place.home) state.displaced.push_back(temp);
  }

  void count_use(RegClass reg_class, unsigned position) {
    FileState& state = files_[reg_class.file()];
    const unsigned end = position + program_.footprint(reg_class);
    if (end > state.highest && end <= state.limit) state.highest = end;
  }

  unsigned choose_in_group(Temp temp, unsigned nearby) const;
  void settle_group(Temp temp, unsigned position);
  void reserve(const Group& group, bool reserved);

  const Program& program_;
  std::span<Place> places_;
  Affinities affinities_;
  PerFile<FileState> files_;
};

}  // namespace scoria::backend
