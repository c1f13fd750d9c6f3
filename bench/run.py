"""Measures inquest beside its peers, and prints the table of docs/performance.md. Exits 1 if a target is missed.

A time counts only after the command has been seen to give the right answer.
"""
import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

import conda  # noqa: E402
import coreclr  # noqa: E402
import fleet  # noqa: E402
import harness  # noqa: E402
import inputs  # noqa: E402
import msvc  # noqa: E402
import lab  # noqa: E402
import served  # noqa: E402
from lab import foreign, kernel_drivers, wine  # noqa: E402
from measure import Command, median_seconds, output_of, peak_heap, seconds, seconds_and_resident  # noqa: E402

# Holds Breakpad's minidump2.dmp, and its test_app.sym in a store named symbols.
SAMPLES = Path(os.environ.get("INQUEST_BENCH_SAMPLES") or harness.ROOT.parent / "shared/accept/dumps")


class Skipped(Exception):
    """An input cannot be had here."""


class WrongAnswer(Exception):
    """A command's time would mean nothing."""


@dataclass
class Row:
    work: str
    ours: float
    heap: float
    target: str
    met: bool
    peer: str = ""
    theirs: float = 0

    def cells(self) -> list[str]:
        peer = [f"{self.peer} {duration(self.theirs)}", comparison(self.ours, self.theirs)] if self.peer else ["", ""]
        return [self.work, duration(self.ours), f"{self.heap:.1f} MiB", *peer, self.target, "yes" if self.met else "NO"]


def comparison(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.1f}x" if theirs >= 0.95 * ours else f"{ours / theirs:.1f}x the time"


def duration(time: float) -> str:
    return f"{time:.2f} s" if time >= 1 else f"{time * 1000:.3g} ms"


def inquest(*arguments: str | Path, cache: str | None = None) -> Command:
    return [harness.INQUEST, "--json", "--verbose", *(["--cache", cache] if cache else ["--no-cache"]), *arguments]


def require(condition: bool, command: Command) -> None:
    if not condition:
        raise WrongAnswer(f"a wrong answer from {' '.join(map(str, command))}")


def failing_stacks(command: Command) -> list[list[str]]:
    """For each report, the functions of the failing thread, without parameters or inlined calls."""
    stacks = (json.loads(line)["incidents"][0]["stack"] for line in output_of(command).splitlines())
    return [[frame.get("function", frame["module"]).split("(")[0] for frame in stack if not frame.get("inline")]
            for stack in stacks]


def require_stack(command: Command, functions: list[str]) -> None:
    require(failing_stacks(command)[0][:len(functions)] == functions, command)


def require_mentions(command: Command, functions: list[str]) -> None:
    output = output_of(command)
    require(all(function in output for function in functions), command)


def race(work: str, ours: Command, peer: str, theirs: Command, functions: list[str], ratio: float) -> Row:
    require_stack(ours, functions)
    require_mentions(theirs, functions)
    our_time, their_time = median_seconds(ours, theirs)
    target = "no slower" if ratio == 1 else f"{ratio}x"
    return Row(work, our_time, peak_heap(ours), target, their_time >= ratio * our_time, peer, their_time)


def sample_dump() -> Path:
    if not (SAMPLES / "minidump2.dmp").exists():
        raise Skipped("INQUEST_BENCH_SAMPLES names no folder that holds Breakpad's minidump2.dmp")
    return SAMPLES / "minidump2.dmp"


def no_symbols() -> Row:
    """The dump is copied, because symbols beside it would be found."""
    with tempfile.TemporaryDirectory() as folder:
        alone = Path(folder, "minidump2.dmp")
        alone.write_bytes(sample_dump().read_bytes())
        return race("minidump2.dmp, no symbols", inquest(alone), "Breakpad", [inputs.breakpad(), alone],
                    ["test_app.exe"], 1.5)


def small_sym() -> Row:
    dump, store = sample_dump(), SAMPLES / "symbols"
    return race("The same with its 0.8 MB .sym, no cache", inquest(dump, "--symbols", store), "Breakpad",
                [inputs.breakpad(), dump, store], ["`anonymous namespace'::CrashFunction", "main"], 10)


def race_large_sym(work: str, crash: str, ratio: int, cache: str | None) -> Row:
    folder = inputs.large_symbols()
    dump, store = folder / crash / "crash.dmp", folder / "symbols"
    return race(work, inquest(dump, "--symbols", store, cache=cache), "Breakpad", [inputs.breakpad(), dump, store],
                (folder / crash / "stack.txt").read_text().split(), ratio)


def large_sym() -> Row:
    row = race_large_sym("16 frames in a 130 MB .sym, no cache", "usual", 40, None)
    row.target += ", under 64 MiB"
    row.met &= row.heap < 64
    return row


def cached_index() -> Row:
    with tempfile.TemporaryDirectory() as cache:
        return race_large_sym("The same with its index in the cache", "usual", 500, cache)


def deep_stacks() -> Row:
    """Shows how the time grows with the number of frames, and has no target of its own."""
    with tempfile.TemporaryDirectory() as cache:
        row = race_large_sym("200 frames in that .sym, index in the cache", "deep", 1, cache)
    row.target = "none"
    return row


def pdb() -> Row:
    try:
        dump, python = inputs.python_crash()
    except conda.Unavailable as reason:
        raise Skipped(reason) from reason
    steps = [f'settings set target.exec-search-paths "{python.folder}"', f'target create --core "{dump}"',
             f'target symbols add "{python.pdb}"', "thread backtrace all"]
    lldb = ["lldb", "--no-lldbinit", "--batch", *(word for step in steps for word in ("--one-line", step))]
    return race(f"A Python crash with its {python.pdb.stat().st_size / inputs.MB:.0f} MB PDB, no cache",
                inquest(dump, "--symbols", python.folder), "lldb", lldb, ["faulthandler_read_null"], 100)


def go_stack() -> Row:
    """llvm-symbolizer is handed the addresses, and neither reads the dump nor unwinds."""
    folder = foreign.program("go")
    ours = inquest(lab.capture(folder / "herd.exe", moment="first-chance", full=True), "--symbols", folder)
    stack = json.loads(output_of(ours))["incidents"][0]["stack"]
    offsets = [hex(int(frame["offset"], 16) - (number > 0)) for number, frame in enumerate(stack)
               if frame.get("module") == "herd.exe"]
    theirs: Command = ["llvm-symbolizer", "--relative-address", "--obj", folder / "herd.exe", *offsets]
    return race("A Go program's crash, with variables", ours, "llvm-symbolizer", theirs, ["main.tally", "main.main"], 2)


def dotnet_dump() -> Row:
    """The DAC runs under Wine, so the time of a host that does nothing is taken off."""
    try:
        runtime, (usual, large) = coreclr.runtime(10), inputs.dotnet_dumps()
    except conda.Unavailable as reason:
        raise Skipped(reason) from reason
    ours, grown = (inquest(dump, "--symbols", coreclr.ward()) for dump in (usual, large))
    variables = [f"{name}={value}" for name, value in wine.variables(wine.prefix()).items()]
    theirs: Command = ["env", *variables, *wine.command(*runtime.dac_command(usual, "stacks"))]
    for command in ours, grown, theirs:
        require_mentions(command, ["Hospital.Ward.Sleeper", "IntroSort"])
    our_time, grown_time, their_time, idle_time = median_seconds(ours, grown, theirs, theirs[:-3])
    their_time -= idle_time
    return Row(f"All stacks of a {usual.stat().st_size / inputs.MB:.0f} MB .NET dump", our_time, peak_heap(ours),
               f"10x, and the same with 1 GB more heap ({duration(grown_time)})",
               their_time >= 10 * our_time and grown_time < 1.5 * our_time, "The DAC", their_time)


def folder_of_dumps() -> Row:
    folder = inputs.many_dumps()
    store, dumps = folder / "symbols", sorted(folder.glob("dumps/*/*.dmp"))
    stacks = [line.split() for line in (folder / "stacks.txt").read_text().splitlines()]
    ours, walker = inquest(folder / "dumps", "--symbols", store), inputs.breakpad()
    require(failing_stacks(ours) == stacks, ours)
    require_mentions([walker, dumps[0], store], stacks[0])
    [our_time] = median_seconds(ours)
    their_time = sum(seconds([walker, dump, store]) for dump in dumps)
    heap, tenth = peak_heap(ours), peak_heap(inquest(folder / "dumps/0", "--symbols", store))
    return Row(f"A folder of {len(dumps):,} dumps with symbols", our_time, heap,
               f"40x, flat memory ({tenth:.1f} MiB for a tenth)", their_time >= 40 * our_time and heap < tenth + 1,
               "Breakpad, once a dump,", their_time)


def redacted_html(work: str, *options: str) -> Row:
    folder = inputs.many_dumps()
    as_json = inquest(folder / "dumps", "--symbols", folder / "symbols")
    as_html: Command = [harness.INQUEST, "--format=html", "--redact", *options, *as_json[3:]]
    require_mentions(as_html, ["null pointer", "</article>"])
    html_time, json_time = median_seconds(as_html, as_json)
    return Row(work, html_time, peak_heap(as_html), "within 2x", html_time <= 2 * json_time, "As JSON,", json_time)


def library(work: str, path: Path, culprit: str) -> Row:
    """The format that takes longest counts."""
    calls = 500
    commands: list[Command] = [[harness.BUILD / "embedded", form, str(calls), path]
                               for form in ("json", "text", "markdown", "html")]
    for command in commands:
        require_mentions(command, [culprit])
    *times, process = median_seconds(*commands, inquest(path))
    return Row(work, max(times) / calls, peak_heap(commands[0]), "none", True, "The tool,", process)


def small_texts() -> Row:
    """Each copy lies in a folder of its own, as users' reports do."""
    samples = sorted([*harness.ROOT.glob("tests/texts/*.txt"), *harness.ROOT.glob("data/dialects/*.txt")])
    with tempfile.TemporaryDirectory() as folder:
        for copy in range(20):
            Path(folder, str(copy)).mkdir()
            for number, sample in enumerate(samples):
                shutil.copy(sample, Path(folder, str(copy), f"{number}.txt"))
        command = inquest(folder)
        count = len(output_of(command).splitlines())
        require(count >= 18 * len(samples), command)
        [time], heap = median_seconds(command), peak_heap(command)
    return Row(f"Each of {count:,} small texts in a folder", time / count, heap, "0.3 ms", time / count <= 0.0003)


def system_imports() -> Row:
    folder = wine.prefix() / "drive_c/windows/system32"
    files = sorted([*folder.glob("*.dll"), *folder.glob("*.exe")])
    ours, theirs = inquest("deps", *files), ["llvm-readobj", "--coff-imports", *files]
    require(output_of(ours).count('"will_load":true') > 0.9 * len(files), ours)
    require_mentions(theirs, ["NtClose"])
    our_time, their_time = median_seconds(ours, theirs)
    return Row(f"deps on Wine's {len(files)} system files", our_time, peak_heap(inquest("deps", folder)),
               "within 2x", our_time <= 2 * their_time, "llvm-readobj, which resolves nothing,", their_time)


def wine_prefix() -> Row:
    drive = wine.prefix() / "drive_c"
    ours, theirs = inquest(drive), inquest("deps", drive)
    for command in ours, theirs:
        require_mentions(command, ["notepad.exe"])
    our_time, their_time = median_seconds(ours, theirs)
    return Row("analyze on a Wine prefix", our_time, peak_heap(ours), "no slower", our_time <= their_time,
               "deps on it,", their_time)


def event_log() -> Row:
    log = os.environ.get("INQUEST_BENCH_EVTX")
    if not log:
        raise Skipped("INQUEST_BENCH_EVTX names no event log")
    ours, theirs = inquest(log), ["evtxexport", log]
    require(bool(json.loads(output_of(ours))["incidents"]), ours)
    require_mentions(theirs, ["Event number"])
    our_time, their_time = median_seconds(ours, theirs)
    return Row(f"An event log of {os.path.getsize(log) / inputs.MB:.1f} MB", our_time, peak_heap(ours), "4x",
               their_time >= 4 * our_time, "evtxexport", their_time)


def huge_dump() -> Row:
    folder = inputs.full_dumps()
    store = folder / "symbols"
    large, small = (inquest(folder / size / "crash.dmp", "--symbols", store) for size in ("large", "small"))
    for command in large, small:
        require_stack(command, (folder / "stack.txt").read_text().split())
    large_time, small_time = median_seconds(large, small)
    return Row("An 8 GB dump", large_time, peak_heap(large), "within 2x", large_time <= 2 * small_time,
               "The same crash in 30 MB,", small_time)


def read_log(work: str, name: str) -> Row:
    command = inquest(inputs.logs() / name)
    require(json.loads(output_of(command))["incidents"][0]["code"] == "0xc0000005", command)
    (time, floor), heap = median_seconds(command, ["wc", "-l", inputs.logs() / name]), peak_heap(command)
    has_lines = name != "one-line.log"
    return Row(work, time, heap, "within 12x, " * has_lines + "under 2 s and 100 MiB",
               time < 2 and heap < 100 and (time <= 12 * floor or not has_lines), "wc -l", floor)


def shapes(title: str, fill: Callable[[bytes], bytes]) -> Row:
    """Each text ends in a crash, and is run once."""
    figures = []
    with tempfile.NamedTemporaryFile() as text, tempfile.TemporaryDirectory() as folder:
        for shape in map(str.encode, inputs.SHAPES):
            Path(text.name).write_bytes(fill(shape) + f"\n{inputs.LOG_CRASH}\n".encode())
            command = inquest(text.name, "-o", Path(folder, "report.json"))
            figures.append(seconds_and_resident(command))
            report = Path(folder, "report.json").read_text()
            require("0xc0000005" in report, command)
    quick = sum(time < 2 for time, _ in figures)
    return Row(f"The slowest of {len(figures)} texts of 100 MB that {title}", max(figures)[0],
               max(memory for _, memory in figures), f"under 2 s ({quick} are)", quick == len(figures))


def perf_script() -> Row:
    command = inquest("where", "--perf", inputs.profile() / "perf.txt")
    profile = json.loads(output_of(command))["profile"]
    require(profile["causes"][0]["samples"] * 2 == profile["samples"], command)
    [time], heap = median_seconds(command), peak_heap(command)
    return Row("where on 100 MB of perf script", time, heap, "under 2 s and 100 MiB", time < 2 and heap < 100)


def python_deps() -> Row:
    try:
        root = msvc.python("3.11").folder
    except conda.Unavailable as reason:
        raise Skipped(reason) from reason
    command = inquest("deps", root / "python.exe", root / "DLLs", "--path", root, "--path", root / "Library/bin")
    loads = [json.loads(line)["load"]["will_load"] for line in output_of(command).splitlines()]
    require(False not in loads and loads.count(True) > 25, command)
    [time] = median_seconds(command)
    return Row(f"deps on Python and its {len(loads) - 1} extension modules", time, peak_heap(command), "under 100 ms",
               time < 0.1)


def group_fleet(copies: int) -> tuple[float, float]:
    """Seconds and peak resident MiB for so many copies of the saved incidents.

    Real copies would not fit the file cache, so they are links. Each counts, as the reports go by their file's name."""
    with tempfile.TemporaryDirectory() as folder:
        links, output = [Path(folder, f"{copy}.jsonl") for copy in range(copies)], Path(folder, "groups.json")
        for link in links:
            link.symlink_to(inputs.saved_reports())
        output_of(["wc", "-l", links[0]])  # into the file cache
        command = inquest("group", *links, "-o", output)
        figures = sorted(seconds_and_resident(command) for _ in range(3))
        groups = json.loads(output.read_text())["groups"]
    require(sum(group["count"] for group in groups) == copies * fleet.INCIDENTS, command)
    require(sum(len(group["signatures"]) for group in groups) >= 0.99 * fleet.STACKS, command)
    return figures[len(figures) // 2]


def group() -> Row:
    time, memory = group_fleet(1)
    return Row(f"group on {fleet.INCIDENTS:,} saved incidents with {fleet.STACKS:,} stacks", time, memory,
               "under 10 s and 500 MiB", time < 10 and memory < 500)


def group_tenfold() -> Row:
    time, memory = group_fleet(10)
    return Row(f"group on {10 * fleet.INCIDENTS:,} saved incidents", time, memory, "15 s and 400 MiB",
               time <= 15 and memory <= 400)


def lab_drivers() -> Row:
    """inquest exits with 1 when it finds a fault, so only sound drivers are timed."""
    drivers = sorted(kernel_drivers.driver("clean").parent.glob("clean*.sys"))
    command = inquest("driver", *drivers)
    require([json.loads(line)["verdict"]["cause"] for line in output_of(command).splitlines()] == ["none"] * 5, command)
    [time] = median_seconds(command)
    return Row(f"driver on {len(drivers)} small drivers", time, peak_heap(command), "under 100 ms", time < 0.1)


def paste() -> Row:
    first, usual, memory, is_right = served.pasted_report()
    require(is_right, ["serve"])
    return Row("serve: a pasted report, as the page asks", usual, memory,
               f"under 100 ms, the first too ({duration(first)})", max(first, usual) < 0.1)


def intake(database: str) -> Row:
    time, memory, is_right = served.intake(database)
    require(is_right, ["serve", "--data"])
    folder, walker = inputs.many_dumps(), inputs.breakpad()
    dumps = sorted(folder.glob("dumps/*/*.dmp"))
    their_time = sum(seconds([walker, dump, folder / "symbols"]) for dump in dumps)
    return Row(f"serve --data on {database}: {len(dumps):,} uploads, stored and diagnosed", time, memory,
               f"5x, 200 a second ({len(dumps) / time:.0f})", their_time >= 5 * time and len(dumps) >= 200 * time,
               "Breakpad, once a dump,", their_time)


def list_of_bugs(database: str) -> Row:
    plain, slowest, memory, is_right = served.list_of_bugs(database)
    require(is_right, ["serve", "--data"])
    return Row(f"serve --data on {database}: the list of bugs, with a million reports", plain, memory,
               f"under 200 ms, the slowest filter too ({duration(slowest)})", slowest < 0.2)


ROWS: dict[str, Callable[[], Row]] = {
    "no-symbols": no_symbols,
    "small-sym": small_sym,
    "large-sym": large_sym,
    "cached-index": cached_index,
    "deep-stacks": deep_stacks,
    "pdb": pdb,
    "go": go_stack,
    "dotnet": dotnet_dump,
    "folder": folder_of_dumps,
    "html": lambda: redacted_html("The same as redacted HTML"),
    "html-verbose": lambda: redacted_html("The same with `--verbose`, which adds each dump's report", "--verbose"),
    "library-dump": lambda: library("The library: a dump with its PDBs, in the slowest format",
                                    harness.ROOT / "examples/darkroom/crash.dmp", "load_tone_curve"),
    "library-text": lambda: library("The library: a pasted text", harness.ROOT / "examples/pasted/break-in.txt",
                                    "pchook64.dll"),
    "texts": small_texts,
    "event-log": event_log,
    "system-imports": system_imports,
    "prefix": wine_prefix,
    "huge-dump": huge_dump,
    "deps": python_deps,
    "where": perf_script,
    "group": group,
    "group-tenfold": group_tenfold,
    "driver": lab_drivers,
    "paste": paste,
    "intake": lambda: intake("SQLite"),
    "intake-postgresql": lambda: intake("PostgreSQL"),
    "bugs": lambda: list_of_bugs("SQLite"),
    "bugs-postgresql": lambda: list_of_bugs("PostgreSQL"),
    "log": lambda: read_log("A 100 MB log of words", "words.log"),
    "code-log": lambda: read_log("A 100 MB log with a function and an address on each line", "lines.log"),
    "shapes": lambda: shapes("repeat one short piece", inputs.repeated),
    "varied-shapes": lambda: shapes("mix such a piece with numbers", inputs.varied),
    "one-line": lambda: read_log("A line of 100 MB", "one-line.log"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; all by default")
    names = parser.parse_args().rows or list(ROWS)
    if unknown := [name for name in names if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(ROWS)}")
    print("| Work | inquest | Peak heap | Peer | Ratio | Target | Met |\n|---|---|---|---|---|---|---|", flush=True)
    all_met = True
    for name in names:
        try:
            row = ROWS[name]()
        except Skipped as reason:
            print(f"| {name} | skipped: {reason} | | | | | |", flush=True)
        except (WrongAnswer, subprocess.CalledProcessError) as reason:
            print(f"| {name} | failed: {reason} | | | | | NO |", flush=True)
            all_met = False
        else:
            print(f"| {' | '.join(row.cells())} |", flush=True)
            all_met &= row.met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
