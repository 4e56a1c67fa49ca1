"""Types into `avroc lsp` as an editor does, and prints the milliseconds that each answer takes.

Usage: lsp_edits.py AVROC EMPTY_FOLDER
"""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

FILES = 1000
EDITS = 50
# The server checks the other files between two keystrokes, and each edit must interrupt that.
PAUSE_SECONDS = 0.05

Message = dict[str, Any]


def write_schemas(folder: Path) -> None:
    """Writes a tree of records with 12 fields, half in IDL and half in JSON.

    Each uses `Common` and has up to two children, so `R1` needs every file.
    """
    (folder / "common.avdl").write_text("namespace app;\n\nrecord Common {\n  long id;\n}\n")
    for number in range(1, FILES):
        children = [f"R{child}" for child in (2 * number, 2 * number + 1) if child < FILES]
        types = ["Common", *children, *["string", "long", "double"] * 4][:12]
        fields = [
            {"name": f"field{index}", "type": kind, "doc": "What this field is for."}
            for index, kind in enumerate(types)
        ]
        if number % 2:
            lines = [f"  /** {it['doc']} */\n  {it['type']} {it['name']};\n" for it in fields]
            text = f"namespace app;\n\nrecord R{number} {{\n{''.join(lines)}}}\n"
            (folder / f"r{number}.avdl").write_text(text)
        else:
            record = {"type": "record", "name": f"app.R{number}", "fields": fields}
            (folder / f"r{number}.avsc").write_text(json.dumps(record, indent=2))


class Editor:
    def __init__(self, requests: IO[bytes], answers: IO[bytes]) -> None:
        self.requests, self.answers = requests, answers
        self.version = 0

    def notify(self, method: str, params: Message | None, **more: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.requests.flush()

    def wait_for(self, is_wanted: Callable[[Message], bool]) -> Message:
        while True:
            length = int(self.answers.readline().split(b":")[1])
            self.answers.readline()
            message: Message = json.loads(self.answers.read(length))
            if is_wanted(message):
                return message

    def request(self, method: str, params: Message | None) -> Any:
        self.notify(method, params, id=1)
        return self.wait_for(lambda message: "id" in message)["result"]

    def open(self, path: Path) -> None:
        self.version += 1
        document = {"uri": path.as_uri(), "languageId": "avro", "version": self.version}
        document["text"] = path.read_text()
        self.notify("textDocument/didOpen", {"textDocument": document})
        self.wait_for_diagnostics()

    def change(self, path: Path, text: str) -> int:
        """Returns how many diagnostics the new text has."""
        self.version += 1
        document = {"uri": path.as_uri(), "version": self.version}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.notify("textDocument/didChange", params)
        return self.wait_for_diagnostics()

    def wait_for_diagnostics(self) -> int:
        found = self.wait_for(lambda it: it.get("params", {}).get("version") == self.version)
        return len(found["params"]["diagnostics"])


def measure(name: str, step: Callable[[int], bool], times: int = EDITS) -> None:
    """Times `step`, which returns whether the answer was right."""
    milliseconds = []
    for number in range(times):
        start = time.perf_counter()
        if not step(number):
            sys.exit(f"error: a wrong answer to: {name}")
        milliseconds.append(1000 * (time.perf_counter() - start))
        time.sleep(PAUSE_SECONDS)
    print(f"{name}\t{statistics.median(milliseconds):.1f}\t{max(milliseconds):.1f}")


def measure_edits(editor: Editor, name: str, path: Path) -> None:
    """Adds a field that gets a lint. A text with an error would take less, as it is not linted."""
    editor.open(path)
    start = path.read_text().removesuffix("}\n")
    fields = ["  long? added;\n}\n", "  long? other;\n}\n"]
    measure(name, lambda number: editor.change(path, start + fields[number % 2]) == 1)
    editor.change(path, path.read_text())


def main(avroc: str, folder: Path) -> None:
    write_schemas(folder)
    with subprocess.Popen([avroc, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        editor, leaf = Editor(server.stdin, server.stdout), folder / f"r{FILES - 1}.avdl"

        def start(_: int) -> bool:
            editor.request("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})
            editor.notify("initialized", {})
            editor.open(leaf)
            return True

        def ask(method: str, **more: Message) -> int:
            place = {
                "textDocument": {"uri": leaf.as_uri()},
                "position": {"line": 4, "character": 2},
            }
            return len(editor.request(f"textDocument/{method}", {**place, **more}))

        measure("from the start to the first diagnostics", start, times=1)
        measure_edits(editor, "an edit in a file that uses one other", leaf)
        measure_edits(editor, "an edit in the file that all others use", folder / "common.avdl")
        measure_edits(editor, "an edit in the file that uses all others", folder / "r1.avdl")
        measure("completion, with 1,000 types", lambda _: ask("completion") > FILES)
        context = {"includeDeclaration": True}
        measure("1,000 references", lambda _: ask("references", context=context) == FILES)
        editor.request("shutdown", None)
        editor.notify("exit", None)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
