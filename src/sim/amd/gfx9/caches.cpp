// How GFX9's packets name the caches. TC is L2, and TCL1 the vector cache; nothing lies between
// them.
#include "sim/amd/caches.h"

#include "amd/gfx9/hw/layouts.h"

namespace scoria::sim::amd {
namespace {

namespace gfx9 = scoria::amd::pm4::gfx9;

// With `tc_md_action`, only the metadata of compressed surfaces is meant. A write-back alone works
// only on the memory types that `tc_nc_action` names, which are all that drivers use.
template <typename Actions>
CacheRequest read_actions(const Actions& actions) {
  const bool invalidates = actions.tc_action && !actions.tc_md_action;
  return {.invalidate_vector = actions.tcl1_action,
          .invalidate_l1 = true,
          .invalidate_l2 = invalidates,
          .clean_l2 = actions.tc_wb_action && (invalidates || actions.tc_nc_action)};
}

CacheRequest read_acquire(const uint32_t* body) {
  const auto packet = gfx9::AcquireMem::unpack(body);
  CacheRequest request = read_actions(packet.caches);
  request.invalidate_instructions = packet.caches.sh_icache_action;
  request.invalidate_scalar = packet.caches.sh_kcache_action;
  request.holds_prefetch = !packet.in_me;
  return request;
}

CacheRequest read_release(const uint32_t* body) {
  return read_actions(gfx9::ReleaseMem::unpack(body));
}

}  // namespace

const CacheDialect kGfx9Caches = {read_acquire, read_release};

}  // namespace scoria::sim::amd
