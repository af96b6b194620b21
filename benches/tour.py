#!/usr/bin/env python3
"""Times every tool, verb and editor request in a clone of a git repository."""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from figures import table
from subjects import Editor, Server, Tree

# Calls a tool, and gives its milliseconds and its text.
Face = Callable[..., tuple[float, str]]


@dataclass
class Tour:
    """The calls of one face, around one function."""

    tree: Tree
    node: dict[str, Any]
    hub: str
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def path(self) -> Path:
        return self.tree.root / str(self.node["file"])

    @property
    def name(self) -> str:
        return str(re.split("[:.]", re.split("[/@~]", self.node["id"])[0])[-1])

    def through(self, face: Face) -> Callable[..., str]:
        def call(label: str, **arguments: object) -> str:
            milliseconds, text = face(label.split()[0], **arguments)
            self.times[label].append(milliseconds)
            return text

        return call

    def verb(self, *arguments: str) -> None:
        label = " ".join(each for each in arguments if each != self.node["id"])
        self.times[label].append(self.tree.run(*arguments).milliseconds)

    @contextmanager
    def edited(self) -> Iterator[None]:
        """With a new call as the function's last line but one."""
        before = self.path.read_bytes()
        lines = before.split(b"\n")
        lines.insert(self.node["end"] - 1, b"probe();")
        self.path.write_bytes(b"\n".join(lines))
        yield
        self.path.write_bytes(before)


def item_in(text: str) -> str:
    return str(re.findall(r"(?m)^i (\S+)", text)[0])


def reading(tour: Tour, call: Callable[..., str]) -> None:
    name, node, folder = tour.name, tour.node["id"], Path(tour.node["file"]).parent
    call("find (a name)", q=name)
    call("find (one letter)", q=name[0])
    call("find (words)", q=f"{name[2:]} {name[:2]}")
    call("find (a typo)", q=f"{name[1]}{name[0]}{name[2:]}")
    call("find (no match)", q="qqzzjj xxvvkk")
    call("find (a kind)", kind="kernel")
    call("find (a language)", q=name[0], lang="py")
    call("find (no text)")
    call("find (focus)", focus=node)
    call("get", id=node)
    call("get depth=2", id=node, depth=2)
    call("get depth=1000000", id=node, depth=1_000_000)
    call("get detail=full", id=node, depth=1, detail="full")
    call("get (a hub)", id=tour.hub, depth=2)
    call("get to=kernel", id=node, to="kernel")
    call("get to=ID", id=node, to=tour.hub)
    call("get (a file)", id=tour.node["file"], depth=1)
    call("get (a folder)", id=folder.as_posix())
    call("get (the root)", id=".")
    call("state")
    call("swarm")
    call("research", q=f"make {name} faster")


def contracts(tour: Tour, call: Callable[..., str]) -> None:
    added = call(
        "rule add",
        op="add",
        stem="TOUR-API",
        system="function",
        response="return 0 within 5 ms",
        applies=tour.node["id"],
    )
    rule = re.findall(r"(?m)^r (\S+)", added)[0]
    call("rule edit", op="edit", id=rule, response="return 0 within 6 ms")
    call("check")
    with tour.edited():
        call("get diff:", id="diff:")
    call("check (after an edit)")
    call("knowledge export", op="export")
    call("rule retire", op="retire", id=rule)


def lifecycle(tour: Tour, call: Callable[..., str]) -> None:
    node = tour.node["id"]
    item = item_in(call("draft", kind="task", title="Speed it up", targets=node))
    call("grill", id=item)
    asked = call("decide ask", op="ask", question="Now?", kind="confirm", item=item)
    call("decide answer", op="answer", id=item_in(asked), choose="yes")
    call("move", id=item, to="approved")
    call("lease claim", op="claim", paths=node)
    call("lease release", op="release")
    call("work pick", op="pick")
    call("work done", op="done", note="Done.")
    call("compact", apply=True)
    call("commands detect", op="detect")
    call("card create", op="create", id="DOC-TOUR", name="Tour", body="Notes.")
    call("card delete", op="delete", id="DOC-TOUR")


def worktree(tour: Tour, call: Callable[..., str]) -> None:
    item = item_in(call("draft", kind="task", title="Aside", targets=tour.node["id"]))
    call("move", id=item, to="approved")
    call("work start", op="start")
    call("work submit", op="submit", note="Nothing to change.")


def verbs(tour: Tour) -> None:
    for verb in ("version", "languages", "man", "index", "lint"):
        tour.verb(verb)
    tour.verb("completions", "bash")
    for picture in ("mermaid", "svg", "html"):
        tour.verb("get", tour.node["id"], "--format", picture)
    with tour.edited():
        tour.verb("impact")


def editing(tour: Tour, editor: Editor, version: int) -> None:
    def ask(method: str, params: object, label: str = "") -> Any:
        start = time.perf_counter()
        result = editor.ask(method, params)
        milliseconds = (time.perf_counter() - start) * 1e3
        tour.times[label or method.split("/")[-1]].append(milliseconds)
        return result

    text, document = tour.path.read_text(), {"uri": tour.path.as_uri()}
    opened = {**document, "languageId": "", "version": version, "text": text}
    editor.tell("textDocument/didOpen", {"textDocument": opened})
    whole = {"textDocument": document}
    outline = ask("textDocument/documentSymbol", whole)
    span = next(one for one in outline if one["name"] == tour.name)["location"]["range"]
    place = {**whole, "position": span["start"]}
    for method in ("definition", "declaration", "implementation", "hover"):
        ask(f"textDocument/{method}", place)
    ask("textDocument/references", {**place, "context": {"includeDeclaration": True}})
    item = {"item": ask("textDocument/prepareCallHierarchy", place)[0]}
    ask("callHierarchy/incomingCalls", item)
    ask("callHierarchy/outgoingCalls", item)
    ask("workspace/symbol", {"query": tour.name[:3]}, "workspaceSymbol")
    ask("textDocument/codeLens", whole)
    context: object = {"diagnostics": []}
    ask("textDocument/codeAction", {**whole, "range": span, "context": context})
    command = {"command": "spectackle.kernels", "arguments": [place]}
    ask("workspace/executeCommand", command)
    change = {
        "textDocument": {**document, "version": version + 1},
        "contentChanges": [{"text": f"{text}\n"}],
    }
    editor.tell("textDocument/didChange", change)
    ask("textDocument/definition", place, "definition (after a key)")
    editor.tell("textDocument/didClose", whole)


def as_verb(tree: Tree) -> Face:
    def face(tool: str, **arguments: object) -> tuple[float, str]:
        flags = [
            f"--{name}" if value is True else f"--{name}={value}"
            for name, value in arguments.items()
        ]
        run = tree.run(tool, *flags)
        return run.milliseconds, run.output

    return face


def measure(tree: Tree, options: argparse.Namespace) -> dict[str, Tour]:
    node = json.loads(tree.run("get", options.symbol, "--json").output)["records"][0]
    tours = {face: Tour(tree, node, options.hub) for face in ("CLI", "MCP", "LSP")}

    def call_each_tool(tour: Tour, face: Face) -> None:
        for _ in range(options.rounds):
            for part in (reading, contracts, lifecycle):
                part(tour, tour.through(face))
        if options.whole:
            worktree(tour, tour.through(face))

    tree.run("card", "init", "--name", "Tour")
    call_each_tool(tours["CLI"], as_verb(tree))
    for _ in range(options.rounds):
        verbs(tours["CLI"])
    if options.whole:
        for export in ("sites", "dot", "scip"):
            tours["CLI"].verb("export", "--format", export)
    with Server(tree) as server:
        server.call("get", id=options.symbol)
        call_each_tool(tours["MCP"], server.call)
    editor = Editor(tree.command("lsp"))
    editor.ask("workspace/symbol", {"query": ""})
    for number in range(options.rounds):
        editing(tours["LSP"], editor, 2 * number)
    editor.close()
    return tours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("repository", type=Path)
    add("symbol", help="the ID of a function with a body of several lines")
    add("hub", help="the ID of a function that many others call")
    add("--binary", type=Path, default=Path("target/release/spectackle"))
    add("--rounds", type=int, default=3, help="the median of so many counts")
    add(
        "--whole", action="store_true", help="also export the graph, and use a worktree"
    )
    add("--in-place", action="store_true", help="it is a clone, and may be written to")
    options = parser.parse_args()
    os.environ["SPECTACKLE_AGENT"] = "tour"
    with tempfile.TemporaryDirectory() as scratch:
        root = options.repository.resolve()
        if not options.in_place:
            subprocess.run(["git", "clone", "--quiet", root, scratch], check=True)
            root = Path(scratch).resolve()
        tree = Tree(options.binary.resolve(), root, root / ".spectackle/cache")
        tours = measure(tree, options)
    medians = {
        face: {label: statistics.median(times) for label, times in tour.times.items()}
        for face, tour in tours.items()
    }
    print(table(medians))


if __name__ == "__main__":
    main()
