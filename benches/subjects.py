"""What the benchmarks run: timed processes, a tree with its symbols, and the servers."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self


@dataclass
class Run:
    milliseconds: float
    peak_bytes: int
    output: str


def timed(
    command: list[str], folder: Path, environment: dict[str, str] | None = None
) -> Run:
    """Runs a command, which must succeed, from its start to its exit."""
    start = time.perf_counter()
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE
    ) as child:
        assert child.stdout
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        elapsed = time.perf_counter() - start
    if status:
        sys.exit(f"{' '.join(command)} failed\n{output.decode()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(elapsed * 1e3, usage.ru_maxrss * unit, output.decode(errors="replace"))


def codegraph_environment(home: str) -> dict[str, str]:
    """Keeps codegraph from the network, and from the user's settings."""
    switches = ("UPDATE_CHECK", "DOWNLOAD", "DAEMON", "INSTALL_REFRESH", "PROMPT_HOOK")
    quiet = {f"CODEGRAPH_NO_{switch}": "1" for switch in switches}
    return {
        **os.environ,
        **quiet,
        "DO_NOT_TRACK": "1",
        "CODEGRAPH_TELEMETRY": "0",
        "HOME": home,
    }


@dataclass(frozen=True, order=True)
class Symbol:
    file: str
    line: int
    name: str

    def id_in(self, found: str) -> str:
        """Its ID among the records that `find` gave, or else its place."""
        for record in map(str.split, found.splitlines()):
            if record[0] == "n" and record[3].startswith(f"{self.file}:"):
                return record[1]
        return f"{self.file}:{self.line}"

    def shifted(self, text: bytes) -> bytes:
        return self._with_line(text, b"", b"\n")

    def renamed(self, text: bytes) -> bytes:
        return self._with_line(text, self.name.encode(), f"{self.name}2".encode())

    def cut(self, text: bytes) -> bytes:
        lines = text.split(b"\n")
        return b"\n".join(lines[: self.line - 1] + lines[self.line :])

    @staticmethod
    def without_import(text: bytes) -> bytes:
        return re.sub(
            rb'(?m)^(#include "|import |//go:build |\t").*$', b"", text, count=1
        )

    def _with_line(self, text: bytes, old: bytes, new: bytes) -> bytes:
        lines = text.split(b"\n")
        lines[self.line - 1] = lines[self.line - 1].replace(old, new, 1)
        return b"\n".join(lines)


@dataclass
class Tree:
    binary: Path
    root: Path
    cache: Path

    def command(self, *arguments: str) -> list[str]:
        cache = [] if "--cache-dir" in arguments else ["--cache-dir", str(self.cache)]
        return [str(self.binary), *arguments, "--root", str(self.root), *cache]

    def run(self, *arguments: str) -> Run:
        return timed(self.command(*arguments), self.root)

    def drop_cache(self) -> None:
        shutil.rmtree(self.cache, ignore_errors=True)

    def graph(self) -> set[str]:
        """The edges that have a site, and the counts of everything else."""
        totals = json.loads(self.run("index", "--json").output)
        counts = {
            f"{name} {totals[name]}"
            for name in ("nodes", "edges_by_kind", "unresolved")
        }
        return counts.union(self.run("export", "--format", "sites").output.splitlines())

    def symbols(self) -> list[Symbol]:
        """Every definition that something refers to by name, once."""
        command = self.command("export", "--format", "sites")
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, encoding="utf-8"
        ) as export:
            assert export.stdout
            next(export.stdout)
            rows = (line.rstrip("\n").split("\t") for line in export.stdout)
            found = {
                (row[3], row[4], row[2]) for row in rows if row[5] in ("call", "use")
            }
        return sorted(
            Symbol(file, int(line), name)
            for file, line, name in found
            if name.isidentifier()
        )


class Server:
    """`spectackle serve` on stdio, spoken to with as little overhead as Python allows."""

    def __init__(self, tree: Tree, *arguments: str) -> None:
        start = time.perf_counter()
        command = tree.command("serve", *arguments)
        self._child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._requests = 0
        client = {"name": "benches", "version": "1"}
        self._ask(
            "initialize",
            protocolVersion="2025-06-18",
            capabilities={},
            clientInfo=client,
        )
        self.handshake_milliseconds = (time.perf_counter() - start) * 1e3
        self._send({"method": "notifications/initialized"})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._child.communicate()

    def call(self, tool: str, **arguments: object) -> tuple[float, str]:
        """The milliseconds from request to reply, and the reply's text."""
        milliseconds, result = self._ask("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            sys.exit(f"{tool} {arguments} failed: {result}")
        return milliseconds, result["content"][0]["text"]

    def _ask(self, method: str, **parameters: object) -> tuple[float, Any]:
        assert self._child.stdout
        self._requests += 1
        start = time.perf_counter()
        self._send({"id": self._requests, "method": method, "params": parameters})
        reply = self._child.stdout.readline()
        return (time.perf_counter() - start) * 1e3, json.loads(reply)["result"]

    def _send(self, message: dict[str, object]) -> None:
        assert self._child.stdin
        self._child.stdin.write(
            json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n"
        )
        self._child.stdin.flush()


class Editor:
    """`spectackle lsp`, as an editor speaks to it."""

    def __init__(self, command: list[str]) -> None:
        self._child = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._requests = 0
        self.ask("initialize", {"capabilities": {}})
        self.tell("initialized", {})

    def tell(self, method: str, params: object, **fields: int) -> None:
        assert self._child.stdin
        message = {"jsonrpc": "2.0", "method": method, "params": params, **fields}
        body = json.dumps(message).encode()
        self._child.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._child.stdin.flush()

    def ask(self, method: str, params: object) -> Any:
        assert self._child.stdout
        self._requests += 1
        self.tell(method, params, id=self._requests)
        while True:
            length = int(self._child.stdout.readline().split(b":")[1])
            self._child.stdout.readline()
            message = json.loads(self._child.stdout.read(length))
            if message.get("id") == self._requests:
                return message["result"]

    def close(self) -> None:
        self.ask("shutdown", None)
        self.tell("exit", None)
        self._child.communicate()
