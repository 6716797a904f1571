#include "sim/core/record.h"

#include "support/catch.h"

namespace scoria::sim {
namespace {

TEST_CASE("the form of an instruction keeps its modifiers and drops its numbers") {
  CHECK(instruction_form("v_fma_f32 v12, -|s3|, 0x3f80, v1.h mul:2") ==
        "v_fma_f32 vN, -|sN|, N, vN.h mul:N");
  CHECK(instruction_form("image_load v[0:3], v4, s[8:15] dmask:0xf dim:SQ_RSRC_IMG_2D") ==
        "image_load v[N:N], vN, s[N:N] dmask:N dim:SQ_RSRC_IMG_2D");
  CHECK(instruction_form("(sy)(rpt2)cov.f32f16 hr0.x, (r)c<a0.x + 4>") ==
        "(sy)(rpt2)cov.f32f16 hrN, (r)c<a0.x + N>");
}

}  // namespace
}  // namespace scoria::sim
