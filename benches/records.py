#!/usr/bin/env python3
"""Times the tools for rules, work items and cards, on generated workspaces of several sizes."""

import argparse
import json
import os
import random
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from figures import Figures, table
from subjects import Server, Tree
from tour import Face, as_verb, item_in

FUNCTIONS_IN_A_FILE = 10
FILES_IN_A_FOLDER = 10
VOCABULARY = 3000

Call = Callable[..., str]


class Workspace:
    """For each unit of size: a function, an open item, two events, 0.4 rules and 0.1 cards."""

    def __init__(self, tree: Tree, size: int) -> None:
        self.tree, self.size, self.random = tree, size, random.Random(size)
        self.words = [self.word() for _ in range(VOCABULARY)]
        self.write_code()
        self.write_rules()
        self.write_items()
        self.write_documents()
        tree.run("check", "--accept")
        for arguments in (
            ["init", "--quiet"],
            ["config", "user.name", "benches"],
            ["config", "user.email", "benches@example.com"],
            ["add", "--all"],
            ["commit", "--quiet", "--no-gpg-sign", "--message", "Start"],
        ):
            subprocess.run(["git", *arguments], cwd=tree.root, check=True)

    def word(self) -> str:
        pick = self.random.choice
        return "".join(pick("bdgklmnprt") + pick("aiou") for _ in range(4))

    def prose(self, count: int) -> str:
        """A few words are everywhere and most are rare, as in real text."""
        ranks = (int(VOCABULARY ** self.random.random()) - 1 for _ in range(count))
        return " ".join(self.words[rank] for rank in ranks)

    def write(self, path: str, text: str) -> None:
        file = self.tree.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)

    @staticmethod
    def file_of(function: int) -> str:
        file = function // FUNCTIONS_IN_A_FILE
        return f"src/part{file // FILES_IN_A_FOLDER}/file{file}.c"

    def write_code(self) -> None:
        files: dict[str, str] = defaultdict(str)
        for n in range(self.size):
            body = f"int step{n}(int n) {{\n  return step{n // 2}(n - 1);\n}}\n\n"
            files[self.file_of(n)] += body
        for path, text in files.items():
            self.write(path, text)

    def write_rules(self) -> None:
        rules = (
            f"## GEN-{n + 1:03} {{applies: c:step{n * 5 // 2}}}\n"
            f"WHEN {self.prose(5)}, the step SHALL {self.prose(6)} in {n} ms.\n"
            for n in range(self.size * 2 // 5)
        )
        self.write(".spectackle/spec.md", "\n".join(["---\nschema: v1\n---\n", *rules]))

    @staticmethod
    def item(number: int) -> str:
        return f"T-01MBB{number:08}{0:013}"

    def events(self) -> Iterator[dict[str, object]]:
        """The history of the open items, and a quarter as many closed ones."""
        for n in range(self.size * 5 // 4):
            title = self.prose(6)
            yield {"ev": "create", "id": self.item(n), "k": "task", "ti": title}
            if n >= self.size:
                yield {
                    "ev": "reject" if n % 2 else "archive",
                    "id": self.item(n),
                    "k": "task",
                    "ti": title,
                    "body": self.prose(40),
                    "note": self.prose(12),
                    "tg": [f"c:step{self.random.randrange(self.size)}"],
                }
            elif n % 2:
                yield {
                    "ev": "move",
                    "id": self.item(n),
                    "fr": "draft",
                    "to": "approved",
                }

    def write_items(self) -> None:
        items = (
            f"## {self.item(n)} {self.prose(6)}\nkind: task\n"
            f"state: {'approved' if n % 2 else 'draft'}\ncreated: 2027-01-02\n"
            + (f"needs: {self.item(n - 2)}\n" if n % 10 > 1 else "")
            + f"targets: c:step{n}\n\n{self.prose(40)}\n"
            for n in range(self.size)
        )
        self.write(".spectackle/work.md", "\n".join(["---\nschema: v1\n---\n", *items]))
        lines = (
            json.dumps({"t": "2027-01-02T03:04:05Z", "eid": f"{n:016x}", **event})
            + "\n"
            for n, event in enumerate(self.events())
        )
        self.write(".spectackle/journal.ndjson", "".join(lines))

    def write_documents(self) -> None:
        for n in range(self.size // 10):
            fields = f"name: {self.prose(3)}\nconnections: [DOC-N{n // 2}]"
            text = f"---\n{fields}\n---\n\n[[c:step{n * 10}]] {self.prose(80)}\n"
            self.write(f"constellation/doc/DOC-N{n}.md", text)
        for n in range(self.size // 100):
            text = f"---\ndescription: {self.prose(10)}\n---\n{self.prose(300)}\n"
            self.write(f"skills/skill{n}/SKILL.md", text)


def searches(workspace: Workspace, call: Call) -> None:
    common, rare = workspace.words[0], workspace.words[200]
    call("find (a symbol)", q="step7")
    for scope in ("rule", "task", "rejection", "history", "card", "skill"):
        call(f"find scope={scope}", q=f"{common} {rare}", scope=scope)
    call("get (a symbol)", id="c:step77", depth=2)
    call("get (a rule)", id="GEN-007")
    call("get (an item)", id=workspace.item(7))
    call("get (a card)", id="DOC-N7", depth=1)
    call("research", q=f"{common} {rare} in step77")
    call("state")
    call("swarm")


def contracts(workspace: Workspace, call: Call) -> None:
    slots = {"system": "step", "response": "return 0", "applies": "c:step77"}
    rule = call("rule add", op="add", **slots).split()[1]
    call("rule edit", op="edit", id=rule, response="return 1")
    call("rule retire", op="retire", id=rule)
    call("check (after a rule changed)")
    call("check")
    file = workspace.tree.root / workspace.file_of(77)
    file.write_text(
        f"{file.read_text()}\nint {workspace.word()}(void) {{ return 0; }}\n"
    )
    call("check (after an edit)")
    call("get diff:", id="diff:")
    call("knowledge export", op="export", path="knowledge.md")
    call("knowledge apply", op="apply", path="knowledge.md")


def lifecycle(workspace: Workspace, call: Call) -> None:
    title = workspace.prose(6)
    item = item_in(call("draft", kind="task", title=title, targets="c:step77"))
    call("grill", id=item)
    asked = call("decide ask", op="ask", question="Now?", kind="confirm", item=item)
    call("decide answer", op="answer", id=item_in(asked), choose="yes")
    call("move", id=item, to="approved")
    call("lease claim", op="claim", paths="c:step77")
    call("lease release", op="release")
    call("work pick", op="pick")
    call("work done", op="done", note="Done.")
    call("compact (a dry run)")
    call("card create", op="create", id="DOC-NEW", name="New", to="DOC-N7")
    call("card delete", op="delete", id="DOC-NEW")


def measure(workspace: Workspace, face: Face, rounds: int) -> Figures:
    times: dict[str, list[float]] = defaultdict(list)

    def call(label: str, **arguments: object) -> str:
        milliseconds, text = face(label.split()[0], **arguments)
        times[label].append(milliseconds)
        return text

    for part in (searches, contracts, lifecycle):
        for _ in range(rounds):
            part(workspace, call)
    return {label: statistics.median(each) for label, each in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sizes", type=int, nargs="*", default=[500, 5000], help="each 100 or more")
    add("--binary", type=Path, default=Path("target/release/spectackle"))
    add("--rounds", type=int, default=5, help="the median of so many counts")
    add("--keep", type=Path, help="make the workspaces in this folder, and leave them")
    options = parser.parse_args()
    os.environ["SPECTACKLE_AGENT"] = "benches"
    processes: dict[str, Figures] = {}
    resident: dict[str, Figures] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for size in options.sizes:
            root = Path(options.keep or scratch, str(size)).resolve()
            tree = Tree(options.binary.resolve(), root, root / ".spectackle/cache")
            workspace = Workspace(tree, size)
            figures = measure(workspace, as_verb(tree), options.rounds)
            processes[f"One-shot, {size:,}"] = figures
            with Server(tree) as server:
                figures = measure(workspace, server.call, options.rounds)
            resident[f"Resident, {size:,}"] = figures
    print(table(processes | resident))


if __name__ == "__main__":
    main()
