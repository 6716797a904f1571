#!/usr/bin/env python3
"""Prints the rules that prove_rules.py leaves out, as rows of a C++ table."""

from prove_rules import RULES, has_float, parse

for rule in RULES:
    if has_float(parse(rule.pattern)):
        for size in rule.sizes:
            print(f'{{"{rule.pattern}", {size}, {str(rule.exact).lower()}}},')
