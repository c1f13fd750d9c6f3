""".NET's frames and exceptions in dumps, against what the runtime prints and what its DAC says."""
import json
import re

import pytest

import coreclr
import devcache
import harness
import windows_build
from dumpbuilder import Dump
from lab import wine
from lab.patient import patient
from lab.wine import system_folder, windows_path

pytestmark = pytest.mark.windows
each_version = pytest.mark.parametrize("version", [6, 8, 10])
PLACE = re.compile(r"   at (\S+?)\(.*?(?: in (.*):line (\d+))?\r?$", re.MULTILINE)


def plain(name):
    """What is left of a method's name in every spelling: its words, less generics and what compilers add."""
    name = re.sub(r"\[\[.*?\]\]|\[\w+\]|`\d+|(?<=\w)<[\w, ]+>|<>c(__DisplayClass[\d_]+)?|>d__\d+\.MoveNext", "",
                  name.split("(")[0])
    return re.findall(r"[A-Za-z]\w*", re.sub(r">b__[\d_]+", " lambda", name).replace(">g__", " "))


def told(output):
    """The stacks that the program printed, by their names."""
    text = output.decode("latin-1").replace("\r", "")
    return {name: [(plain(method), file or None, int(line) if line else None)
                   for method, file, line in PLACE.findall(lines)]
            for name, lines in re.findall(r"stack of (\S+)\n((?:(?:   at|---) .*\n)+)", text)}


def managed(frames):
    return [frame for frame in frames if frame.get("runtime") == "dotnet" and frame.get("unit") != "coreclr.dll"]


def found(frames):
    return [(plain(frame.get("function", "")), frame.get("file"), frame.get("line")) for frame in managed(frames)]


def command(runtime, how):
    return runtime.command(coreclr.ward() / "Ward.exe", how, windows_path(patient("x64") / "organ.dll"))


def run(runtime, folder, how, *options):
    """The program's output, run's own report, and the dump."""
    waits = ["--hang-after", "10"] if how in ("deadlock", "sleep") else []
    output = wine.run(windows_build.EXE, "run", "--no-cache", "--json", *waits, *options, "--", *command(runtime, how),
                      cwd=folder, env=coreclr.VARIABLES, status=1).output
    [dump] = folder.glob("*.dmp")
    return output, json.loads(output.splitlines()[-1]), dump


def analyse(dump, *folders):
    return harness.incident(dump, "--verbose", *(f"--symbols={folder}" for folder in (coreclr.ward(), *folders)))


def exceptions(incident):
    thrown = incident["thrown"]
    return {one["type"]: found(one.get("outer_stack") or one.get("stack", []))
            for one in [thrown, *thrown.get("inner", [])]}


def answer(incident):
    return incident["verdict"]["cause"], incident["verdict"]["culprit"]


@each_version
@pytest.mark.parametrize("how, culprit",
                         [("inner", "Pharmacy.dll"), ("aggregate", "Pharmacy.dll"), ("null", "Ward.exe")])
def test_exceptions_agree_with_the_runtimes_own_account(tmp_path, dotnet_runtime, version, how, culprit):
    runtime = dotnet_runtime(version)
    alone = wine.run(*command(runtime, how), env=coreclr.VARIABLES)
    wanted = {name: frames for name, frames in told(alone.output).items() if name.endswith("Exception")}
    _, report, dump = run(runtime, tmp_path, how)
    incident = analyse(dump)
    assert exceptions(incident) == wanted | ({"System.TimeoutException": []} if how == "aggregate" else {})
    assert answer(incident) == answer(report) == ("uncaught-exception", culprit)
    assert exceptions(report["incidents"][0]) == exceptions(incident)
    assert how == "null" or "no bed for Ren\u00e9e" in str(incident["thrown"])

    # The runtime's text is the same bug as the dump.
    assert harness.incident("-", stdin=alone.stderr)["signature"] == incident["signature"]
    (tmp_path / "said.txt").write_text(alone.stderr)
    [group] = harness.report("group", dump, tmp_path / "said.txt")["groups"]
    assert group["verdict"]["culprit"] == culprit


@each_version
def test_fail_fast_gives_its_message_and_its_caller(tmp_path, dotnet_runtime, version):
    output, _, dump = run(dotnet_runtime(version), tmp_path, "fail-fast")
    incident, wanted = analyse(dump), told(output)
    assert answer(incident) == ("fail-fast", "Ward.exe") and '"out of Chart"' in incident["verdict"]["summary"]
    assert found(incident["stack"])[-2:] == wanted["main"]

    # Another thread stands in precompiled, generic and nested methods, beneath lambdas.
    [sleeper] = [managed(thread["frames"])[1:] for thread in incident["threads"] if "Sleeper" in str(thread)]
    assert found(sleeper) == wanted["sleeper"]
    assert "Hospital.Shelf<TItem>.Drawer.Stock<TLabel>" in [frame["function"] for frame in sleeper]
    offsets = re.search(rb"offsets of sleeper\s+([\d\s]+)", output)[1].split()
    assert [int(frame["il_offset"], 16) for frame in sleeper[1:]] == list(map(int, offsets[1:]))


@each_version
def test_a_fault_behind_pinvoke_shows_the_managed_caller(tmp_path, dotnet_runtime, version):
    output, report, dump = run(dotnet_runtime(version), tmp_path, "native")
    assert "raised and caught" not in str(report)
    incident = analyse(dump)
    assert answer(incident) == ("library-bug", "organ.dll") and found(incident["stack"]) == told(output)["main"]
    assert "was working for Hospital.Ward.Operate" in harness.run(dump, "--symbols", coreclr.ward()).stdout


def test_a_missing_library_is_named(tmp_path, dotnet_runtime):
    dump = run(dotnet_runtime(10), tmp_path, "no-library")[2]
    assert answer(analyse(dump)) == ("missing-dll", "organ.dll")


def test_source_lines_of_a_managed_frame(tmp_path, dotnet_runtime):
    dump = run(dotnet_runtime(10), tmp_path, "null")[2]
    incident = harness.incident(dump, "--symbols", coreclr.ward(), "--source", coreclr.PROGRAMS)
    assert "return nothing.Length;" in str(incident)


@each_version
def test_a_deadlock_of_monitors(tmp_path, dotnet_runtime, version):
    incident = analyse(run(dotnet_runtime(version), tmp_path, "deadlock")[2])
    assert answer(incident) == ("deadlock", "Ward.exe")
    line = 1 + (coreclr.PROGRAMS / "Ward.cs").read_text().partition("// waits")[0].count("\n")
    assert all(part in incident["verdict"]["summary"]
               for part in (f"Ward.cs:{line}", "Hospital.Chart", "Hospital.Roster"))


def test_a_monitor_whose_owner_sleeps_is_no_deadlock(tmp_path, dotnet_runtime):
    incident = analyse(run(dotnet_runtime(8), tmp_path, "sleep")[2])
    assert incident["verdict"]["cause"] != "deadlock" and "Hospital.Chart" in incident["verdict"]["summary"]


def cut_down(runtime, full, path):
    """As Windows writes a small dump: the stacks, the code around each thread, and what the DAC asks for."""
    dump = Dump.load(full)
    whole, dump.memory, dump.full, dump.flags = Dump("x64"), [], False, 0
    whole.memory, whole.original = Dump.load(full).memory, dump.original
    wanted = [(int(address, 16), int(size, 16)) for address, size in runtime.ask_dac(full, "regions")]
    wanted += [(thread.stack.address, thread.stack.size) for thread in dump.threads]
    wanted += [(dump.register(thread.id, "rip") - 128, 256) for thread in dump.threads]
    for address, size in sorted(set(wanted)):
        if contents := whole.read(address, size):
            dump.add_memory(address, contents)
    return dump.write(path)


@pytest.mark.parametrize("version", [6, 8, 9, 10])
def test_full_and_small_dumps_agree_with_the_dac(tmp_path, dotnet_runtime, version):
    runtime = dotnet_runtime(version)
    _, _, full = run(runtime, tmp_path, "inner", "--full")
    wanted = [(int(thread), plain(name)) for thread, _, name in runtime.ask_dac(full, "stacks")]
    whole = analyse(full)
    small = analyse(cut_down(runtime, full, tmp_path / "small.dmp"), runtime.framework, system_folder("x64"))
    for incident in whole, small:
        frames = [(thread["id"], plain(frame.get("function", ""))) for thread in incident["threads"]
                  for frame in managed(thread["frames"])]
        assert len(wanted) > 40 and frames == wanted
    assert exceptions(small) == exceptions(whole) and answer(small) == answer(whole)

    # Without any files there are no names, but never wrong ones.
    bare = harness.incident(tmp_path / "small.dmp", "--verbose")
    names = {frame["address"]: frame.get("function") for thread in whole["threads"] for frame in thread["frames"]}
    for frame in (frame for thread in bare["threads"] for frame in managed(thread["frames"])):
        assert frame.get("function") in (None, names.get(frame["address"]))
    assert bare["thrown"]["message"] == "no bed for Ren\u00e9e" and answer(bare)[1] in (None, "Pharmacy.dll")


@pytest.mark.parametrize("version, how, wanted", [(10, "inner", ("uncaught-exception", "Pharmacy.dll")),
                                                  (8, "worker", ("uncaught-exception", "Ward.exe")),
                                                  (8, "fail-fast", ("fail-fast", "Ward.exe"))])
def test_createdumps_file_has_no_exception_stream(dotnet_runtime, version, how, wanted):
    def make(folder):
        wine.run(*command(dotnet_runtime(version), how), cwd=folder, timeout=300, env=coreclr.VARIABLES | {
            "DOTNET_DbgEnableMiniDump": 1, "DOTNET_DbgMiniDumpType": 4, "DOTNET_DbgMiniDumpName": "crash.dmp"})
    folder = devcache.cached(f"coreclr/createdump-{version}-{how}-{coreclr.ward().name}", make)
    assert answer(analyse(folder / "crash.dmp")) == wanted


def test_an_unknown_version_gives_a_note_and_no_names(tmp_path, dotnet_runtime):
    dump = Dump.load(run(dotnet_runtime(10), tmp_path, "inner")[2])
    dump.module("coreclr.dll").set_version("42.0.0.0")
    report = harness.report(dump.write(tmp_path / "later.dmp"), "--verbose")
    assert "runtime-not-read" in harness.ids(report["notes"])
    assert "Hospital" not in str(report["incidents"][0]["threads"])
