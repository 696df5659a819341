"""Measure the release build and print the table of docs/measurements.md. Exits with 1 if a target is missed.

Needs Debian's taskwarrior, dovecot-imapd and GNU time. Everything runs in scratch folders, against a fake model on loopback.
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
import mail
import organize
import search
import service
import sync
import web_app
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
    "web": web_app.measure,
    "sync": sync.measure,
    "mail": mail.measure,
}


def figures(part: Part, guanjia: str, scale: int) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        return list(part(guanjia, Path(folder), scale))


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--bin", default="target/release/guanjia", type=os.path.abspath)
parser.add_argument("--only", choices=PARTS)
parser.add_argument("--quick", action="store_true", help="leave out ten times the size")
options = parser.parse_args()
scales = [1] if options.quick else [1, 10]
missed = False
print("| What, at the usual size | Usual size | Ten times | Target |\n|---|---|---|---|")
for name in [options.only] if options.only else PARTS:
    for row in zip(*(figures(PARTS[name], program(options.bin), scale) for scale in scales)):
        target = "; ".join(dict.fromkeys(figure.target() for figure in row if figure.limit is not None))
        usual, tenfold = row[0], "" if options.quick else row[1]
        print(f"| {usual.what} | {usual} | {tenfold} | {target} |", flush=True)
        missed |= any(figure.is_missed() for figure in row)
sys.exit(missed)
