#!/usr/bin/env python3
"""Stands in for deqp-vk. A case's last name says what it does."""

import fnmatch
import os
import sys
import time

OUTCOMES = ["Pass", "abort", "Fail", "hang", "NotSupported", "DeviceLost", "QualityWarning"]
CASES = [f"dEQP-VK.mixed.{outcome}" for outcome in OUTCOMES]
CASES += [f"dEQP-VK.many.case{number}.Pass" for number in range(40)]

options = dict(argument.split("=", 1) for argument in sys.argv[1:])
with open("starts.txt", "a") as starts:
    print(options.get("--deqp-runmode", "execute"), file=starts)

if "--deqp-runmode" in options:
    print("GROUP: dEQP-VK.mixed")
    for pattern in options["--deqp-case"].split(","):
        print(*(f"TEST: {case}" for case in fnmatch.filter(CASES, pattern)), sep="\n")
    sys.exit()

if os.environ.get("NO_DEVICE"):
    sys.exit("FATAL ERROR: no device")
with open(options["--deqp-caselist-file"]) as case_list:
    for case in case_list.read().split():
        outcome = case.rpartition(".")[2]
        print(f"\nTest case '{case}'..", flush=True)
        if outcome == "abort":
            os._exit(134)
        while outcome == "hang":
            print("still busy", flush=True)
            time.sleep(0.1)
        print(f"  {outcome} (details)", flush=True)
        if outcome == "DeviceLost":
            sys.exit(1)
