"""Measure the release build and print the tables of docs/measurements.md. Exits with 1 if a target is missed.

Needs Debian's taskwarrior and GNU time. Everything runs in scratch folders, against a fake model on loopback.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import agenda
import agent
import everyday
import organize
import search
import service
from harness import program

PARTS: dict[str, Callable[[str, Path], bool]] = {
    "everyday": everyday.measure,
    "agent": agent.measure,
    "organize": organize.measure,
    "agenda": agenda.measure,
    "service": service.measure,
    "search": search.measure,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--bin", default="target/release/guanjia", type=os.path.abspath)
parser.add_argument("--only", choices=PARTS)
options = parser.parse_args()
missed = False
for name in [options.only] if options.only else PARTS:
    with tempfile.TemporaryDirectory() as folder:
        print(f"\n## {name}\n")
        met = PARTS[name](program(options.bin), Path(folder))
        print(f"\nTargets: {'met' if met else 'MISSED'}")
        missed |= not met
sys.exit(missed)
