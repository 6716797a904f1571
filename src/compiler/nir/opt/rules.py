"""Algebraic rules. The builder applies the first that matches.

A rule is a pattern, its replacement and perhaps a condition, each a tree of the ops of ops.py:

    a           any value; the same one wherever the letter stands
    #a          a constant
    1, -1, 0.5  a constant of whatever size its place has; also true, false, sign (the top bit),
                size (the rule's size in bits) and result (the size of its result)
    undef       in a pattern

A condition holds constants, (width a) for the size of a, and (max a) and (zeros a) of
analysis/bounds.h. Each rule states the sizes N of its first op that it holds for. An exact rule
keeps every bit of the result, NaN payloads apart. An inexact one matches only where no op of the
pattern is exact, and in no shader that must flush denormals.

Sources are final when a rule sees them, and a commutative op is tried both ways. A rule must pay
even if the inner values stay alive, unless it is late: then it waits for the pass that counts uses,
and matches only where no inner value has another user. Constants move outwards, where they meet
each other or end in the offset field of an access.
"""

from dataclasses import dataclass

BOOL = (1,)
NARROW = (8, 16)
WORD = (32,)
LONG = (64,)
INT = (8, 16, 32, 64)
BITS = BOOL + INT
FLOAT = (16, 32, 64)


@dataclass(frozen=True)
class Rule:
    sizes: tuple[int, ...]
    pattern: str
    replacement: str
    condition: str
    exact: bool
    late: bool = False


RULES: list[Rule] = []


def exact(
    sizes: tuple[int, ...], pattern: str, replacement: str, when: str = "", late: bool = False
) -> None:
    RULES.append(Rule(sizes, pattern, replacement, when, True, late))


def inexact(
    sizes: tuple[int, ...], pattern: str, replacement: str, when: str = "", late: bool = False
) -> None:
    RULES.append(Rule(sizes, pattern, replacement, when, False, late))


def is_power_of_two(name: str) -> str:
    return f"(ieq (bit_count {name}) 1)"


def is_not_negative(name: str) -> str:
    return f"(ige (max {name}) 0)"


def never_sets(name: str, mask: str) -> str:
    return f"(ieq (iand (inot (zeros {name})) {mask}) 0)"


def both(first: str, second: str) -> str:
    return f"(iand {first} {second})"


def is_count(name: str) -> str:
    return f"(ult {name} size)"


COUNTS = both(is_count("b"), is_count("c"))
# a + b stays below 2^32.
NO_CARRY = "(uge (inot (max a)) b)"

# Sums and products
exact(INT, "(iadd a 0)", "a")
exact(INT, "(iadd (iadd a #b) #c)", "(iadd a (iadd b c))")
exact(INT, "(iadd (isub #a b) #c)", "(isub (iadd a c) b)")
exact(INT, "(iadd (isub a b) b)", "a")
exact(INT, "(iadd (isub 0 a) b)", "(isub b a)")
exact(INT, "(iadd (iadd a #b) (iadd c #d))", "(iadd (iadd a c) (iadd b d))")
exact(INT, "(iadd (iadd a #b) c)", "(iadd (iadd a c) b)")
for op in ("udot4x8", "idot4x8"):
    exact(WORD, f"(iadd ({op} a b 0) c)", f"({op} a b c)")
exact(INT, "(isub a a)", "0")
exact(INT, "(isub a #b)", "(iadd a (isub 0 b))")
exact(INT, "(isub a (isub 0 b))", "(iadd a b)")
exact(INT, "(isub (iadd a b) a)", "b")
exact(INT, "(isub a (isub a b))", "b")
exact(INT, "(isub #a (iadd b #c))", "(isub (isub a c) b)")
exact(INT, "(isub a (imul (udiv a #b) b))", "(umod a b)", when="(ine b 0)")
exact(WORD, "(isub a (iand a #b))", "(iand a (inot b))")
exact(WORD, "(isub (iand a #b) (iand a #c))", "(iand a (ixor b c))", when="(ieq (iand b c) c)")
exact(INT, "(isub (iadd a #b) c)", "(iadd (isub a c) b)", late=True)
exact(INT, "(isub a (iadd b #c))", "(isub (isub a b) c)", late=True)
exact(WORD, "(iadd (ishl a #c) (ishl b c))", "(ishl (iadd a b) c)", late=True)
exact(WORD, "(iadd (imul a c) (imul b c))", "(imul (iadd a b) c)", late=True)
exact(INT, "(imul a 0)", "0")
exact(INT, "(imul a -1)", "(isub 0 a)")
exact(INT, "(imul a #b)", "(ishl a (find_lsb b))", when=is_power_of_two("b"))
exact(INT, "(imul (imul a #b) #c)", "(imul a (imul b c))")
exact(INT, "(imul (ishl a #b) #c)", "(imul a (ishl c b))")
exact(INT, "(imul (iadd a #b) #c)", "(iadd (imul a c) (imul b c))")
exact(INT, "(iabs (iabs a))", "(iabs a)")
exact(INT, "(iabs (isub 0 a))", "(iabs a)")
exact(WORD, "(iabs a)", "a", when=is_not_negative("a"))

# Division
exact(INT, "(udiv a #b)", "(ushr a (find_lsb b))", when=is_power_of_two("b"))
exact(INT, "(umod a #b)", "(iand a (iadd b -1))", when=is_power_of_two("b"))
exact(WORD, "(umod a #b)", "a", when="(ult (max a) b)")
exact(INT, "(idiv a 1)", "a")
exact(INT, "(imod a #b)", "(iand a (iadd b -1))", when=both(is_power_of_two("b"), "(ilt 0 b)"))
for signed, unsigned in (
    ("idiv", "udiv"),
    ("irem", "umod"),
    ("imod", "umod"),
    ("imin", "umin"),
    ("imax", "umax"),
    ("ilt", "ult"),
    ("ige", "uge"),
):
    exact(
        WORD,
        f"({signed} a b)",
        f"({unsigned} a b)",
        when=both(is_not_negative("a"), is_not_negative("b")),
    )

# Minimum and maximum
for op in ("imin", "imax", "umin", "umax"):
    exact(INT, f"({op} a a)", "a")
    exact(INT, f"({op} ({op} a #b) #c)", f"({op} a ({op} b c))")
exact(INT, "(umax a 0)", "a")
exact(WORD, "(umin a #b)", "a", when="(uge b (max a))")

# Shifts
for op in ("ishl", "ushr", "ishr"):
    exact(INT, f"({op} a 0)", "a")
    exact(INT, f"({op} 0 a)", "0")
    exact(WORD, f"({op} a (iand b 31))", f"({op} a b)")
    exact(
        INT,
        f"({op} ({op} a #b) #c)",
        f"({op} a (iadd b c))",
        when=both(COUNTS, is_count("(iadd b c)")),
    )
exact(INT, "(ishl (iadd a #b) #c)", "(iadd (ishl a c) (ishl b c))")
exact(INT, "(ishl (imul a #b) #c)", "(imul a (ishl b c))")
exact(INT, "(ishl (ushr a #b) b)", "(iand a (ishl -1 b))")
exact(INT, "(ushr (ishl a #b) b)", "(iand a (ushr -1 b))")
# Shifts both ways are one, if the first drops no bit.
for first, second, keeps_bits in (
    ("ishl", "ushr", "(uge (ushr -1 b) (max a))"),
    ("ushr", "ishl", never_sets("a", "(inot (ishl -1 b))")),
):
    pattern = f"({second} ({first} a #b) #c)"
    keeps_bits = both(COUNTS, keeps_bits)
    exact(WORD, pattern, f"({first} a (isub b c))", when=both(keeps_bits, "(ult c b)"))
    exact(WORD, pattern, f"({second} a (isub c b))", when=both(keeps_bits, "(uge c b)"))
# A field is a shift to the right and then a mask, which targets do in one instruction.
exact(WORD, "(ushr (iand a #b) #c)", "(iand (ushr a c) (ushr b c))", late=True)
exact(WORD, "(ishl (iand (ushr a #b) #c) b)", "(iand a (ishl c b))")
exact(WORD, "(iand (ishl (iand a #b) #c) #d)", "(ishl (iand a (iand b (ushr d c))) c)", late=True)
exact(WORD, "(ibfe (ushr a #b) 0 #c)", "(ibfe a b c)", when=both(COUNTS, "(uge 32 (iadd b c))"))
exact(
    WORD,
    "(ushr (iadd a #b) #c)",
    "(iadd (ushr a c) (ushr b c))",
    when=both(NO_CARRY, "(ieq (ishl (ushr b c) c) b)"),
)
exact(WORD, "(ishr a b)", "(ushr a b)", when=is_not_negative("a"))
exact(WORD, "(ubfe a 0 #b)", "(iand a (inot (ishl -1 b)))")

# Only a small constant leaves an index, so that its sign can be told from the bytes.
exact(
    WORD,
    "(scale_index (iadd a #b) #c)",
    "(iadd (scale_index a c) (ishl b c))",
    when="(ult (iabs b) 65536)",
)
exact(WORD, "(iadd (scale_index a #c) (scale_index b c))", "(scale_index (iadd a b) c)")

# Bits, and logic on booleans
exact(BITS, "(iand a a)", "a")
exact(BITS, "(iand a 0)", "0")
exact(BITS, "(iand a -1)", "a")
exact(BITS, "(iand a (inot a))", "0")
exact(BITS, "(iand a (iand a b))", "(iand a b)")
exact(BITS, "(iand a (ior a b))", "a")
exact(BITS, "(iand (inot a) (inot b))", "(inot (ior a b))")
exact(WORD, "(iand a #b)", "a", when=never_sets("a", "(inot b)"))
# What is added above all the bits of a mask never reaches them.
exact(
    WORD,
    "(iand (iadd a b) #c)",
    "(iand a c)",
    when=never_sets("b", "(ushr -1 (isub 31 (ufind_msb c)))"),
)
exact(BITS, "(ior a a)", "a")
exact(BITS, "(ior a 0)", "a")
exact(BITS, "(ior a -1)", "-1")
exact(BITS, "(ior a (inot a))", "-1")
exact(BITS, "(ior a (ior a b))", "(ior a b)")
exact(BITS, "(ior a (iand a b))", "a")
exact(BITS, "(ior a (iand (inot a) b))", "(ior a b)")
exact(BITS, "(ior (inot a) (inot b))", "(inot (iand a b))")
exact(WORD, "(ior a #b)", "(iadd a b)", when=never_sets("a", "b"))
exact(INT, "(ior (iand a #b) (iand a #c))", "(iand a (ior b c))")
exact(BITS, "(ior (iand a b) (iand a c))", "(iand a (ior b c))", late=True)
exact(BITS, "(ixor a a)", "0")
exact(BITS, "(ixor a 0)", "a")
exact(BITS, "(ixor a -1)", "(inot a)")
exact(BITS, "(ixor a (ixor a b))", "b")
for op in ("iand", "ior", "ixor"):
    exact(INT, f"({op} ({op} a #b) #c)", f"({op} a ({op} b c))")
exact(BITS, "(inot (inot a))", "a")

# Comparisons
for op, opposite in (("ieq", "ine"), ("ilt", "ige"), ("ult", "uge"), ("feq", "fneu")):
    exact(BOOL, f"(inot ({op} a b))", f"({opposite} a b)")
    exact(BOOL, f"(inot ({opposite} a b))", f"({op} a b)")
for op in ("ieq", "ige", "uge"):
    exact(INT, f"({op} a a)", "true")
for op in ("ine", "ilt", "ult"):
    exact(INT, f"({op} a a)", "false")
for op in ("ieq", "ine"):
    exact(INT, f"({op} (iadd a #b) #c)", f"({op} a (isub c b))")
    exact(INT, f"({op} (isub a b) 0)", f"({op} a b)")
for op in ("ieq", "ine", "ilt", "ige", "ult", "uge"):
    exact(INT, f"({op} (select a #b #c) #d)", f"(select a ({op} b d) ({op} c d))")
exact(INT, "(ieq (iand a sign) 0)", "(ige a 0)")
exact(INT, "(ine (iand a sign) 0)", "(ilt a 0)")
exact(INT, "(ult 0 a)", "(ine a 0)")
exact(INT, "(uge 0 a)", "(ieq a 0)")
exact(INT, "(ult a 1)", "(ieq a 0)")
exact(INT, "(uge a 1)", "(ine a 0)")
for op in ("ieq", "ine"):
    exact(INT, f"({op} (ixor a b) 0)", f"({op} a b)")
exact(WORD, "(ieq (ushr a #b) 0)", "(ult a (ishl 1 b))", late=True)
exact(WORD, "(ine (ushr a #b) 0)", "(uge a (ishl 1 b))", late=True)
for op in ("feq", "fneu", "flt", "fge"):
    inexact(FLOAT, f"({op} (select a #b #c) #d)", f"(select a ({op} b d) ({op} c d))")
    inexact(FLOAT, f"({op} (fadd a b) 0.0)", f"({op} a (fneg b))", late=True)
for op in ("flt", "fge"):
    inexact(FLOAT, f"({op} #d (select a #b #c))", f"(select a ({op} d b) ({op} d c))")
    inexact(FLOAT, f"({op} 0.0 (fadd a b))", f"({op} (fneg a) b)", late=True)
for op, below, above in (("ult", "true", "false"), ("uge", "false", "true")):
    exact(INT, f"({op} a 0)", above)
    exact(WORD, f"({op} a #b)", below, when="(ult (max a) b)")
    exact(WORD, f"({op} #b a)", above, when="(uge b (max a))")
    exact(WORD, f"({op} (iadd a #b) #c)", above, when=both(NO_CARRY, "(uge b c)"))
exact(WORD, "(ieq a #b)", "false", when="(ult (max a) b)")
exact(WORD, "(ine a #b)", "true", when="(ult (max a) b)")

# Selections
exact(BITS, "(select true a b)", "a")
exact(BITS, "(select false a b)", "b")
exact(BITS, "(select a b b)", "b")
exact(BITS, "(select a b undef)", "b")
exact(BITS, "(select a undef b)", "b")
exact(BITS, "(select (inot a) b c)", "(select a c b)")
exact(BITS, "(select a (select a b c) d)", "(select a b d)")
exact(BITS, "(select a b (select a c d))", "(select a b d)")
exact(BOOL, "(select a true b)", "(ior a b)")
exact(BOOL, "(select a false b)", "(iand (inot a) b)")
exact(BOOL, "(select a b true)", "(ior (inot a) b)")
exact(BOOL, "(select a b false)", "(iand a b)")
exact(BOOL, "(select a a b)", "(ior a b)")
exact(BOOL, "(select a b a)", "(iand a b)")
exact(INT, "(select (ieq a b) a b)", "b")
exact(INT, "(select (ine a b) a b)", "a")
for op in ("iadd", "iand"):
    exact(WORD, f"({op} (select a #b #c) #d)", f"(select a ({op} b d) ({op} c d))", late=True)
exact(WORD, "(imul (select a 1 0) b)", "(select a b 0)")
for op in ("fadd", "fmul"):
    inexact(FLOAT, f"({op} (select a #b #c) #d)", f"(select a ({op} b d) ({op} c d))", late=True)
inexact(FLOAT, "(fmul (select a 1.0 0.0) b)", "(select a b 0.0)", late=True)
inexact(FLOAT, "(fmul (select a 0.0 1.0) b)", "(select a 0.0 b)", late=True)
inexact(FLOAT, "(fmul (select a -1.0 1.0) b)", "(select a (fneg b) b)", late=True)
inexact(FLOAT, "(fmul (select a 1.0 -1.0) b)", "(select a b (fneg b))", late=True)
for less, greater_equal, kind in (("ilt", "ige", "i"), ("ult", "uge", "u")):
    exact(INT, f"(select ({less} a b) a b)", f"({kind}min a b)")
    exact(INT, f"(select ({less} a b) b a)", f"({kind}max a b)")
    exact(INT, f"(select ({greater_equal} a b) a b)", f"({kind}max a b)")
    exact(INT, f"(select ({greater_equal} a b) b a)", f"({kind}min a b)")
inexact(FLOAT, "(select (flt a b) a b)", "(fmin a b)")
inexact(FLOAT, "(select (flt a b) b a)", "(fmax a b)")

# Floats
exact(FLOAT, "(fneg (fneg a))", "a")
exact(FLOAT, "(fabs (fneg a))", "(fabs a)")
exact(FLOAT, "(fabs (fabs a))", "(fabs a)")
exact(FLOAT, "(fmul (fneg a) (fneg b))", "(fmul a b)")
exact(FLOAT, "(fmul (fneg a) #b)", "(fmul a (fneg b))")
exact(FLOAT, "(fsat (fsat a))", "(fsat a)")
# These would leave a denormal where the hardware flushes it, or change a zero's sign or a NaN.
inexact(FLOAT, "(fadd a 0.0)", "a")
inexact(FLOAT, "(fadd a -0.0)", "a")
inexact(FLOAT, "(fmul a 1.0)", "a")
inexact(FLOAT, "(fmul a -1.0)", "(fneg a)")
inexact(FLOAT, "(fmul a 0.0)", "0.0")
inexact(FLOAT, "(fdiv a 1.0)", "a")
inexact(FLOAT, "(ffma a 0.0 b)", "b")
inexact(FLOAT, "(ffma a 1.0 b)", "(fadd a b)")
inexact(FLOAT, "(ffma a b 0.0)", "(fmul a b)")
inexact(FLOAT, "(fmin a a)", "a")
inexact(FLOAT, "(fmax a a)", "a")
inexact(FLOAT, "(fmin (fmax a 0.0) 1.0)", "(fsat a)")
inexact(FLOAT, "(fmax (fmin a 1.0) 0.0)", "(fsat a)")
inexact(FLOAT, "(fmax (fabs a) 0.0)", "(fabs a)")
inexact(FLOAT, "(fsat (fmax a 0.0))", "(fsat a)")
inexact(FLOAT, "(fsat (fmin a 1.0))", "(fsat a)")
inexact(FLOAT, "(fadd a (fneg a))", "0.0")
inexact(FLOAT, "(fmul (fabs a) (fabs a))", "(fmul a a)")
inexact(FLOAT, "(fabs (fmul a a))", "(fmul a a)")
# These change the rounding.
inexact(FLOAT, "(fadd (fadd a #b) #c)", "(fadd a (fadd b c))", late=True)
inexact(FLOAT, "(fmul (fmul (fmul a #b) c) #d)", "(fmul (fmul a c) (fmul b d))", late=True)
inexact(FLOAT, "(fmul (fsqrt a) (fsqrt a))", "a")
inexact(FLOAT, "(fmul (fmul a #b) #c)", "(fmul a (fmul b c))")
inexact(FLOAT, "(frcp (frcp a))", "a")
inexact(FLOAT, "(frcp (fsqrt a))", "(frsq a)")
inexact(FLOAT, "(frcp (frsq a))", "(fsqrt a)")
inexact(FLOAT, "(fexp2 (flog2 a))", "a")
inexact(FLOAT, "(fexp2 (fmul (flog2 a) 2.0))", "(fmul a a)")
inexact(FLOAT, "(fexp2 (fmul (flog2 a) 0.5))", "(fsqrt a)")
inexact(FLOAT, "(fexp2 (fmul (flog2 a) 3.0))", "(fmul (fmul a a) a)")
inexact(FLOAT, "(fexp2 (fmul (flog2 a) 4.0))", "(fmul (fmul a a) (fmul a a))")

# Conversions. None joins two that a lowering has made of one, to pass through 32 bits.
KEEPS_SIZE = "(ieq (width a) result)"
GIVES_WORD = "(ieq result 32)"
INNER_WIDENS = "(ult (width a) size)"
for op in ("u2u", "i2i"):
    exact(INT, f"({op} a)", "a", when=KEEPS_SIZE)
exact(INT, "(i2i a)", "(u2u a)", when="(ult result size)")
for op in ("u2u", "i2i"):
    exact(INT, f"(u2u ({op} a))", "a", when=both(INNER_WIDENS, KEEPS_SIZE))
    exact(INT, f"({op} ({op} a))", f"({op} a)", when=both(INNER_WIDENS, "(uge result 32)"))
exact(LONG, "(u2u (i2i a))", "(i2i a)", when=GIVES_WORD)
exact(INT, "(i2i (u2u a))", "(u2u a)", when=both(INNER_WIDENS, "(uge result 32)"))
exact(NARROW, "(u2u (u2u a))", "(iand a (inot (ishl -1 size)))", when=both(KEEPS_SIZE, GIVES_WORD))
exact(NARROW, "(i2i (u2u a))", "(ibfe a 0 size)", when=both(KEEPS_SIZE, GIVES_WORD))
exact(LONG, "(u2u (join_words a b))", "a", when=GIVES_WORD)
exact(LONG, "(u2u (ushr a 32))", "(upper_word a)", when=GIVES_WORD)
exact(LONG, "(upper_word (join_words a b))", "b")
exact(LONG, "(upper_word (u2u a))", "0", when=INNER_WIDENS)
exact(WORD, "(join_words (u2u a) (upper_word a))", "a")
inexact(WORD + LONG, "(f2f (f2f a))", "a", when=both(INNER_WIDENS, KEEPS_SIZE))
for op in ("fneg", "fabs"):
    inexact(WORD, f"(f2f ({op} (f2f a)))", f"({op} a)", when=both(INNER_WIDENS, KEEPS_SIZE))
exact(
    WORD,
    "(u2u (iand a #b))",
    "(u2u a)",
    when=both("(ult result 32)", "(ieq (ior b (ishl -1 result)) -1)"),
)
for op in ("u2f", "i2f"):
    exact(INT, f"({op} (select a #b #c))", f"(select a ({op} b) ({op} c))")
