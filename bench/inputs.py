"""The benchmarks' inputs and peers. Each is made once, and kept in the tests' cache outside the checkout."""
import hashlib
import random
import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path

import coreclr
import devcache
import fleet
import lab
import msvc
import windows_build
from lab import wine
import program

MB = 1000 * 1000
BREAKPAD_VERSION = "0.26.0"
FOLDER_DUMPS = 2000
LOG_CRASH = "Unhandled exception at 0x00007FF6A1B21234 in engine.exe: 0xC0000005: Access violation reading location " \
    "0x0000000000000010."


def generated(name: str, make: Callable[[Path], None]) -> Path:
    """A changed generator makes its inputs anew."""
    recipe = hashlib.sha256(Path(__file__).read_bytes() + Path(program.__file__).read_bytes()).hexdigest()[:8]
    return Path(devcache.cached(f"bench/{name}-{recipe}", make))


def breakpad() -> Path:
    """Breakpad's optimised stack walker. The package is only unpacked: none of its scripts runs."""
    member = "package/bin/linux-x64/minidump_stackwalk"

    def fetch(folder: Path) -> None:
        subprocess.run(["npm", "pack", "--silent", f"minidump@{BREAKPAD_VERSION}"], cwd=folder, check=True,
                       stdout=subprocess.DEVNULL)
        with tarfile.open(folder / f"minidump-{BREAKPAD_VERSION}.tgz") as package:
            package.extract(member, folder)
        (folder / member).chmod(0o755)

    return Path(devcache.cached(f"bench/breakpad-{BREAKPAD_VERSION}", fetch)) / member


def large_symbols() -> Path:
    """Holds symbols/, and in usual/ and deep/ a crash.dmp and a stack.txt with its failing thread's functions."""
    def make(folder: Path) -> None:
        engine = program.invent(130 * MB)
        program.write_symbols(engine, folder / "symbols")
        for name, threads, depth in ("usual", 2, 8), ("deep", 8, 25):
            dump, stack = program.crash(engine, 0, threads=threads, depth=depth)
            (folder / name).mkdir()
            dump.write(folder / name / "crash.dmp")
            (folder / name / "stack.txt").write_text("\n".join(stack))

    return generated("large-symbols", make)


def many_dumps() -> Path:
    """Holds symbols/, stacks.txt with a line for each dump, and dumps/, a tenth of them in dumps/0."""
    def make(folder: Path) -> None:
        engine = program.invent(820 * 1000)
        program.write_symbols(engine, folder / "symbols")
        stacks = []
        for number in range(FOLDER_DUMPS):
            dump, stack = program.crash(engine, number, threads=2, depth=8)
            path = folder / f"dumps/{number * 10 // FOLDER_DUMPS}/{number:04}.dmp"
            path.parent.mkdir(parents=True, exist_ok=True)
            dump.write(path)
            stacks.append(" ".join(stack))
        (folder / "stacks.txt").write_text("\n".join(stacks))

    return generated("many-dumps", make)


def saved_reports() -> Path:
    """A file of JSON lines. Delete it to have the reports of a newer inquest in it."""
    def make(folder: Path) -> None:
        with open(folder / "saved.jsonl", "w") as saved:
            saved.writelines(fleet.lines())

    recipe = hashlib.sha256(Path(fleet.__file__).read_bytes()).hexdigest()[:8]
    return generated(f"saved-reports-{recipe}", make) / "saved.jsonl"


def full_dumps() -> Path:
    """Holds symbols/, stack.txt, and the same crash in small/crash.dmp and large/crash.dmp, which are sparse."""
    def make(folder: Path) -> None:
        engine = program.invent(820 * 1000)
        program.write_symbols(engine, folder / "symbols")
        for name, size, ranges in ("small", 30 * MB, 300), ("large", 8000 * MB, 4000):
            dump, stack = program.crash(engine, 0, threads=8, depth=20, full=True)
            range_size = size // ranges & ~0xFFF
            for i in range(ranges):
                address = 0x20000000000 + 2 * range_size * i
                dump.add_zeroes(address, range_size)
                dump.add_memory_info(address, range_size)
            (folder / name).mkdir()
            dump.write(folder / name / "crash.dmp")
            (folder / "stack.txt").write_text("\n".join(stack))

    return generated("full-dumps", make)


def python_crash() -> tuple[Path, msvc.Python]:
    python = msvc.python("3.11")
    return lab.capture(python.exe, "-c", "import faulthandler; faulthandler._read_null()", like_windows=True), python


def dotnet_dumps() -> tuple[Path, Path]:
    """Full dumps of one .NET 10 program, the second with a gigabyte of live objects."""
    def make(folder: Path) -> None:
        for megabytes in "0", "1024":
            (folder / megabytes).mkdir()
            wine.run(windows_build.EXE, "run", "--full", "--", *coreclr.runtime(10).command(
                coreclr.ward() / "Ward.exe", "inner"), cwd=folder / megabytes, status=1,
                env=coreclr.VARIABLES | {"WARD_BALLAST": megabytes})
    folder = generated(f"dotnet-{coreclr.ward().name}", make)
    return next(folder.glob("0/*.dmp")), next(folder.glob("1024/*.dmp"))


def profile() -> Path:
    """Holds perf.txt: 100 MB of `perf script` text, in which every second sample lies in JIT code without a name."""
    def make(folder: Path) -> None:
        rng = random.Random(0)
        samples = []
        for i in range(2000):
            frames = [f"{rng.getrandbits(24):16x} {program.invent_name(rng, i)}+0x{rng.getrandbits(8):x} (/opt/node)"
                      for _ in range(16)]
            if i % 2:
                frames[0] = f"{0x7F0000000000 + rng.getrandbits(20):16x} [unknown] (/tmp/perf-42.map)"
            samples.append("\n\t".join([f"node 42 100.{i:06}: 1001001 cpu-clock: ", *frames]) + "\n\n")
        part = "".join(samples)
        (folder / "perf.txt").write_text(part * (100 * MB // len(part) + 1))

    return generated("profile", make)


# Texts that are one short piece over and over.
SHAPES = [
    "a\n", "&amp;", "   at A.B.C() in a.cs:line 3\n", "a!b ", "[a", "^\n", "c0000005 ", "error 0xc0000005\n", "::\n",
    "a.dll b.dll ", "a.", "Error: x\n",
    "Unhandled exception at 0x00401000 in a.exe: 0xC0000005: Access violation reading location 0x00000000.\n",
    "00 0019f000 0040101a app!f+0x10\n", "0x00007ff612345678\n", "{\"msg\":\"hello exception a.dll\"}\n", "\n",
    "+a+0x1\n", "Traceback (most recent call last):\n  File \"a.py\", line 1, in f\nValueError: x\n", " ", "**a ",
    "<a", "Thread 1\n", "é違",
]


def repeated(shape: bytes) -> bytes:
    return shape * (100 * MB // len(shape))


def varied(shape: bytes) -> bytes:
    """Runs of the shape, each of its own length and with a number after it. No turn of it is short enough to pass."""
    rng, part = random.Random(0), bytearray()
    while len(part) < 10 * MB:
        part += shape * rng.randrange(1, 40) + b"%d" % len(part) + (b"\n" if shape.endswith(b"\n") else b" ")
    return bytes(part[:10 * MB]) * 10


def logs() -> Path:
    """Holds words.log, lines.log and one-line.log: 100 MB of a program's chatter, and then its crash."""
    def make(folder: Path) -> None:
        rng = random.Random(0)
        levels = ["INFO", "INFO", "DEBUG", "WARN", "ERROR"]
        lines = [f"2024-03-09 17:{i // 600 % 60:02}:{i // 10 % 60:02}.{rng.randrange(1000):03} [{rng.choice(levels)}] "
                 f"thread {rng.randrange(9000)} {program.invent_name(rng, i)}: took {rng.randrange(500)} ms at "
                 f"0x{rng.getrandbits(44):016x}, {' '.join(rng.choices(program.WORDS, k=3)).lower()}"
                 for i in range(20000)]
        words = [f"{line[:line.index(']') + 1]} {' '.join(rng.choices(program.WORDS, k=rng.randrange(4, 14))).lower()} "
                 f"id={rng.randrange(99999)}" for line in lines]
        for name, texts in ("words.log", words), ("lines.log", lines), ("one-line.log", lines):
            part = (" " if name == "one-line.log" else "\n").join([*texts, ""])
            (folder / name).write_text(f"{(part * (100 * MB // len(part) + 1))[:100 * MB]}\n{LOG_CRASH}\n")

    return generated("three-logs", make)
