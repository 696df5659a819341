"""Write the linker script that puts the code of everyday use side by side. Needs valgrind, and what the benchmark needs.

Run it after changing Rust's version or the dependencies, or when the benchmark's memory has crept up, on a release build
that has its symbols:

    cargo rustc --release --bin guanjia -- -C strip=none && python3 scripts/bench/hot_code.py

A script that is out of date does no harm: code that it does not name stays where it would have been.
"""

import argparse
import os
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import service
import web_app
from harness import environment, program, run

SCRIPT = Path(__file__).resolve().parents[2] / "crates/guanjia/build/hot_code.ld"
SENTENCES = [
    "記一下買貓砂",
    "add cat litter to my shopping list",
    "明天早上八點提醒我倒垃圾",
    "1280打八五折",
    "明天有什麼事",
    "明天晚上七點跟小美吃飯",
    "下次跟小美吃飯是什麼時候",
]
# All functions with a common start are taken if this share of their code runs, which keeps the script short.
ENOUGH = 0.7
SHORTEST_START = 12


def without_hash(symbol: str) -> str:
    """A symbol's hash changes with the compiler and the dependencies, and the rest of its name does not."""
    return re.sub(r"(?<=17h)[0-9a-f]{16}E.*", "", symbol)


def with_short_hash(symbol: str) -> str:
    """Only the hash tells the copies of a generic function apart, and its start is enough for that."""
    return re.sub(r"(?<=17h[0-9a-f]{4})[0-9a-f]{12}E.*", "", symbol)


def traced(guanjia: str, folder: Path, first_word: str) -> str:
    """A program that runs `guanjia`, under valgrind if its first argument fits the pattern `first_word`."""
    folder.mkdir()
    options = f"-q --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file={folder}/trace.%p"
    command = f'{shlex.quote(guanjia)} "$@"'
    wrapper = folder / "guanjia"
    wrapper.write_text(
        f"#!/bin/sh\ncase $1 in {first_word}) exec {program('valgrind')} {options} {command};; esac\nexec {command}\n"
    )
    wrapper.chmod(0o755)
    return str(wrapper)


def functions_run(folder: Path) -> set[str]:
    traces = "".join(trace.read_text(errors="replace") for trace in folder.glob("trace.*"))
    return set(re.findall(r"(?m)^fn=([^'\n]+)", traces))


def sizes_of(guanjia: str) -> Counter[str]:
    sizes = Counter[str]()
    for size, symbol in re.findall(
        r"(?m)^\w+ (\w+) [tT] (\S+)$", subprocess.check_output(["nm", "-S", guanjia], text=True)
    ):
        sizes[symbol] += int(size, 16)
    return sizes


def patterns(names: list[str], hot: set[str], sizes: Counter[str], depth: int = 0) -> Iterator[str]:
    """Few patterns that match all of `hot` and little else of `names`, which have their first `depth` characters in common."""
    hot_size = sum(sizes[name] for name in names if name in hot)
    if hot_size == 0:
        return
    if len(names) == 1 or (depth >= SHORTEST_START and hot_size >= ENOUGH * sum(sizes[name] for name in names)):
        yield os.path.commonprefix(names) + "*"
        return
    groups: dict[str, list[str]] = {}
    for name in names:
        groups.setdefault(name[: depth + 1], []).append(name)
    for group in groups.values():
        yield from patterns(group, hot, sizes, depth + 1)


def stretch(hot: set[str], sizes: Counter[str], name_of: Callable[[str], str]) -> list[str]:
    """The lines of the script that put the functions `hot` together, each known by `name_of` its symbol."""
    named = Counter[str]()
    for symbol, size in sizes.items():
        named[name_of(symbol)] += size
    found = patterns(sorted(named), set(map(name_of, hot)), named)
    return ["*(", *(f".text.{pattern}" for pattern in found), ")"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--bin", default="target/release/guanjia", type=os.path.abspath)
    guanjia = parser.parse_args().bin
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name) / use for use in ("sentences", "service", "web")]
        saying, env = traced(guanjia, folders[0], "*"), environment(folders[0] / "home")
        run([guanjia, "todo", "add", "first"], env)
        for sentence in SENTENCES:
            run([saying, sentence], env)
        for part, folder in zip([service.measure, web_app.measure], folders[1:]):
            list(part(traced(guanjia, folder, "serve"), folder, 1))
        sentences, idle, web = map(functions_run, folders)
    sizes = sizes_of(guanjia)
    lines = ["/* Written by scripts/bench/hot_code.py. */", "SECTIONS { .text.hot : {"]
    copies = Counter(map(without_hash, sizes))

    def exact_name(symbol: str) -> str:
        return with_short_hash(symbol) if copies[without_hash(symbol)] > 1 else without_hash(symbol)

    # Each use then has its code in one stretch.
    for hot in (sentences - idle - web, sentences & (idle | web), idle - sentences, web - idle - sentences):
        lines += stretch(hot, sizes, exact_name)
    # In a build with other hashes, the generic functions are at least near the rest.
    generic = {symbol for symbol in sentences | idle | web if copies[without_hash(symbol)] > 1}
    lines += stretch(generic, sizes, without_hash)
    SCRIPT.write_text("\n".join([*lines, "} } INSERT BEFORE .text;\n"]))


if __name__ == "__main__":
    main()
