#!/usr/bin/env python3
"""Checks that each C file includes only what its layer may see. docs/architecture.md describes the layers."""
import argparse
import posixpath
import re
import sys
from pathlib import Path
from typing import Iterator, Optional

# A folder of src/ may include itself and those before it.
LAYERS = ["base", "os", "format", "model", "knowledge", "codes", "input", "case", "read", "symbols", "process",
          "unwind", "flow", "runtime", "enrich", "blame", "rules", "group", "report", "tools", "api"]
NARROWER = {
    "format": ["base"],
    "blame": ["base", "model", "knowledge", "codes"],
    "rules": ["base", "model", "knowledge", "codes", "blame"],
}
# A tool sees no other tool but this one, which finds DLLs as Windows' loader does.
SHARED_TOOL = "deps"

PUBLIC_HEADER = "inquest.h"
STANDARD_HEADERS = {f"{name}.h" for name in """
    assert ctype errno float inttypes limits locale math setjmp signal stdalign stdarg stdatomic stdbool stddef stdint
    stdio stdlib stdnoreturn string time wchar wctype""".split()}
# They come with the compiler, and are the same on every system.
COMPILER_HEADERS = {"emmintrin.h", "getopt.h"}
LIBRARY_HEADERS = re.compile(r"(Zydis|Zycore|libetpan|libdwarf|nettle)/.*|"
                             r"(jansson|zlib|yaml|mspack|expat|archive(_entry)?|uchardet/uchardet)\.h")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])([^>"]+)[>"]')
SERVER_HEADERS = {"jansson.h", "zlib.h", "civetweb.h", "sqlite3.h"}


def may_see_system(file: str) -> bool:
    if file.startswith("server/"):
        return file.endswith(("_posix.c", "_windows.c", "_windows.h"))
    return file.startswith("src/os/") or file.startswith("cli/") and file.endswith(("_posix.c", "_windows.c"))


def project_header(root: Path, file: str, header: str) -> Optional[str]:
    """The path of `header` from the root, if it is one of ours."""
    own = ["server"] if file.startswith(("server/", "cli/")) else []
    candidates = (posixpath.normpath(f"{folder}/{header}")
                  for folder in (posixpath.dirname(file), *own, "src", "include"))
    return next((path for path in candidates if (root / path).is_file()), None)


def objection(root: Path, file: str, header: str) -> Optional[str]:
    """Why `file` may not include `header`, or None."""
    target = project_header(root, file, header)
    if target is None:
        if header in STANDARD_HEADERS | COMPILER_HEADERS or may_see_system(file):
            return None
        if file.startswith("server/") and header in SERVER_HEADERS:
            return None
        if LIBRARY_HEADERS.fullmatch(header):
            return None if file.startswith("src/") else "only the library uses other libraries"
        return "only src/os and the *_posix.c and *_windows.c of cli and server include system headers"
    if target.endswith(("_windows.h", "_posix.h")) and not may_see_system(file):
        return "only src/os and the *_posix.c and *_windows.c of cli and server include system headers"
    if target == f"include/{PUBLIC_HEADER}":
        return None
    if target.startswith("server/") and (file.startswith("server/") or target == "server/serve.h"):
        return None
    if not file.startswith("src/"):
        return None if file.startswith("cli/") and target.startswith("cli/") else "it may see only the public header"
    layer = file.split("/")[1]
    if layer == "tools" and target.startswith("src/tools/"):
        return None if target.split("/")[2] in (file.split("/")[2], SHARED_TOOL) else "that is another tool's"
    visible = NARROWER.get(layer, LAYERS[:LAYERS.index(layer)]) + [layer]
    return None if target.startswith(tuple(f"src/{name}/" for name in visible)) else f"{layer} sees only {visible}"


def violations(root: Path) -> Iterator[str]:
    folders = ("src", "server", "cli", "include")
    for path in sorted(path for folder in folders for path in (root / folder).rglob("*.[ch]")):
        file = path.relative_to(root).as_posix()
        if file.startswith("src/") and file.split("/")[1] not in LAYERS:
            yield f"{file}: is in no layer"
            continue
        for number, line in enumerate(path.read_text().splitlines(), 1):
            if (found := INCLUDE.match(line)) and (reason := objection(root, file, found[2])):
                yield f"{file}:{number}: includes {found[2]}, but {reason}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", nargs="?", type=Path, default=Path(__file__).resolve().parent.parent)
    found = list(violations(parser.parse_args().root))
    print("\n".join(found) or "The layers are in order.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
