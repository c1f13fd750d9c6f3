"""Saved reports as a fleet would send them: many incidents, of fewer stacks, in several releases of one program."""
import datetime
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import harness
import program
from measure import output_of

STACKS = 5000
INCIDENTS = 100_000
RELEASES = 5
MORE_SYSTEM_DLLS = 14
OWN_DLLS = 10
START = datetime.datetime(2025, 1, 1)


def templates() -> list[str]:
    """The real report of a dump of each stack, with holes for what differs from one incident to the next."""
    engine = program.invent(10_000_000)
    with tempfile.TemporaryDirectory() as folder:
        program.write_symbols(engine, Path(folder, "symbols"))
        Path(folder, "dumps").mkdir()
        for number in range(STACKS):
            dump, _ = program.crash(engine, number, threads=4, depth=10)
            paths = [f"C:\\Windows\\System32\\service{chr(ord('a') + i)}.dll" for i in range(MORE_SYSTEM_DLLS)]
            paths += [f"C:\\Engine\\{word}.dll" for word in program.WORDS[:OWN_DLLS]]
            for i, path in enumerate(paths):
                dump.add_module(path, 0x7FF900000000 + 0x1000000 * i, 0x100000, pdb="part.pdb", version="10.0.19041.1")
            dump.write(Path(folder, f"dumps/{number}.dmp"))
        lines = output_of([harness.INQUEST, "--json", "--no-cache", f"{folder}/dumps", f"--symbols={folder}/symbols"])
    return [with_holes(line) for line in lines.splitlines()]


def with_holes(line: str) -> str:
    report = json.loads(line)
    [incident] = report["incidents"]
    del report["input"]["path"]
    incident |= {"time": "@time@", "uptime": "@uptime@"}
    incident["modules"][0] |= {"version": "@version@", "timestamp": "@timestamp@"}
    return json.dumps(report, separators=(",", ":")).replace('"@uptime@"', "@uptime@")


def lines() -> Iterator[str]:
    """Every stack occurs, and the nth commonest about 1/n as often as the first."""
    rng, reports = random.Random(1), templates()
    chosen = reports + rng.choices(reports, [1 / rank for rank in range(1, STACKS + 1)], k=INCIDENTS - STACKS)
    rng.shuffle(chosen)
    for number, line in enumerate(chosen):
        release = rng.randrange(RELEASES)
        holes = {"uptime": str(rng.randrange(20000)),
                 "time": (START + datetime.timedelta(seconds=30 * number)).isoformat() + "Z",
                 "version": f"3.{release}.0.0", "timestamp": f"0x6600000{release}"}
        for name, value in holes.items():
            line = line.replace(f"@{name}@", value)
        yield line + "\n"
