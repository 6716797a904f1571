"""Every nir op, declared once.

The enum, the table of properties, the builder's methods and the evaluator are generated from this
file. Values have a size but no type: an op decides how it reads the bits.

A signature such as "N N -> 1" gives the size of each source and of the result:

    1, 32, 64   a scalar of that many bits
    N           the same size wherever it stands in the signature
    M           the result's size, which the caller chooses
    V           any scalar or vector; as a result, the caller chooses it
    ...         any number of sources
"""

from dataclasses import dataclass
from typing import Literal

Immediate = Literal[
    "none", "number", "access", "barrier", "reduction", "construct", "image", "slot", "weights"
]
Divergence = Literal["like_sources", "uniform", "divergent"]
# How an op's expression sees a source or the result: unsigned, signed, float or plain boolean.
Reading = Literal["u", "i", "f", "b"]


@dataclass(frozen=True)
class Op:
    name: str
    sources: tuple[str, ...]
    result: str
    immediate: Immediate = "none"
    divergence: Divergence = "like_sources"
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    traits: tuple[str, ...] = ()
    cost: int = 1  # Roughly, in machine instructions.
    readings: str = ""  # A Reading for each source, then one for the result.
    expression: str = ""  # C++ over a, b, c and their size `bits`; see evaluate.cpp.


OPS: list[Op] = []


def declare(
    name: str,
    signature: str,
    immediate: Immediate = "none",
    divergence: Divergence = "like_sources",
    reads: str = "",
    writes: str = "",
    traits: str = "",
    cost: int = 1,
    readings: str = "",
    expression: str = "",
) -> None:
    sources, _, result = signature.partition("->")
    OPS.append(
        Op(
            name,
            tuple(sources.split()),
            result.strip(),
            immediate,
            divergence,
            tuple(reads.split()),
            tuple(writes.split()),
            tuple(traits.split()),
            cost,
            readings,
            expression,
        )
    )


def alu(
    name: str, signature: str, readings: str, expression: str, traits: str = "", cost: int = 1
) -> None:
    """An op whose result follows from its sources alone, in each component."""
    traits += " alu speculatable" + (" floating" if "f" in readings else "")
    declare(name, signature, traits=traits, cost=cost, readings=readings, expression=expression)


def among_lanes(
    name: str, signature: str, divergence: Divergence, immediate: Immediate = "none", cost: int = 1
) -> None:
    """An op whose result depends on which lanes of the subgroup are active."""
    declare(name, signature, immediate, divergence, reads="lanes", traits="subgroup", cost=cost)


# Values that have no place in the order of the program. The builder has its own methods for them.
declare("nop", "", traits="placeless custom", cost=0)
declare("constant", "-> M", divergence="uniform", traits="placeless custom", cost=0)
declare("undef", "-> V", divergence="uniform", traits="placeless custom", cost=0)
declare("phi", "N N -> N", "construct", traits="placeless custom phi")  # then, else
declare("loop_phi", "N N -> N", "construct", traits="placeless custom phi")  # first, next
declare("exit_phi", "... -> M", "construct", traits="placeless custom phi")  # one for each break

# Control flow; see shader.h.
declare("begin_if", "1", "construct", writes="lanes", traits="marker custom")
declare("begin_else", "", "construct", writes="lanes", traits="marker custom")
declare("end_if", "", "construct", writes="lanes", traits="marker custom")
declare("begin_loop", "", "construct", writes="lanes", traits="marker custom")
declare("break_if", "1", "construct", writes="lanes", traits="marker custom")
declare("end_loop", "", "construct", writes="lanes", traits="marker custom")

# Vectors exist only on their way to and from memory. The immediate is the component.
declare("vec", "... -> V", traits="speculatable custom", cost=0)
declare("extract", "V -> M", "number", traits="speculatable custom", cost=0)

# Integers. Arithmetic wraps, and a shift takes its count modulo the size.
alu("iadd", "N N -> N", "uuu", "a + b", "commutative")
alu("isub", "N N -> N", "uuu", "a - b")
alu("imul", "N N -> N", "uuu", "a * b", "commutative", cost=2)
alu("umul_high", "N N -> N", "uuu", "multiply_high(a, b, bits)", "commutative", cost=2)
alu("imul_high", "N N -> N", "iii", "multiply_high(a, b, bits)", "commutative", cost=2)
# Dividing by zero gives any value. irem has the sign of a, and imod that of b.
alu("udiv", "N N -> N", "uuu", "b == 0 ? 0 : a / b", cost=20)
alu("umod", "N N -> N", "uuu", "b == 0 ? 0 : a % b", cost=20)
alu("idiv", "N N -> N", "iii", "divide(a, b)", cost=25)
alu("irem", "N N -> N", "iii", "remainder_like_dividend(a, b)", cost=25)
alu("imod", "N N -> N", "iii", "remainder_like_divisor(a, b)", cost=30)
alu("iabs", "N -> N", "iu", "a < 0 ? -as_unsigned(a) : as_unsigned(a)")
alu("imin", "N N -> N", "iii", "a < b ? a : b", "commutative")
alu("imax", "N N -> N", "iii", "a < b ? b : a", "commutative")
alu("umin", "N N -> N", "uuu", "a < b ? a : b", "commutative")
alu("umax", "N N -> N", "uuu", "a < b ? b : a", "commutative")
alu("ishl", "N 32 -> N", "uuu", "a << (b % bits)")
alu("ushr", "N 32 -> N", "uuu", "a >> (b % bits)")
alu("ishr", "N 32 -> N", "iui", "a >> (b % bits)")

# The sum of c and the four products of the bytes of a and b.
alu("udot4x8", "32 32 32 -> 32", "uuuu", "dot_product<uint8_t>(a, b) + c", "commutative")
alu("idot4x8", "32 32 32 -> 32", "uuuu", "dot_product<int8_t>(a, b) + c", "commutative")

# A target sees these only if it asks for them. uhadd is half of a sum that does not wrap.
alu("uhadd", "32 32 -> 32", "uuu", "(a + b) >> 1", "commutative on_request")
# An ishl that turns a buffer's index into bytes. Rules keep the index whole, so hardware with
# larger units can take it as it is: if the shift drops a bit, the access is out of bounds.
alu("scale_index", "32 32 -> 32", "uuu", "a << (b % 32)", "on_request")

# Bits. These four and select are the only arithmetic on booleans.
alu("iand", "N N -> N", "uuu", "a & b", "commutative logical")
alu("ior", "N N -> N", "uuu", "a | b", "commutative logical")
alu("ixor", "N N -> N", "uuu", "a ^ b", "commutative logical")
alu("inot", "N -> N", "uu", "~a", "logical")
alu("select", "1 N N -> N", "buuu", "a ? b : c", "logical")
alu("bit_select", "N N N -> N", "uuuu", "(a & b) | (~a & c)")
# Value, offset and width. The last two count modulo 32, so a width of 32 gives 0.
alu("ubfe", "32 32 32 -> 32", "uuuu", "(a >> (b % 32)) & low_mask(c % 32)")
alu("ibfe", "32 32 32 -> 32", "iuui", "signed_field(a, b % 32, c % 32)")
alu("bit_reverse", "N -> N", "uu", "reverse_bits(a, bits)")
alu("bit_count", "N -> 32", "ui", "std::popcount(a)")
# The index of a bit, or -1 if there is none.
alu("find_lsb", "N -> 32", "ui", "a == 0 ? -1 : std::countr_zero(a)")
alu("ufind_msb", "N -> 32", "ui", "63 - std::countl_zero(a)", cost=3)
alu("ifind_msb", "N -> 32", "ii", "63 - std::countl_zero(as_unsigned(a < 0 ? ~a : a))", cost=3)

# Comparisons. Of the float ones only fneu is true for a NaN.
alu("ieq", "N N -> 1", "uub", "a == b", "commutative")
alu("ine", "N N -> 1", "uub", "a != b", "commutative")
alu("ilt", "N N -> 1", "iib", "a < b")
alu("ige", "N N -> 1", "iib", "a >= b")
alu("ult", "N N -> 1", "uub", "a < b")
alu("uge", "N N -> 1", "uub", "a >= b")
alu("feq", "N N -> 1", "ffb", "a == b", "commutative")
alu("fneu", "N N -> 1", "ffb", "a != b", "commutative")
alu("flt", "N N -> 1", "ffb", "a < b")
alu("fge", "N N -> 1", "ffb", "a >= b")

# Floats. A subtraction is an fadd of an fneg. fmin and fmax prefer a number to a NaN.
alu("fneg", "N -> N", "uu", "a ^ sign_bit(bits)", "floating", cost=0)
alu("fabs", "N -> N", "uu", "a & ~sign_bit(bits)", "floating", cost=0)
alu("fadd", "N N -> N", "fff", "a + b", "commutative")
alu("fmul", "N N -> N", "fff", "a * b", "commutative")
alu("ffma", "N N N -> N", "ffff", "fused_multiply_add(a, b, c, bits)", "commutative")
alu("fdiv", "N N -> N", "fff", "a / b", cost=3)
alu("fmin", "N N -> N", "fff", "minimum(a, b)", "commutative")
alu("fmax", "N N -> N", "fff", "-minimum(-a, -b)", "commutative")
alu("fsat", "N -> N", "ff", "a > 0 ? minimum(a, 1.0) : 0.0")
alu("ffloor", "N -> N", "ff", "std::floor(a)")
alu("fceil", "N -> N", "ff", "std::ceil(a)")
alu("ftrunc", "N -> N", "ff", "std::trunc(a)")
alu("fround_even", "N -> N", "ff", "std::nearbyint(a)")
alu("ffract", "N -> N", "ff", "a - std::floor(a)")
alu("frcp", "N -> N", "ff", "1 / a", cost=2)
alu("fsqrt", "N -> N", "ff", "std::sqrt(a)", cost=2)
alu("frsq", "N -> N", "ff", "1 / std::sqrt(a)", cost=2)
alu("fexp2", "N -> N", "ff", "std::exp2(a)", cost=2)
alu("flog2", "N -> N", "ff", "std::log2(a)", cost=2)
alu("fsin", "N -> N", "ff", "std::sin(a)", cost=3)
alu("fcos", "N -> N", "ff", "std::cos(a)", cost=3)
alu("fsin_turns", "N -> N", "ff", "std::sin(a * 2 * std::numbers::pi)", cost=2)
alu("fcos_turns", "N -> N", "ff", "std::cos(a * 2 * std::numbers::pi)", cost=2)
alu("ldexp", "N 32 -> N", "fif", "std::ldexp(a, static_cast<int>(b))")
alu("frexp_mantissa", "N -> N", "ff", "mantissa_of(a)")
alu("frexp_exponent", "N -> 32", "fi", "exponent_of(a)")

# Conversions. Floats round to nearest even, integers towards zero; out of range gives any value.
# To or from a boolean, use select or a comparison.
alu("u2u", "N -> M", "uu", "a")
alu("i2i", "N -> M", "ii", "a")
alu("f2f", "N -> M", "ff", "a")
alu("u2f", "N -> M", "uf", "integer_to_float(a, result_bits)")
alu("i2f", "N -> M", "if", "integer_to_float(a, result_bits)")
alu("f2u", "N -> M", "fu", "float_to_unsigned(a, result_bits)")
alu("f2i", "N -> M", "fi", "float_to_signed(a, result_bits)")
alu("pack_halves", "32 32 -> 32", "ffu", "from_float(a, 16) | from_float(b, 16) << 16", cost=3)
alu("unpack_low_half", "32 -> 32", "uf", "to_float(a & 0xffff, 16)")
# The halves of a 64-bit value; u2u gives the lower one. Narrower parts take shifts.
alu("join_words", "32 32 -> 64", "uuu", "a | b << 32", cost=0)
alu("upper_word", "64 -> 32", "uu", "a >> 32", cost=0)

# Of a direction: the number of the cube's face as a float, the coordinates s and t on that face
# before their division, and twice the major axis with its sign.
for index, part in enumerate(("face", "s", "t", "major")):
    alu(f"cube_{part}", "32 32 32 -> 32", "ffff", f"cube_parts(a, b, c)[{index}]", "on_request")

# Where an invocation is. An immediate is the dimension.
declare("local_id", "-> 32", "number", "divergent", traits="speculatable", cost=0)
declare("workgroup_id", "-> 32", "number", "uniform", traits="speculatable", cost=0)
declare("workgroup_count", "-> 32", "number", "uniform", traits="speculatable", cost=0)
declare("subgroup_id", "-> 32", divergence="uniform", traits="speculatable subgroup")
declare("subgroup_size", "-> 32", divergence="uniform", traits="speculatable subgroup", cost=0)
declare("lane_id", "-> 32", divergence="divergent", traits="speculatable subgroup", cost=2)

# What a target's lowering leaves of those: input registers, numbered as the target likes.
declare("argument", "-> V", "number", "uniform", traits="speculatable", cost=0)
declare("lane_argument", "-> V", "number", "divergent", traits="speculatable", cost=0)

# Operations among the active lanes of a subgroup.
# vtn builds the others from these: votes, masks and boolean scans from ballot and any_lane, any
# shuffle from shuffle. It widens narrow data, and splits 64-bit data unless that is reduced or
# scanned. Reading a lane that is inactive or does not exist gives any value.
among_lanes("elect", "-> 1", "divergent")
# A bit for each active lane where it is true: 64 bits, or two such components for 128 lanes.
among_lanes("ballot", "1 -> V", "uniform")
among_lanes("any_lane", "1 -> 1", "uniform")
among_lanes("read_first", "32 -> 32", "uniform")
# Data and lane. For read_lane all active lanes name the same one, even if that cannot be proved.
among_lanes("read_lane", "32 32 -> 32", "uniform")
among_lanes("shuffle", "32 32 -> 32", "divergent", cost=4)
# Lane i of each quad reads the lane of that quad which bits 2i and 2i+1 of the immediate name.
declare("quad_swizzle", "32 -> 32", "number", "divergent", "lanes", traits="subgroup quads")
# N is 32 or 64. A cluster may exceed the subgroup. An exclusive scan starts with the identity.
among_lanes("reduce", "N -> N", "uniform", "reduction", cost=12)
for scan in ("clustered_reduce", "inclusive_scan", "exclusive_scan"):
    among_lanes(scan, "N -> N", "divergent", "reduction", cost=12)

# Memory. Offsets count bytes. Booleans are never in memory.
# The source is the array element, and the immediate indexes Shader::resources. The result is opaque
# and of any type: 32 bits from the front end, the hardware's own words after lowering.
declare("descriptor", "32 -> V", "number")
declare("buffer_size", "V -> 32")
declare("load_uniform", "V 32 -> V", "access", traits="load")
declare("load_buffer", "V 32 -> V", "access", reads="buffer", traits="load")
# Global memory is buffers, reached at a 64-bit address plus an unsigned offset. An access's
# alignment is that of the sum.
declare("load_global", "64 32 -> V", "access", reads="buffer", traits="load")
declare("load_push_constant", "32 -> V", "access", traits="load")
declare("load_constant_data", "32 -> V", "access", traits="load")
declare("load_shared", "32 -> V", "access", reads="shared", traits="load")
declare("load_private", "32 -> V", "access", "divergent", reads="private", traits="load")
# For lowering: from a table that the driver fills, by a pointer in the target's own form.
declare("load_table", "V 32 -> V", "access", traits="load")
# The data comes after the offset.
declare("store_buffer", "V 32 V", "access", writes="buffer", traits="store")
declare("store_global", "64 32 V", "access", writes="buffer", traits="store")
declare("store_shared", "32 V", "access", writes="shared", traits="store")
declare("store_private", "32 V", "access", writes="private", traits="store")
# These return the old value. A swap takes the new value, then the one to compare with.
for space, address in (("buffer", "V 32"), ("global", "64 32"), ("shared", "32")):
    state = "shared" if space == "shared" else "buffer"
    for kind, data in (("atomic", "N"), ("compare_swap", "N N")):
        declare(f"{kind}_{space}", f"{address} {data} -> N", "access", "divergent", state, state)
declare("barrier", "", "barrier", reads="lanes", writes="buffer shared")

# Images and texel buffers. image.h names the sources and says what each op gives.
IMAGE = "image custom"
declare("image_load", "... -> V", "image", "divergent", "buffer", traits=IMAGE, cost=4)
declare("image_store", "...", "image", writes="buffer", traits=IMAGE, cost=4)
for kind in ("atomic", "compare_swap"):
    declare(f"image_{kind}", "... -> 32", "image", "divergent", "buffer", "buffer", IMAGE, cost=4)
for kind in ("fetch", "sample", "gather"):
    declare(f"image_{kind}", "... -> V", "image", "divergent", traits=IMAGE, cost=4)
for kind in ("sample_implicit", "query_lod"):
    declare(f"image_{kind}", "... -> V", "image", "divergent", "lanes", "", IMAGE + " quads", 4)
declare("image_size", "... -> V", "image", traits=IMAGE, cost=4)
declare("image_levels", "... -> 32", "image", traits=IMAGE, cost=2)
declare("image_samples", "... -> 32", "image", traits=IMAGE, cost=2)


def stage_input(
    name: str,
    signature: str = "-> 32",
    immediate: Immediate = "none",
    divergence: Divergence = "divergent",
    cost: int = 0,
) -> None:
    declare(name, signature, immediate, divergence, traits="speculatable", cost=cost)


# The inputs and outputs of graphics stages are words; io.h numbers their slots.
# Each output is stored at most once, after all other code and in the order of the slots.
declare("store_output", "32", "slot", writes="output")
stage_input("view_index", divergence="uniform")

# Vertex shaders. The first two include their base, as in SPIR-V.
stage_input("vertex_index")
stage_input("instance_index")
stage_input("base_vertex", divergence="uniform")  # The first vertex, in a draw without indices.
stage_input("base_instance", divergence="uniform")
stage_input("draw_index", divergence="uniform")
stage_input("load_attribute", immediate="slot", cost=1)  # Converted from its format.

# Fragment shaders. A number is the component. frag_coord is that of the sample in a shader that
# runs for each, and otherwise of the pixel's centre. Its w is the reciprocal of clip space's.
stage_input("frag_coord", immediate="number")
stage_input("point_coord", immediate="number", cost=2)
stage_input("front_facing", "-> 1")
stage_input("sample_id")
stage_input("sample_mask")  # The covered samples; those of other invocations may be among them.
# Two floats that weigh the vertices, in the target's own order. load_varying is linear in them.
stage_input("barycentrics", "-> V", "weights")
stage_input("load_varying", "V -> 32", "slot", cost=2)
stage_input("load_flat", immediate="slot", cost=1)  # From the provoking vertex.
# Differences of floats in a quad. A coarse one may be that of any row or column.
for name in ("ddx_fine", "ddy_fine", "ddx_coarse", "ddy_coarse"):
    declare(name, "32 -> 32", "none", "divergent", "lanes", traits="quads", cost=2)
# A helper lane runs for the sake of its quad: its stores, atomics and outputs have no effect.
declare("is_helper", "-> 1", "none", "divergent", "lanes")
# Where the source is true, the first makes the lane a helper. The second ends it at any depth: it
# is never active again, and a loop ends when it has no lane left, even one without a break.
for name in ("demote_if", "terminate_if"):
    declare(name, "1", writes="lanes buffer", traits="discard")

# For a target that fetches and exports by itself. The immediates are in its own form.
# From a descriptor and the index of an element, converted from the format that the immediate names.
declare("load_formatted", "V 32 -> V", "number", "divergent", traits="on_request", cost=4)
declare("export_vector", "32 32 32 32", "number", writes="output", traits="on_request")
declare("pack_halves_toward_zero", "32 32 -> 32", traits="speculatable floating on_request")

BY_NAME = {op.name: op for op in OPS}
