#include "compiler/backend/rearrange.h"

#include <algorithm>
#include <tuple>

#include "util/error.h"

namespace scoria::backend {
namespace {

// Each half has one owner before the instruction and one after it, and a fixed operand may be
// claimed twice.
constexpr unsigned kMaxClaims = 3 * kMaxFileSize;
constexpr std::array kSides = {Claim::before, Claim::after};

// Who holds each half, at the two sides of the instruction.
class Layout {
 public:
  Layout(const Program& program, std::span<Claim> claims, unsigned end)
      : program_(program), claims_(claims), end_(end) {
    SCORIA_ASSERT(claims.size() <= kMaxClaims);
    std::fill_n(pinned_.begin(), claims.size(), false);
  }

  bool displace() {
    if (!place_fixed()) return false;
    for (unsigned i = 0; i < claims_.size(); ++i) {
      const Claim& claim = claims_[i];
      if (claim.fixed) continue;
      if (claim.to == claim.from && claim.to != kNoRegister && is_free(i, claim.to)) {
        place(i, claim.to);
      } else {
        homeless_[homeless_count_++] = i;
      }
    }
    while (homeless_count_ > 0) {
      if (!find_home(take_largest())) return false;
    }
    return commit();
  }

  // Halves from the bottom, and above them what lives on one side only. The other whole registers
  // go from the top. Falling alignment leaves no holes.
  bool compact() {
    if (!place_fixed()) return false;
    for (unsigned i = 0; i < claims_.size(); ++i) {
      if (!claims_[i].fixed) homeless_[homeless_count_++] = i;
    }
    const auto rank = [&](unsigned i) {
      return std::tuple(!reg_class(i).is_half(), claims_[i].lifetime != Claim::throughout,
                        -static_cast<int>(program_.alignment(reg_class(i))), i);
    };
    const std::span order(homeless_.data(), homeless_count_);
    std::sort(order.begin(), order.end(),
              [&](unsigned a, unsigned b) { return rank(a) < rank(b); });
    for (const unsigned i : order) {
      const bool from_top = !reg_class(i).is_half() && claims_[i].lifetime == Claim::throughout;
      const unsigned position = from_top ? highest_gap(i) : lowest_gap(i);
      if (position == kNoRegister) return false;
      place(i, position);
    }
    return commit();
  }

 private:
  struct Side {
    RegisterSet used;
    std::array<uint16_t, kMaxFileSize> owner;  // Where `used`.
  };

  RegClass reg_class(unsigned i) const { return claims_[i].temp.reg_class(); }
  unsigned size(unsigned i) const { return program_.footprint(reg_class(i)); }
  unsigned end(unsigned i) const { return class_end(program_, reg_class(i), end_); }
  Side& side(Claim::Lifetime which) { return which == Claim::before ? before_ : after_; }

  bool place_fixed() {
    for (unsigned i = 0; i < claims_.size(); ++i) {
      if (!claims_[i].fixed) continue;
      if (!is_free(i, claims_[i].to)) return false;
      place(i, claims_[i].to);
      pinned_[i] = true;
    }
    return true;
  }

  bool is_free(unsigned i, unsigned position) {
    return std::none_of(kSides.begin(), kSides.end(), [&](Claim::Lifetime which) {
      return (claims_[i].lifetime & which) && side(which).used.overlaps(position, size(i));
    });
  }

  void place(unsigned i, unsigned position) {
    positions_[i] = static_cast<uint16_t>(position);
    for (const Claim::Lifetime which : kSides) {
      if (!(claims_[i].lifetime & which)) continue;
      side(which).used.add(position, size(i));
      std::fill_n(side(which).owner.begin() + position, size(i), i);
    }
  }

  void evict(unsigned i) {
    for (const Claim::Lifetime which : kSides) {
      if (claims_[i].lifetime & which) side(which).used.remove(positions_[i], size(i));
    }
    homeless_[homeless_count_++] = i;
  }

  unsigned take_largest() {
    uint16_t* const first = homeless_.data();
    uint16_t* const largest = std::max_element(
        first, first + homeless_count_, [&](unsigned a, unsigned b) { return size(a) < size(b); });
    return std::exchange(*largest, homeless_[--homeless_count_]);
  }

  unsigned lowest_gap(unsigned i) const {
    const RegisterSet& first = claims_[i].lifetime & Claim::before ? before_.used : after_.used;
    const RegisterSet& last = claims_[i].lifetime & Claim::after ? after_.used : before_.used;
    return first.find_gap(last, size(i), program_.alignment(reg_class(i)), end(i));
  }

  unsigned highest_gap(unsigned i) {
    const int alignment = static_cast<int>(program_.alignment(reg_class(i)));
    for (int position = static_cast<int>(end(i) - size(i)) & -alignment; position >= 0;
         position -= alignment) {
      if (is_free(i, position)) return position;
    }
    return kNoRegister;
  }

  // A claim that evicts others is pinned, so the search ends.
  bool find_home(unsigned i) {
    const unsigned wish = claims_[i].to;
    unsigned position = wish != kNoRegister && is_free(i, wish) ? wish : lowest_gap(i);
    if (position == kNoRegister) {
      position = cheapest_range(i);
      if (position == kNoRegister) return false;
      for_each_obstacle(i, position, [&](unsigned other) { evict(other); });
      pinned_[i] = true;
    }
    place(i, position);
    return true;
  }

  template <typename Function>
  void for_each_obstacle(unsigned i, unsigned position, Function&& function) {
    for (const Claim::Lifetime which : kSides) {
      if (!(claims_[i].lifetime & which)) continue;
      const Side& holders = side(which);
      for (unsigned half = holders.used.next(position); half < position + size(i);) {
        const unsigned other = holders.owner[half];
        function(other);
        half = holders.used.next(positions_[other] + size(other));
      }
    }
  }

  unsigned cheapest_range(unsigned i) {
    constexpr unsigned kImpossible = 1U << 20;
    unsigned best = kNoRegister;
    unsigned best_cost = kImpossible;
    const unsigned alignment = program_.alignment(reg_class(i));
    for (unsigned position = 0; position + size(i) <= end(i); position += alignment) {
      unsigned cost = 0;
      for_each_obstacle(i, position, [&](unsigned other) {
        cost += pinned_[other] ? kImpossible : eviction_cost(i, other);
      });
      if (cost < best_cost) {
        best = position;
        best_cost = cost;
      }
    }
    return best;
  }

  // Larger values cost more than their moves, since they may have to evict in turn. One that is as
  // hard to place as the claim itself only passes the problem on.
  unsigned eviction_cost(unsigned i, unsigned other) const {
    constexpr unsigned kNoProgress = 1U << 10;
    const bool as_long = (claims_[other].lifetime & claims_[i].lifetime) == claims_[i].lifetime;
    const bool as_hard = as_long && size(other) >= size(i) && end(other) <= end(i);
    return 2 * size(other) - 1 + (as_hard ? kNoProgress : 0);
  }

  bool commit() {
    for (unsigned i = 0; i < claims_.size(); ++i) claims_[i].to = positions_[i];
    return true;
  }

  const Program& program_;
  std::span<Claim> claims_;
  unsigned end_;
  Side before_;
  Side after_;
  std::array<uint16_t, kMaxClaims> positions_;
  std::array<bool, kMaxClaims> pinned_;
  std::array<uint16_t, kMaxClaims> homeless_;
  unsigned homeless_count_ = 0;
};

}  // namespace

bool displace(const Program& program, std::span<Claim> claims, unsigned end) {
  return Layout(program, claims, end).displace();
}

bool compact(const Program& program, std::span<Claim> claims, unsigned end) {
  return Layout(program, claims, end).compact();
}

}  // namespace scoria::backend
