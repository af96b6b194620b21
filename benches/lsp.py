#!/usr/bin/env python3
"""Times `spectackle lsp` as an editor sees it, in one file of a tree. Nothing is saved."""

import argparse
import random
import re
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from subjects import Editor


def report(name: str, seconds: list[float]) -> None:
    times = sorted(1000 * each for each in seconds)
    median, high = statistics.median(times), times[len(times) * 95 // 100]
    print(f"{name:32} median {median:7.2f} ms   95% {high:7.2f} ms   n={len(times)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("file", help="relative to the root")
    parser.add_argument("--binary", default="target/release/spectackle")
    parser.add_argument("--cache-dir", required=True)
    args = parser.parse_args()
    command = [args.binary, "--root", str(args.root), "--cache-dir", args.cache_dir]
    table = subprocess.check_output(
        [*command, "export", "--format", "sites"], text=True
    )
    path = args.root.resolve() / args.file
    lines = path.read_text().split("\n")
    rows = (
        row.split("\t")
        for row in table.splitlines()
        if row.startswith(args.file + "\t")
    )
    words = [(int(row[1]) - 1, rf"\b{re.escape(row[2])}\b") for row in rows]
    found = [(line, list(re.finditer(word, lines[line]))) for line, word in words]
    # The table has no columns, so a name that stands twice in its line is left out.
    sites = [(line, hits[0].start()) for line, hits in found if len(hits) == 1]
    print(f"{args.file}: {len(lines)} lines, {len(sites)} sites")
    chance = random.Random(1)
    document = {"uri": path.as_uri()}

    started = time.perf_counter()
    server = Editor([*command, "lsp"])
    opened = {**document, "languageId": "", "version": 0, "text": "\n".join(lines)}
    server.tell("textDocument/didOpen", {"textDocument": opened})

    def ask_at_a_site(method: str) -> Any:
        line, character = chance.choice(sites)
        params = {
            "textDocument": document,
            "position": {"line": line, "character": character},
            "context": {"includeDeclaration": False},
        }
        return server.ask(f"textDocument/{method}", params)

    assert ask_at_a_site("definition")
    report("start to first definition", [time.perf_counter() - started])
    time.sleep(1)
    samples = {
        "definition": 300,
        "references": 30,
        "hover": 30,
        "codeLens": 5,
        "documentSymbol": 5,
    }
    for method, count in samples.items():
        seconds, answered = [], 0
        for _ in range(count):
            started = time.perf_counter()
            answered += bool(ask_at_a_site(method))
            seconds.append(time.perf_counter() - started)
        report(f"{method} ({answered} answered)", seconds)

    seconds, answered = [], 0
    typed = sites[len(sites) // 2][0]
    for version, key in enumerate(" total = measure(first, second) + 1;", 1):
        lines[typed] += key
        change = {
            "textDocument": {**document, "version": version},
            "contentChanges": [{"text": "\n".join(lines)}],
        }
        started = time.perf_counter()
        server.tell("textDocument/didChange", change)
        answered += bool(ask_at_a_site("definition"))
        seconds.append(time.perf_counter() - started)
    report(f"after a key ({answered} answered)", seconds)
    server.close()


if __name__ == "__main__":
    main()
