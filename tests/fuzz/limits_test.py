"""limits_test.py SCORIAC: the limits of docs/vtn.md, from both sides.

Every thread of scoriac has a stack of 256 KiB here, and the process has 2 GiB.
"""

import os
import resource
import struct
import subprocess
import sys
import unittest
from pathlib import Path

SCORIAC = sys.argv[1]
FRAME = (Path(__file__).resolve().parents[1] / "compiler/vtn/frame.spvasm").read_text()
BACK_ENDS = ("gfx1030", "a660")
HANG_SECONDS = 60
# A sanitizer's build maps terabytes, and has larger frames.
IS_SANITIZED = any(name in Path(SCORIAC).read_bytes() for name in (b"__asan_init", b"__tsan_init"))


def repeated(count, line):
    """`line` may name {0}, which counts from 1, and {1}, which is one less."""
    return "".join(line.format(number, number - 1) + "\n" for number in range(1, count + 1))


def module(main="", **sections):
    text = FRAME
    for name, lines in (sections | {"main": f"{main}\nOpReturn"}).items():
        text = text.replace(f";; {name}\n", f"{lines}\n")
    return text.encode()


def calls(depth, each=1, body="", **sections):
    """%f0 is `body`, and each other function calls the one before it so many times."""
    function = "%f{0} = OpFunction %void None %procedure\n%l{0} = OpLabel\n"
    call = "".join(f"%c{i}_{{0}} = OpFunctionCall %void %f{{1}}\n" for i in range(each))
    end = "OpReturn\nOpFunctionEnd"
    functions = f"{function.format(0)}{body}\n{end}\n" + repeated(depth, function + call + end)
    return module(f"%call = OpFunctionCall %void %f{depth}", functions=functions, **sections)


def nested_ifs(depth):
    enter = """%c{0} = OpULessThan %bool %x{1} %index
        OpSelectionMerge %m{0} None
        OpBranchConditional %c{0} %t{0} %m{0}
        %t{0} = OpLabel
        %x{0} = OpAtomicIAdd %uint %out %u1 %u0 %u1"""
    leave = repeated(depth, "%m{0} = OpLabel\nOpBranch %m{1}")
    start = "%x0 = OpLoad %uint %out\n"
    return module(f"{start}{repeated(depth, enter)}OpBranch %m{depth}\n{leave}%m0 = OpLabel")


def nested_loops(depth, trips, control="None"):
    enter = f"""%h{{0}} = OpLabel
        %i{{0}} = OpPhi %uint %u0 %b{{1}} %n{{0}} %c{{0}}
        %go{{0}} = OpULessThan %bool %i{{0}} {trips}
        OpLoopMerge %m{{0}} %c{{0}} {control}
        OpBranchConditional %go{{0}} %t{{0}} %m{{0}}
        %c{{0}} = OpLabel
        %n{{0}} = OpIAdd %uint %i{{0}} %u1
        OpBranch %h{{0}}
        %m{{0}} = OpLabel
        OpBranch %c{{1}}
        %b{{1}} = OpLabel
        OpBranch %h{{0}}
        %t{{0}} = OpLabel
        OpBranch %b{{0}}"""
    body = f"%b{depth} = OpLabel\n%a = OpAtomicIAdd %uint %out %u1 %u0 %u1\nOpBranch %c{depth}"
    main = f"OpBranch %b0\n{repeated(depth, enter)}{body}\n%c0 = OpLabel"
    return module(main, declarations="%many = OpConstant %uint 1000")


def chain(length, *lines):
    """Each line computes %v{0} from %v{1}, and they take turns."""
    steps = "".join(lines[i % len(lines)].format(i + 1, i) + "\n" for i in range(length))
    return module(f"%v0 = OpLoad %uint %out\n{steps}OpStore %out %v{length}")


def nested_types(depth):
    """Arrays and structures in turn, which are made, compared, stored and loaded."""
    types = ""
    for name in "ts":
        part = "%uint"
        for level in range(1, depth + 1):
            kind = f"OpTypeArray {part} %u1" if level % 2 else f"OpTypeStruct {part}"
            part = f"%{name}{level}"
            types += f"{part} = {kind}\n"
    types += f"""%pointer = OpTypePointer Workgroup %t{depth}
        %shared = OpVariable %pointer Workgroup
        %null = OpConstantNull %s{depth}"""
    main = f"""%copy = OpCopyLogical %t{depth} %null
        OpStore %shared %copy
        %loaded = OpLoad %t{depth} %shared
        %word = OpCompositeExtract %uint %loaded {"0 " * depth}
        OpStore %out %word"""
    return module(main, declarations=types)


def switch(cases):
    labels = " ".join(f"{case} %case{case}" for case in range(1, cases + 1))
    arms = repeated(cases, "%case{0} = OpLabel\nOpStore %out %k{0}\nOpBranch %end")
    main = f"OpSelectionMerge %end None\nOpSwitch %index %end {labels}\n{arms}%end = OpLabel"
    return module(main, declarations=repeated(cases, "%k{0} = OpConstant %uint {0}"))


def arrays(count, length, storage):
    declarations = f"""%length = OpConstant %uint {length}
        %array = OpTypeArray %uint %length
        %pointer = OpTypePointer {storage} %array
        %element = OpTypePointer {storage} %uint
        """ + repeated(
        count, f"%a{{0}} = OpVariable %pointer {storage}"
    )
    use = "%e{0} = OpAccessChain %element %a{0} %index\nOpStore %e{0} %index"
    return module(repeated(count, use), declarations=declarations)


def doubled_work(levels, lines):
    """`lines` compute %y from %x, both of 64 bits, and run 2 to the power of `levels` times."""
    declarations = """%ulong = OpTypeInt 64 0
        %pointer = OpTypePointer Private %ulong
        %wide = OpVariable %pointer Private"""
    body = f"""%place = OpAccessChain %buffer_uint %data %u0 %u0
        %word = OpAtomicIAdd %uint %place %u1 %u0 %u1
        %w = OpUConvert %ulong %word
        %old = OpLoad %ulong %wide
        %x = OpIMul %ulong %old %w
        {lines}
        OpStore %wide %y
        %low = OpUConvert %uint %y
        OpStore %place %low"""
    return calls(levels, 2, body, capabilities="OpCapability Int64", declarations=declarations)


def decorated_conversion(decorations, levels):
    body = "%half = OpFConvert %float16 %one"
    return calls(
        *(levels, 2, body),
        capabilities="OpCapability Float16",
        decorations="OpDecorate %half NoContraction\n" * decorations,
        declarations="%float16 = OpTypeFloat 16\n%one = OpConstant %float 1",
    )


def header(id_bound):
    return struct.pack("<5I", 0x07230203, 0x10300, 0, id_bound, 0)


def set_limits():
    resource.setrlimit(resource.RLIMIT_CPU, (HANG_SECONDS * (10 if IS_SANITIZED else 1),) * 2)
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_STACK, (256 << 10,) * 2)
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30,) * 2)


def compile_for(gpu, source):
    return subprocess.run(
        [SCORIAC, "--target", gpu, "--emit", "bin", "-"],
        input=source,
        env={name: text for name, text in os.environ.items() if not name.startswith("SCORIA_")},
        capture_output=True,
        preexec_fn=set_limits,
    )


DOUBLING = "%t0 = OpTypeStruct {}\n{}%null = OpConstantNull %t40"
DOUBLES = repeated(40, "%t{0} = OpTypeStruct %t{1} %t{1}")
DIVISIONS = "%d0 = OpCopyObject %ulong %x\n" + repeated(20, "%d{0} = OpSDiv %ulong %old %d{1}")
ANGLES = "%r0 = OpConvertUToF %float %x\n" + repeated(
    5, "%r{0} = OpExtInst %float %glsl Asin %r{1}"
)
REFUSED = {
    "limit of 16777216 words": lambda: header(1) + bytes(4 << 24),
    "id bound exceeds the limit of 4194304": lambda: header((1 << 22) + 1),
    "limit of 255 levels in a type": lambda: nested_types(255),
    "limit of 262144 scalars in a value": lambda: module(
        declarations=DOUBLING.format("%uint", DOUBLES)
    ),
    "limit of 33554432 steps of work": lambda: module(declarations=DOUBLING.format("", DOUBLES)),
    "steps of work on .* decorations": lambda: decorated_conversion(10_000, 18),
    "limit of 1048576 bytes in private arrays": lambda: arrays(2, 1 << 17 | 1, "Private"),
    "limit of 65535 private arrays": lambda: arrays(1 << 16, 2, "Private"),
    "bytes of shared memory": lambda: arrays(1, 1 << 15, "Workgroup"),
    "limit of 1024 invocations": lambda: module().replace(b"LocalSize 32 1", b"LocalSize 32 33"),
    "limit of 1024 levels of control flow": lambda: nested_ifs(1025),
    "limit of 65536 levels of calls": lambda: calls(1 << 16),
    "limit of 8388608 words of code after inlining": lambda: calls(80, each=2),
    "limit of 2097152 nir instructions": lambda: doubled_work(
        15, ANGLES + "%y = OpConvertFToU %ulong %r5"
    ),
    "limit of 4194304 nir instructions after unrolling and lowering": lambda: doubled_work(
        13, DIVISIONS + "%y = OpCopyObject %ulong %d20"
    ),
    "the call of %.* is recursive": lambda: calls(3, body="%again = OpFunctionCall %void %f2"),
    "the type is cyclic": lambda: module(declarations="%a = OpTypeArray %a %u1"),
    "so that no type is cyclic": lambda: module(
        declarations="%a = OpTypeStruct %b\n%b = OpTypeStruct %a"
    ),
}
ACCEPTED = {
    "the highest id bound": lambda: module("%4000000 = OpNot %uint %index"),
    "deep ifs": lambda: nested_ifs(1023),
    "deep loops": lambda: nested_loops(1000, "%index"),
    "deep loops that could be unrolled": lambda: nested_loops(100, "%u2"),
    "a billion trips that ask to be unrolled": lambda: nested_loops(3, "%many", "Unroll"),
    "deep calls": lambda: calls((1 << 16) - 1),
    "deep types": lambda: nested_types(253),
    "a wide switch": lambda: switch(3000),
    "a long chain of sums": lambda: chain(30_000, "%v{0} = OpIAdd %uint %v{1} %index"),
    "a long chain of what the rules look through": lambda: chain(
        30_000,
        "%v{0} = OpIAdd %uint %v{1} %u3",
        "%v{0} = OpShiftRightLogical %uint %v{1} %u1",
        "%v{0} = OpIMul %uint %v{1} %u3",
        "%v{0} = OpBitwiseXor %uint %v{1} %index",
    ),
    "a long chain of addresses": lambda: chain(
        10_000, "%p{0} = OpAccessChain %buffer_uint %data %u0 %v{1}\n%v{0} = OpLoad %uint %p{0}"
    ),
}


class LimitsTest(unittest.TestCase):
    def test_beyond_a_limit_the_refusal_names_it(self):
        for cause, make in REFUSED.items():
            with self.subTest(cause):
                done = compile_for(BACK_ENDS[0], make())
                self.assertRegex(done.stderr.decode(), cause)
                self.assertEqual(done.returncode, 1)

    def test_deep_and_long_shaders_compile_on_a_small_stack(self):
        for name, make in ACCEPTED.items():
            source = make()
            for gpu in BACK_ENDS:
                with self.subTest(name, gpu=gpu):
                    done = compile_for(gpu, source)
                    self.assertEqual((done.returncode, done.stderr), (0, b""))
                    self.assertTrue(done.stdout)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
