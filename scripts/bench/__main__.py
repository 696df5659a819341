"""Measure the release build and print the table of docs/measurements.md. Exits with 1 if a target is missed.

Needs Debian's taskwarrior and GNU time. Everything runs in scratch folders, against a fake model on loopback.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import agenda
import agent
import commands
import everyday
import imports
import organize
import search
import service
from harness import Figure, program

Part = Callable[[str, Path, int], Iterator[Figure]]
PARTS: dict[str, Part] = {
    "everyday": everyday.measure,
    "agent": agent.measure,
    "commands": commands.measure,
    "imports": imports.measure,
    "organize": organize.measure,
    "agenda": agenda.measure,
    "service": service.measure,
    "search": search.measure,
}


def figures(part: Part, guanjia: str, scale: int) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        return list(part(guanjia, Path(folder), scale))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--bin", default="target/release/guanjia", type=os.path.abspath)
parser.add_argument("--only", choices=PARTS)
options = parser.parse_args()
missed = False
print("| What, at the usual size | Usual size | Ten times | Target |\n|---|---|---|---|")
for name in [options.only] if options.only else PARTS:
    for usual, tenfold in zip(*(figures(PARTS[name], program(options.bin), scale) for scale in (1, 10))):
        target = "; ".join(dict.fromkeys(figure.target() for figure in (usual, tenfold) if figure.limit is not None))
        print(f"| {usual.what} | {usual} | {tenfold} | {target} |", flush=True)
        missed |= usual.is_missed() or tenfold.is_missed()
sys.exit(missed)
