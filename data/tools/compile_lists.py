"""Compiles the plain lists of data/: functions' words, kernel routines, runtimes' layouts, names and servers."""

import re
import sys
from pathlib import Path

from c_tables import c_name, c_string

HEADERS = ["group/names.h", "runtime/dotnet/dotnet.h", "runtime/python/python.h",
           "symbols/store_state.h", "tools/deps/loader/names.h", "tools/driver/routines.h"]
WORD_SIZE, BUCKETS = 24, 24 * 32  # as in group/names.h


def rows_of(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] != "#"]


def quoted(text: str) -> str:
    return c_string(text.encode())


def bucket(word: str) -> int:
    return len(word) * 32 + ord(word[0]) % 32


def function_words(rows: list[list[str]]) -> str:
    kinds: dict[str, list[str]] = {}
    for kind, *listed in rows:
        for word in listed:
            kinds.setdefault(word, []).append(c_name("NAME_", kind))
    assert max(map(len, kinds)) < WORD_SIZE, "a word is too long"
    rows_by_bucket = sorted((bucket(word), word) for word in kinds)
    table = "".join(f"    {{{quoted(word)}, {' | '.join(kinds[word])}}},\n" for _, word in rows_by_bucket)
    starts = ", ".join(str(sum(own < index for own, _ in rows_by_bucket)) for index in range(BUCKETS + 1))
    return (f"const struct telling_word names_words[] = {{\n{table}}};\n"
            f"const uint16_t names_bucket_starts[{BUCKETS + 1}] = {{{starts}}};\n")


def routine(name: str, role: str, words: str, *rest: str) -> str:
    argument = next((part for part in rest if part.isdigit()), "0")
    model = next((part for part in rest if not part.isdigit()), "")
    return f"    {{{quoted(name)}, {quoted(model)}, {c_name('ROUTINE_', role)}, {int(words)}, {argument}}},\n"


def layout_value(word: str) -> str:
    return "LAYOUT_ABSENT" if word == "-" else f"LAYOUT_IN_TABLE + {int(word[1:])}" if word[0] == "@" else word


def layouts(runtime: str, rows: list[list[str]]) -> str:
    versions = ", ".join("{" + re.sub("[./]", ", ", version) + "}" for version in rows[0][2:])
    fields = "".join(f"    [{c_name(runtime.upper() + '_', row[0])}] = "
                     f"{{{quoted(row[1])}, {{{', '.join(map(layout_value, row[2:]))}}}}},\n" for row in rows[1:])
    assert all(len(row) == len(rows[0]) for row in rows), f"a row of {runtime} lacks a column"
    return f"const struct layouts {runtime}_layouts = {{{len(rows) - 1}, {{{versions}}}, {{\n{fields}}}}};\n"


def main() -> None:
    data, output = map(Path, sys.argv[1:])
    servers = ";".join(row[0] for row in rows_of(data / "symbol-servers.txt"))
    parts = [f'#include "{header}"\n' for header in HEADERS] + [
        function_words(rows_of(data / "function-words.txt")),
        "const struct routine kernel_routines[] = {\n",
        *(routine(*row) for row in rows_of(data / "kernel-routines.txt")),
        "};\nconst size_t kernel_routine_count = COUNT_OF(kernel_routines);\n",
        f"const char symbol_public_servers[] = {quoted(servers)};\n"]
    parts += [layouts(path.stem, rows_of(path)) for path in sorted((data / "runtimes").glob("*.txt"))]
    for path in sorted((data / "loader").glob("*.txt")):
        words = " ".join(word for row in rows_of(path) for word in row)
        parts.append(f"const char loader_list_{path.stem.replace('-', '_')}[] = {quoted(words)};\n")
    output.write_text("".join(parts), encoding="ascii")


if __name__ == "__main__":
    main()
