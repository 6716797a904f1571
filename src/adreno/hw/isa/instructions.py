"""Every instruction of a6xx that Scoria knows, declared once. Later generations add theirs.

A group gives a Format of opcode.h, a signature and properties; its members are written
MNEMONIC=NUMBER, with the hexadecimal number that tells the opcode from the others of its category.
The enumerator is the mnemonic with underscores for dots.

A signature reads "RESULTS <- SOURCES". Each slot lists what it may hold: r a register, s a shared
register, c a constant, i an immediate, x a register or constant relative to a0.x, p a predicate and
a an address register; with n it may be left out. "-" leaves a slot empty; instruction.h says what
the slots of memory instructions mean. Besides a Property, a word may name a value of Modifiers,
Width, Sync or Memory.
"""

from dataclasses import dataclass


@dataclass
class Instruction:
    mnemonic: str
    format: str
    number: int
    results: list[str]
    sources: list[str]
    words: set[str]


INSTRUCTIONS: list[Instruction] = []


def group(format: str, signature: str, members: str, words: str = "") -> None:
    results, sources = (side.split() for side in signature.split("<-"))
    for member in members.split():
        mnemonic, number = member.split("=")
        INSTRUCTIONS.append(
            Instruction(mnemonic, format, int(number, 16), results, sources, set(words.split()))
        )


def flow() -> None:
    """A number is the branch type, the high opcode bit and the low four, a digit each."""
    group("flow", "<-", "nop=0", "repeats")
    group("flow", "<-", "end=6 shpe=18")
    group("flow", "<-", "predt=1d predf=1e prede=1f", "writes_fibers")
    group("flow", "<- p", "kill=5", "writes_fibers")
    group("branch", "<-", "jump=2 shps=17")
    group("branch", "<-", "getone=15 getlast=14", "reads_fibers")
    group("branch", "<- p", "br=1")
    group("branch", "<- p p", "brao=101 braa=201", "commutative")
    group("branch", "<- p", "bany=401 ball=501", "reads_fibers")


def moves() -> None:
    group("move", "rsxa <- rscix", "mov=0", "repeats")
    group("multi_move", "rs rs <- rs rs", "swz=20")
    group("multi_move", "rs <- rs rs rs rs", "gat=21")
    group("multi_move", "rs rs rs rs <- rs", "sct=22")
    group("move_mask", "s <-", "movmsk=30", "ss reads_fibers")


def arithmetic() -> None:
    unary, binary = "rs <- rscix", "rs <- rscix rscix"
    tested = "rsp <- rscix rscix"
    floats = "float_source repeats"
    group("alu", binary, "add.f=0 min.f=1 max.f=2 mul.f=3", f"{floats} commutative")
    group("alu", unary, "sign.f=4 absneg.f=6 floor.f=9 ceil.f=a", floats)
    group("alu", unary, "rndne.f=b rndaz.f=c trunc.f=d", floats)
    group("compare", tested, "cmps.f=5 cmpv.f=7", floats)
    group("compare", tested, "cmps.u=14 cmps.s=15 cmpv.u=21 cmpv.s=22", "repeats")
    group("alu", binary, "add.u=10 add.s=11 mul.u24=30 mul.s24=31 mull.u=32", "repeats commutative")
    group("alu", binary, "min.u=16 min.s=17 max.u=18 max.s=19", "repeats commutative")
    group("alu", binary, "sub.u=12 sub.s=13", "repeats")
    group("alu", unary, "absneg.s=1a", "signed_source repeats")
    group("alu", unary, "clz.s=34", "repeats")
    bits = "inverted_source repeats"
    group("alu", tested, "and.b=1c or.b=1d xor.b=1f", f"{bits} commutative")
    group("alu", "rsp <- rscix", "not.b=1e", bits)
    group("alu", unary, "bfrev.b=33 clz.b=35 cbits.b=3d", bits)
    group("alu", binary, "shl.b=36 shr.b=37 ashr.b=38 mgen.b=3a", bits)
    group("alu", tested, "getbit.b=3b", bits)


def varyings() -> None:
    """The first source is the varying's location, the second of bary.f its I and then its J."""
    group("varying", "r <- i r", "bary.f=0", "repeats")
    group("varying", "r <- i ri", "flat.b=1", "repeats")


def ternary() -> None:
    signature = "rs <- rscx r rscx"
    mad = "repeats commutative late_third_source"
    group("ternary", signature, "mad.u16=0 mad.s16=2", f"half {mad}")
    group("ternary", signature, "mad.u24=4 mad.s24=5", f"full {mad}")
    group("ternary", signature, "madsh.u16=1 madsh.m16=3", "full repeats late_third_source")
    group("ternary", signature, "mad.f16=6", f"half float_source {mad}")
    group("ternary", signature, "mad.f32=7", f"full float_source {mad}")
    group("ternary", signature, "sel.b16=8 sel.s16=a", "half repeats")
    group("ternary", signature, "sel.b32=9 sel.s32=b", "full repeats")
    group("ternary", signature, "sel.f16=c", "half float_source repeats")
    group("ternary", signature, "sel.f32=d", "full float_source repeats")
    group("ternary", signature, "sad.s16=e", "half signed_source repeats")
    group("ternary", signature, "sad.s32=f", "full signed_source repeats")
    group("shift_mask", "rs <- rsix r rsix", "shrm=8 shlm=9 shrg=a shlg=b andg=c", "repeats")
    group("dot", "r <- rs r rs", "dp2acc=d dp4acc=1d", "full")


def special_functions() -> None:
    signature, words = "rs <- rsx", "float_source ss"
    group("special", signature, "rcp=0", words)
    group("special", signature, "rsq=1 log2=2 exp2=3 sin=4 cos=5 sqrt=6", f"{words} repeats")
    group("special", signature, "hrsq=9 hlog2=a hexp2=b", f"{words} repeats")


def textures() -> None:
    group("texture", "r <- r - ri", "isam=0", "sy buffer reads_memory")
    reads, quad = "sy buffer reads_memory", "reads_fibers reads_quad"
    plain, with_level = "r <- r rn ri", "r <- r r ri"
    group("texture", with_level, "isaml=1 saml=5 conv=8 convm=9", reads)
    group("texture", plain, "isamm=2 samgq=6 samgp0=14 samgp1=15 samgp2=16 samgp3=17", reads)
    group("texture", plain, "gather4r=10 gather4g=11 gather4b=12 gather4a=13", reads)
    group("texture", plain, "sam=3 getlod=7", f"{reads} {quad}")
    group("texture", with_level, "samb=4", f"{reads} {quad}")
    group("texture_query", "r <- r - ri", "getsize=a getpos=c", "sy")
    group("texture_query", "r <- - - ri", "getbuf=b getinfo=d", "sy")
    group("pixel", "r <- r", "dsx=e dsy=f dsxpp.1=18 dsypp.1=19", f"sy {quad}")
    group("pixel", "r <- r", "rgetpos=1a", "sy")
    group("pixel", "r <-", "rgetinfo=1b", "sy")
    group("broadcast", "r <- r", "brcst.active=3e", "sy reads_fibers reads_result")
    group("quad", "r <- r r", "quad_shuffle.brcst=0", f"sy {quad}")
    quads = "quad_shuffle.horiz=1 quad_shuffle.vert=2 quad_shuffle.diag=3"
    group("quad", "r <- r", quads, f"sy {quad}")


def atomics(prefix: str) -> str:
    numbers = "add=10 sub=11 xchg=12 cmpxchg=15 min=16 max=17 and=18 or=19 xor=1a"
    return " ".join(prefix + member for member in numbers.split())


def memory() -> None:
    reads, writes, both = "reads_memory", "writes_memory", "reads_memory writes_memory"
    group("load_global", "r <- r", "ldg=0", f"sy buffer {reads}")
    group("load_global", "r <- r - - r", "ldg.a=0", f"sy buffer {reads}")
    group("store_global", "<- r r", "stg=3", f"buffer {writes}")
    group("store_global", "<- r r - r", "stg.a=3", f"buffer {writes}")
    group("load", "r <- r", "ldl=1", f"ss local {reads}")
    group("load", "r <- r", "ldp=2", f"sy private_memory {reads}")
    group("store", "<- r r", "stl=4", f"local {writes}")
    group("store", "<- r r", "stp=5", f"private_memory {writes}")
    group("store_constant", "<- - rs", "stc=1c", "ss writes_constants")
    group("atomic", "r <- r r", atomics("atomic."), f"ss local {both}")
    group("atomic", "r <- r r", atomics("atomic.g."), f"sy buffer {both}")
    group("load_uniform", "rs <- ri - ri", "ldc=1e", "sy")
    group("copy_uniform", "<- ri - ri", "ldc.k=1e", "sy writes_constants")
    group("resource", "r <- r - ri", "ldib.b=6", f"sy buffer {reads}")
    group("resource", "<- r r ri", "stib.b=1d", f"buffer {writes}")
    group("resource", "r <- r r ri", atomics("atomic.b."), f"sy buffer {both}")
    group("resource", "r <- - - ri", "resinfo.b=f", "ss")
    group("identify", "r <-", "getspid=24 getwid=25 getfiberid=26", "ss")
    group("shuffle", "r <- r rsi", "shfl=1b", "ss reads_fibers")
    group("barrier", "<-", "bar=0 fence=1")


flow()
moves()
arithmetic()
varyings()
ternary()
special_functions()
textures()
memory()
