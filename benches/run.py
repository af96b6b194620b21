#!/usr/bin/env python3
"""Times spectackle on a copy of any tree: cold, no change, one edit, and queries."""

import argparse
import json
import random
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from figures import Figures, table
from subjects import Server, Symbol, Tree, codegraph_environment, timed

STEPS = ("cold", "refresh", "cli", "mcp")
EXTRA_STEPS = ("verify",)


def spread(name: str, times: list[float], percentile: int) -> Figures:
    """The median and one percentile of times in milliseconds."""
    high = sorted(times)[min(len(times) - 1, len(times) * percentile // 100)]
    return {f"{name}_ms": statistics.median(times), f"{name}_p{percentile}_ms": high}


def cold(tree: Tree, rounds: int) -> Figures:
    """Whole processes, each followed by a bare parse so that both meet the same load."""
    runs, parses = [], []
    for _ in range(rounds):
        tree.drop_cache()
        runs.append(tree.run("index"))
        bench = json.loads(tree.run("index", "--bench", "--json").output)
        parses.append(bench["bare_parse_ms"])
    index = statistics.median(run.milliseconds for run in runs)
    return {
        "files": bench["files"],
        "source_mb": bench["bytes"] / 1e6,
        "nodes": bench["nodes"],
        "edges": bench["edges"],
        "cold_ms": index,
        "bare_parse_ms": statistics.median(parses),
        "cold_to_bare_parse": index / statistics.median(parses),
        "peak_memory_mb": max(run.peak_bytes for run in runs) / 1e6,
        "cache_mb": bench["cache_bytes"] / 1e6,
    }


def edits(tree: Tree, symbols: list[Symbol], update: Callable[[], float]) -> Figures:
    """Adds a line above a definition, or renames it, and times the update after each."""
    figures: Figures = {}
    for name, edit in (("edit", Symbol.shifted), ("rename", Symbol.renamed)):
        times = []
        for symbol in symbols:
            path = tree.root / symbol.file
            before = path.read_bytes()
            try:
                path.write_bytes(edit(symbol, before))
                times.append(update())
            finally:
                path.write_bytes(before)
            update()
        figures |= spread(name, times, 90)
    return figures


def refresh(tree: Tree, symbols: list[Symbol]) -> Figures:
    def update() -> float:
        return tree.run("index").milliseconds

    no_change = spread("no_change", [update() for _ in symbols], 90)
    return no_change | edits(tree, symbols, update)


def command_line(tree: Tree, symbols: list[Symbol]) -> Figures:
    finds = [tree.run("find", symbol.name) for symbol in symbols]
    ids = [symbol.id_in(run.output) for symbol, run in zip(symbols, finds, strict=True)]
    gets = [tree.run("get", node, "--depth", "2").milliseconds for node in ids]
    times = [run.milliseconds for run in finds]
    return spread("cli_find", times, 90) | spread("cli_get", gets, 90)


def resident(tree: Tree, symbols: list[Symbol], edited: list[Symbol]) -> Figures:
    with (
        tempfile.TemporaryDirectory() as empty,
        Server(tree, "--cache-dir", empty) as server,
    ):
        figures = {"cold_handshake_ms": server.handshake_milliseconds}
    with Server(tree) as server:
        figures["first_answer_ms"] = server.call("find", q=symbols[0].name)[0]
        finds, gets = [], []
        for symbol in symbols:
            time, found = server.call("find", q=symbol.name)
            finds.append(time)
            gets.append(server.call("get", id=symbol.id_in(found), depth=2)[0])
        after = edits(tree, edited, lambda: server.call("find", q=symbols[0].name)[0])
    figures |= spread("mcp_find", finds, 99) | spread("mcp_get", gets, 99)
    return figures | {f"mcp_{name}": time for name, time in after.items()}


def verify(tree: Tree, symbols: list[Symbol], chance: random.Random) -> Figures:
    """Updates after each of many edits, then compares the graph with a fresh one."""
    originals: dict[Path, bytes] = {}
    try:
        for symbol in symbols:
            path = tree.root / symbol.file
            if path in originals:
                continue
            text = originals[path] = path.read_bytes()
            edit = chance.choice(
                (symbol.renamed, symbol.cut, symbol.without_import, None)
            )
            if edit:
                path.write_bytes(edit(text))
            else:
                path.unlink()
            tree.run("index")
            if chance.random() < 0.4:
                path.write_bytes(text)
        updated = tree.graph()
        tree.drop_cache()
        differing = sorted(updated ^ tree.graph())
    finally:
        for path, text in originals.items():
            path.write_bytes(text)
    if differing:
        rows = (
            f"{'stale' if row in updated else 'missing'} {row}"
            for row in differing[:20]
        )
        sys.exit(
            f"{len(differing)} rows differ from a fresh index:\n" + "\n".join(rows)
        )
    return {"verified_edits": len(originals), "verified_rows": len(updated)}


def codegraph(program: Path, tree: Tree, symbols: list[Symbol]) -> Figures:
    with tempfile.TemporaryDirectory() as home:
        environment = codegraph_environment(home)

        def run(*arguments: str) -> float:
            return timed(
                [str(program), *arguments], tree.root, environment
            ).milliseconds

        shutil.rmtree(tree.root / ".codegraph", ignore_errors=True)
        figures = {"cold_ms": run("init", "--yes", str(tree.root))}
        figures["no_change_ms"] = statistics.median(run("sync") for _ in symbols)
        figures |= edits(tree, symbols, lambda: run("sync"))
        figures["impact_ms"] = statistics.median(
            run("impact", one.name) for one in symbols
        )
    return {f"codegraph_{name}": time for name, time in figures.items()}


def measure(tree: Tree, options: argparse.Namespace) -> Figures:
    figures = cold(tree, options.rounds) if "cold" in options.steps else {}
    if options.steps == ["cold"] and not options.codegraph:
        return figures
    known = tree.symbols()
    if not known:
        sys.exit(f"{tree.root} has no symbol that anything refers to")
    symbols = random.Random(options.seed).choices(known, k=options.queries)
    few = symbols[: options.samples]
    if "refresh" in options.steps:
        figures |= refresh(tree, few)
    if "cli" in options.steps:
        figures |= command_line(tree, few)
    if "mcp" in options.steps:
        figures |= resident(tree, symbols, few)
    if "verify" in options.steps:
        figures |= verify(tree, few, random.Random(options.seed))
    if options.codegraph:
        figures |= codegraph(options.codegraph.absolute(), tree, few[:3])
    return figures


def measure_copy(root: Path, options: argparse.Namespace) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        if not options.in_place:
            root = shutil.copytree(root, Path(scratch, "tree"), symlinks=True)
        tree = Tree(options.binary.resolve(), root.resolve(), Path(scratch, "cache"))
        return measure(tree, options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("trees", type=Path, nargs="+", metavar="TREE")
    add(
        "--binary",
        type=Path,
        default=Path(__file__).parents[1] / "target/release/spectackle",
    )
    add("--steps", nargs="*", choices=STEPS + EXTRA_STEPS, default=list(STEPS))
    add("--rounds", type=int, default=3, help="cold runs (default 3)")
    add(
        "--samples",
        type=int,
        default=21,
        help="edits and one-shot queries (default 21)",
    )
    add(
        "--queries",
        type=int,
        default=1000,
        help="symbols asked over MCP (default 1000)",
    )
    add("--seed", type=int, default=0)
    add("--codegraph", type=Path, metavar="PROGRAM", help="time this codegraph too")
    add(
        "--in-place",
        action="store_true",
        help="the tree is a copy already, and may be edited",
    )
    add("--json", action="store_true")
    options = parser.parse_args()
    for tree in options.trees:
        if not tree.is_dir():
            parser.error(f"{tree} is not a folder")
    if not options.binary.is_file():
        parser.error(
            f"{options.binary} is missing; run cargo build --release, or pass --binary"
        )
    if min(options.rounds, options.samples, options.queries) < 1:
        parser.error("--rounds, --samples and --queries must be at least 1")

    results = {str(tree): measure_copy(tree, options) for tree in options.trees}
    named = {Path(tree).resolve().name: each for tree, each in results.items()}
    print(json.dumps(results) if options.json else table(named))


if __name__ == "__main__":
    main()
