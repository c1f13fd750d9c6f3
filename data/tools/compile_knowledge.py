"""Compiles data/knowledge and data/dialects into the tables of src/knowledge/base.h.

src/knowledge/load.c does the same for a team's file at run time, with full checks. A unit test reads the built-in
files that way too, and compares the results.
"""

import re
import sys
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from c_tables import TextPool, c_name, read_yaml, table

EXTENSION = re.compile(r"\.(dll|exe|sys|ime|pyd|drv|ocx|cpl|scr|ax|acm|node|bpl|so)$")
# In the order of enum knowledge_condition, and of enum dialect_key.
CONDITIONS = "culprit faulting stack process loaded loading frames codes message cause kind blamed setting".split()
DIALECT_KEYS = """header unless near then fields thread frames source modules skip end chain handlers name triggers
kind role runtime     order gap code check cause summary advice""".split()
Labels = dict[tuple[str, str], str]  # from a key and an extension to a value


def listed(entry: Any, key: str) -> list[str]:
    value = entry.get(key, [])
    return [value] if isinstance(value, str) else list(value)


def split_name(name: str) -> tuple[str, str]:
    """As name_split does, for names that are written without a shared object's version."""
    found = EXTENSION.search(name.lower())
    extension = found.group() if found else ""
    return re.sub(r"[-. +]", "_", name.lower().removesuffix(extension)), extension


def folder_pattern(path: str) -> str:
    path = path.lower().replace("\\", "/")
    return path if path.endswith(("/", "*")) else path + "/"


def version(text: str) -> str:
    return hex(sum(int(part) << shift for part, shift in zip(text.split("."), (48, 32, 16, 0))))


def runs(pool: TextPool, entry: Any, keys: list[str]) -> str:
    return "{" + ", ".join(str(pool.add_list(listed(entry, key))) for key in keys) + "}"


def issue_row(pool: TextPool, issue: Any) -> list[object]:
    built_before = datetime.fromisoformat(issue.get("built_before", "1970-01-01")).replace(tzinfo=timezone.utc)
    return [
        *(pool.add(issue.get(key, "")) for key in ("id", "summary", "fix", "source")),
        runs(pool, issue, CONDITIONS),
        *(version(issue.get(key, "0")) for key in ("version_from", "version_below")),
        int(built_before.timestamp()),
    ]


def label_table(pool: TextPool, name: str, labels: Labels) -> str:
    return table("label", name, [(pool.add(key), pool.add(kind), labels[key, kind]) for key, kind in sorted(labels)])


def index_tables(pool: TextPool, name: str, labels: Labels) -> str:
    patterns = {key: value for key, value in labels.items() if re.search(r"[*?#]", key[0])}
    exact = {key: value for key, value in labels.items() if key not in patterns}
    return label_table(pool, f"{name}_names", exact) + label_table(pool, f"{name}_patterns", patterns)


def module_tables(pool: TextPool, entries: list[Any]) -> str:
    rows = []
    names: Labels = {}
    paths: Labels = {}
    for index, entry in enumerate(entries):
        traits = " | ".join(c_name("TRAIT_", trait) for trait in listed(entry, "traits")) or "0"
        texts = [pool.add(entry.get(key, "")) for key in ("vendor", "product", "advice")]
        rows.append([c_name("CATEGORY_", entry["category"]), traits, *texts])
        for name in listed(entry, "names"):
            if names.setdefault(split_name(name), str(index)) != str(index):
                sys.exit(f"{name} is in two entries")
        paths |= {(folder_pattern(path), ""): str(index) for path in listed(entry, "paths")}
    products = table("knowledge_product", "products", rows)
    return products + index_tables(pool, "module", names) + label_table(pool, "paths", paths)


def function_tables(pool: TextPool, groups: list[Any]) -> str:
    roles: dict[str, list[str]] = {}
    for group in groups:
        for name in group["names"]:
            roles.setdefault(name.lstrip("_"), []).extend(c_name("ROLE_", role) for role in group["roles"])
    return index_tables(pool, "function", {(name, ""): " | ".join(words) for name, words in roles.items()})


ACCESSORS = """#define LABELS(array) {array, COUNT_OF(array)}

struct knowledge_base knowledge_base_built_in(void) {
    return (struct knowledge_base){
        {text, LABELS(module_names), LABELS(module_patterns)}, LABELS(paths), products, issues, COUNT_OF(issues),
        dialects, COUNT_OF(dialects)};
}

struct name_index knowledge_functions(void) {
    return (struct name_index){text, LABELS(function_names), LABELS(function_patterns)};
}
"""


def main() -> None:
    files = [read_yaml(path) for folder in ("knowledge", "dialects")
             for path in sorted(Path(sys.argv[1], folder).rglob("*.yaml"))]
    modules, functions, issues, settings, dialects = (
        [entry for file in files for section in sections.split() for entry in file.get(section, [])]
        for sections in ("modules", "functions", "issues cures", "settings", "dialects"))
    pool = TextPool()
    parts = [
        '#include "knowledge/base.h"\n',
        module_tables(pool, modules),
        function_tables(pool, functions),
        table("knowledge_issue", "issues", [issue_row(pool, issue) for issue in issues + settings]),
        table("knowledge_dialect", "dialects", [[runs(pool, dialect, DIALECT_KEYS)] for dialect in dialects]),
        pool.definition("text"),
        ACCESSORS,
    ]
    Path(sys.argv[2]).write_text("\n".join(parts), encoding="ascii")


if __name__ == "__main__":
    main()
