#!/usr/bin/env python3
"""Proves every integer and boolean rule with Z3, at each of its sizes.

The meaning of each op is written here a second time, in SMT-LIB. Every value is a bit vector, a
boolean being one of one bit. Rules with a float op are left to the tests that run them.

Usage: prove_rules.py Z3 [WORD...], where words narrow it to the patterns that hold them all.
"""

import itertools
import subprocess
import sys

from ops import BY_NAME
from opt.rules import INT, RULES, Rule
from pattern import FACTS, parse

DIRECT = dict(iadd="bvadd", isub="bvsub", imul="bvmul", udiv="divide")
DIRECT |= dict(iand="bvand", ior="bvor", ixor="bvxor", inot="bvnot")
DIVISIONS = ("udiv", "umod", "idiv", "irem", "imod")
COMPARISONS = dict(ieq="=", ine="distinct", ilt="bvslt", ige="bvsge", ult="bvult", uge="bvuge")
CHOICES = dict(imin="bvslt", imax="bvsgt", umin="bvult", umax="bvugt")
SHIFTS = dict(ishl="bvshl", ushr="bvlshr", ishr="bvashr", scale_index="bvshl")
TACTIC = "(then simplify solve-eqs (! simplify :som true) (if is-qfbv (then bit-blast sat) smt))"


def number(value, size):
    return f"(_ bv{value % 2**size} {size})"


def bit(term, index):
    return f"((_ extract {index} {index}) {term})"


def resize(term, old, new, extension="zero_extend"):
    return (
        f"((_ extract {new - 1} 0) {term})"
        if new < old
        else f"((_ {extension} {new - old}) {term})"
    )


def first_set(term, indices):
    result = number(-1, 32)
    for index in reversed(indices):
        result = f"(ite (= {bit(term, index)} #b1) {number(index, 32)} {result})"
    return result


def signed_division(op, a, b, size):
    zero = number(0, size)
    magnitudes = " ".join(meaning("iabs", [term], size, size) for term in (a, b))
    signs_differ = f"(xor (bvslt {a} {zero}) (bvslt {b} {zero}))"
    if op == "idiv":
        return f"(ite {signs_differ} (bvneg (divide {magnitudes})) (divide {magnitudes}))"
    rest = f"(ite (bvslt {a} {zero}) (bvneg (remainder {magnitudes})) (remainder {magnitudes}))"
    wraps = f"(and {signs_differ} (distinct {rest} {zero}))"
    return rest if op == "irem" else f"(ite {wraps} (bvadd {rest} {b}) {rest})"


def dot_product(a, b, c, extension):
    def byte(term, low):
        return resize(f"((_ extract {low + 7} {low}) {term})", 8, 32, extension)

    products = (f"(bvmul {byte(a, low)} {byte(b, low)})" for low in range(0, 32, 8))
    return f"(bvadd {' '.join(products)} {c})"


def meaning(op, terms, size, result_size):
    a, b, c = (*terms, None, None)[:3]
    if op in DIRECT:
        return f"({DIRECT[op]} {' '.join(terms)})"
    if op in COMPARISONS:
        return f"(ite ({COMPARISONS[op]} {a} {b}) #b1 #b0)"
    if op in CHOICES:
        return f"(ite ({CHOICES[op]} {a} {b}) {a} {b})"
    if op in SHIFTS:
        return f"({SHIFTS[op]} {a} {resize(f'(bvand {b} {number(size - 1, 32)})', 32, size)})"
    if op in DIVISIONS[2:]:
        return signed_division(op, a, b, size)
    if op == "ubfe":
        mask = f"(bvnot {meaning('ishl', [number(-1, 32), c], 32, 32)})"
        return f"(bvand {meaning('ushr', [a, b], 32, 32)} {mask})"
    if op == "ibfe":
        unused = f"(bvsub {number(32, 32)} (bvand {c} {number(31, 32)}))"
        return f"(bvashr (bvshl {meaning('ishr', [a, b], 32, 32)} {unused}) {unused})"
    return {
        "udot4x8": lambda: dot_product(a, b, c, "zero_extend"),
        "idot4x8": lambda: dot_product(a, b, c, "sign_extend"),
        "join_words": lambda: f"(concat {b} {a})",
        "upper_word": lambda: f"((_ extract 63 32) {a})",
        "select": lambda: f"(ite (= {a} #b1) {b} {c})",
        "umod": lambda: f"(remainder {a} {b})",
        "iabs": lambda: f"(ite (bvslt {a} {number(0, size)}) (bvneg {a}) {a})",
        "bit_count": lambda: f"(bvadd {' '.join(resize(bit(a, i), 1, 32) for i in range(size))})",
        "find_lsb": lambda: first_set(a, range(size)),
        "ufind_msb": lambda: first_set(a, range(size)[::-1]),
        "u2u": lambda: resize(a, size, result_size),
        "i2i": lambda: resize(a, size, result_size, "sign_extend"),
    }[op]()


class SizeConflict(Exception):
    """The pattern cannot match at this choice of sizes."""


class Problem:
    """A rule at one size, with `free` for each of the sizes that nothing else decides."""

    def __init__(self, rule, size, free):
        self.size = size
        self.free = free
        self.free_used = 0
        self.variables = {}
        self.pattern_sizes = {}
        self.assumptions = []
        self.multiplies = "imul" in rule.pattern
        self.signs_only = rule.pattern in [f"({op} a b)" for op in DIVISIONS]
        self.cases = []
        pattern = parse(rule.pattern)
        self.result = self.result_size(pattern, size)
        self.bind(pattern, self.result, size)
        try:
            self.replacement = self.term(parse(rule.replacement), self.result)
        except SizeConflict:  # Then the condition must never hold.
            self.replacement = None
        self.pattern = self.term(pattern, self.result, in_pattern=True)
        if rule.condition:
            self.assumptions.append(f"(= {self.term(parse(rule.condition), 1)} #b1)")

    def free_size(self):
        self.free_used += 1
        return self.free[self.free_used - 1]

    def result_size(self, node, size):
        result = BY_NAME[node.text].result
        return size if result == "N" else self.free_size() if result == "M" else int(result)

    def bind(self, node, result, size=None):
        if node.variable:
            if self.variables.setdefault(node.variable, result) != result:
                raise SizeConflict
        elif node.sources:
            op = BY_NAME[node.text]
            size = size or (result if op.result == "N" else self.shared_size(node))
            size = size or (None if "N" in op.sources else 32)
            size = self.pattern_sizes[id(node)] = size or self.free_size()
            for source, letter in zip(node.sources, op.sources):
                self.bind(source, size if letter == "N" else int(letter))

    def own_size(self, node):
        if node.text in FACTS:
            return 32
        if not node.sources:
            return self.variables.get(node.variable)
        result = BY_NAME[node.text].result
        return self.shared_size(node) if result == "N" else None if result == "M" else int(result)

    def shared_size(self, node):
        sized = zip(node.sources, BY_NAME[node.text].sources)
        return next(filter(None, (self.own_size(s) for s, letter in sized if letter == "N")), None)

    def fact(self, kind, variable):
        assert self.variables[variable] <= 32
        name, value = f"{kind}_{variable}", resize(variable, self.variables[variable], 32)
        self.variables[name] = 32
        holds = {
            "max": f"(bvule {value} {name})",
            "zeros": f"(= (bvand {value} {name}) #x00000000)",
        }
        self.assumptions.append(holds[kind])
        return name

    def term(self, node, result, in_pattern=False):
        if self.own_size(node) not in (None, result):
            raise SizeConflict
        if node.variable:
            return node.variable
        if node.text == "width":
            return number(self.variables[node.sources[0].text], 32)
        if node.text in FACTS:
            return self.fact(node.text, node.sources[0].text)
        if node.text == "undef":  # It may be any value, so also the one that the rule puts there.
            return self.replacement
        if not node.sources:
            named = {"true": 1, "false": 0, "sign": 2 ** (result - 1), "size": self.size}
            named["result"] = self.result
            return number(named[node.text] if node.text in named else int(node.text, 0), result)
        size = self.pattern_sizes[id(node)] if in_pattern else self.shared_size(node)
        size = size or (32 if node.text in COMPARISONS else result)
        sizes = [size if letter == "N" else int(letter) for letter in BY_NAME[node.text].sources]
        terms = [self.term(*pair, in_pattern) for pair in zip(node.sources, sizes)]
        if in_pattern and node.text in DIVISIONS:
            self.assumptions.append(f"(distinct {terms[1]} {number(0, size)})")
        return self.solvable_meaning(node, terms, size, result)

    def solvable_meaning(self, node, terms, size, result):
        """Wide products and shifts are too hard for the solver unless it gets some help."""
        if node.text == "bit_count" and node.sources[0].variable:
            self.cases = [f"(= {terms[0]} {number(1 << i, size)})" for i in range(size)]
        if node.text == "ishl" and self.multiplies:
            return f"(bvmul {terms[0]} {meaning('ishl', [number(1, size), terms[1]], size, size)})"
        if node.text == "ult" and node.sources[0].variable and node.sources[1].text == "size":
            self.cases = [f"(= {terms[0]} {number(i, 32)})" for i in range(self.size)]
        return meaning(node.text, terms, size, result)

    def divisions(self):
        word = f"(_ BitVec {self.size})"
        if self.signs_only:  # It holds for any two functions, so also for these.
            return [f"(declare-fun {f} ({word} {word}) {word})" for f in ("divide", "remainder")]
        remainder = "(bvsub x (bvmul (bvudiv x y) y))" if self.multiplies else "(bvurem x y)"
        return [
            f"(define-fun divide ((x {word}) (y {word})) {word} (bvudiv x y))",
            f"(define-fun remainder ((x {word}) (y {word})) {word} {remainder})",
        ]

    def script(self):
        """Each check must be unsat. The last shows that the cases, if any, cover everything."""
        lines = [f"(declare-const {n} (_ BitVec {size}))" for n, size in self.variables.items()]
        lines += self.divisions() + [f"(assert {assumption})" for assumption in self.assumptions]
        differs = f"(distinct {self.pattern} {self.replacement})" if self.replacement else "true"
        other = f"(not (or false {' '.join(self.cases)}))"
        goals = [f"(and {case} {differs})" for case in self.cases]
        goals.append(other if self.cases else differs)
        lines += [f"(push) (assert {goal}) (check-sat-using {TACTIC}) (pop)" for goal in goals]
        return "\n".join(lines)


def has_float(node):
    is_float = node.text in BY_NAME and "floating" in BY_NAME[node.text].traits
    return is_float or any(map(has_float, node.sources))


def problems(rule):
    for size in rule.sizes:
        seen = set()
        for free in itertools.product(INT, repeat=2):
            try:
                problem = Problem(rule, size, free)
            except SizeConflict:
                continue
            sizes = (size, *free[: problem.free_used])
            if sizes not in seen:
                seen.add(sizes)
                yield f"{rule.pattern} -> {rule.replacement} at {sizes} bits", problem
        assert seen, f"{rule.pattern} cannot match at {size} bits"


def verdicts(z3, rules):
    for rule in rules:
        for name, problem in problems(rule):
            run = subprocess.run(
                [z3, "-in"], input=problem.script(), text=True, capture_output=True
            )
            yield name, " ".join(sorted(set(run.stdout.splitlines())))


def main():
    z3 = sys.argv[1]
    wrong = Rule(INT, "(ieq (iand a 0x80) 0)", "(ige a 0)", "", True)
    assert [verdict for _, verdict in verdicts(z3, [wrong])] == ["unsat", "sat", "sat", "sat"]

    chosen = [rule for rule in RULES if all(word in rule.pattern for word in sys.argv[2:])]
    results = list(verdicts(z3, [rule for rule in chosen if not has_float(parse(rule.pattern))]))
    failures = [f"{name}: {verdict}" for name, verdict in results if verdict != "unsat"]
    print("\n".join([*failures, f"{len(results) - len(failures)} of {len(results)} proved"]))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
