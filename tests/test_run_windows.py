"""inquest run and inquest attach, under Wine."""
import contextlib
import json
import os
import re
import shutil
import signal
import stat
import time
from itertools import product
from pathlib import Path

import pytest

import coreclr
import harness
import lab
import windows_build
from harness import ids
from lab.patient import patient
from lab import wine
from lab.wine import windows_path
from watching import answer, dump_of, inquest, last_line, run, started, watch

pytestmark = pytest.mark.windows
both = pytest.mark.parametrize("arch", lab.ARCHES)


def exe(arch):
    return windows_path(patient(arch).exe)


def lldb(dump, arch, *commands):
    folder = patient(arch).folder
    commands = [f"settings set target.exec-search-paths {folder}", f"target create --core {dump}",
                f"target symbols add {folder / 'organ.pdb'}", *commands]
    return harness.tool("lldb", "--batch", *(word for command in commands for word in ("-o", command)),
                        env={"LLDB_USE_NATIVE_PDB_READER": 1})


@both
def test_a_crash_is_caught_with_what_led_to_it(tmp_path, arch):
    report = run(tmp_path, exe(arch), "crash", options=["--dump-dir", "new/ä"])
    [incident] = report["incidents"]
    assert answer(report) == ("library-bug", "organ.dll")
    assert (incident["arch"], incident["code"], incident["fault"]["target"]) == (arch, "0xc0000005", "0x0")
    assert [frame["function"] for frame in incident["stack"][:2]] == ["organ_write", "crash"]
    assert incident["command_line"].endswith("patient.exe crash")
    assert [module["name"] for module in incident["unloaded_modules"]].count("version.dll") == 1
    events = [(event["kind"], event["text"]) for event in watch(report)["events"]]
    wanted = [("load", "organ.dll"), ("output", "opening the valve"), ("load", "version.dll"),
              ("unload", "version.dll")]
    assert [event for event in events if event in wanted] == wanted
    assert watch(report)["totals"]["exception"] == 0
    assert "debug-output" in ids(report["findings"])

    dump = dump_of(tmp_path, report)
    assert list((tmp_path / "new/ä").iterdir()) == [dump]
    described = harness.tool("obj2yaml", dump)
    assert {"SystemInfo", "ThreadList", "Exception", "ModuleList", "MemoryList", "MemoryInfoList"} <= set(
        re.findall(r"- Type: +(\w+)", described))
    assert re.search(r"Processor Arch: +" + {"x86": "X86", "x64": "AMD64"}[arch], described)
    assert re.search(r"organ\.dll'\n +Version Info:\n(.*\n){2} +File Version High: 0x30001\n +File Version Low: 0x7",
                     described)
    shown = lldb(dump, arch, "thread backtrace")
    assert "Exception 0xc0000005" in shown and "organ_write" in shown and re.search(r"#1: \w+ patient.exe", shown)


def test_a_full_dump_holds_the_other_modules_too(tmp_path):
    report = run(tmp_path, exe("x86"), "crash", options=["--full"])
    dump = dump_of(tmp_path, report)
    assert "dump-not-full" not in ids(report["notes"])
    [base] = [int(module["base"], 16) for module in report["incidents"][0]["modules"] if module["name"] == "msvcrt.dll"]
    shown = lldb(dump, "x86", "thread backtrace", f"memory read --size 1 --count 2 --format c {base}")
    assert "organ_write" in shown and ": MZ" in shown
    assert "Memory64List" in harness.tool("sh", "-c", 'obj2yaml "$0" | grep Type:', dump)


@both
@pytest.mark.parametrize("action, cause, culprit", [("overflow", "stack-overflow", "organ.dll"),
                                                    ("fast-fail", "fail-fast", "patient.exe"),
                                                    ("break", "fail-fast", "patient.exe"),
                                                    ("caught-to-exit", "library-bug", "organ.dll")])
def test_other_ways_to_die(tmp_path, arch, action, cause, culprit):
    report = run(tmp_path, exe(arch), action)
    assert answer(report) == (cause, culprit)
    assert len(report["run"]["failures"]) == 1
    dump_of(tmp_path, report)


@both
def test_a_program_that_handles_its_exception_is_healthy(tmp_path, arch):
    report = run(tmp_path, exe(arch), "handled", status=0)
    assert answer(report) == ("none", None) and ids(report["findings"]) == ["ran-to-end"]
    assert [event["code"] for event in watch(report)["events"] if event["kind"] == "exception"] == ["0xc0000005"]
    assert not list(tmp_path.iterdir())
    report = run(tmp_path, exe(arch), "handled", "exit", "1")
    assert answer(report) == ("unknown", None) and ids(report["findings"]) == ["exit-code", "earlier-exception"]


def test_a_bad_handle_is_a_crash_where_it_would_be_without_a_debugger(tmp_path):
    report = run(tmp_path, exe("x64"), "strict-close")
    assert answer(report) == ("handle-misuse", "patient.exe") and report["incidents"][0]["code"] == "0xc0000008"


def is_full(dump):
    return bool(dump.read_bytes()[24] & 2)


@pytest.mark.parametrize("arch, words, function", [("x86", ["caught-to-exit"], "organ_write"),
                                                   ("x64", ["overflow"], "organ_recurse"),
                                                   ("x64", ["abort"], "give_up"),
                                                   ("x86", ["terminate", "0xc0000602"], "terminate")])
def test_a_full_dump_of_a_failure_that_only_the_exit_proves(tmp_path, arch, words, function):
    report = run(tmp_path, exe(arch), *words, options=["--full"])
    assert is_full(dump_of(tmp_path, report)) and len(list(tmp_path.iterdir())) == 1
    assert function in [frame.get("function") for frame in report["incidents"][0]["threads"][0]["frames"]]


@both
def test_a_dump_is_private_and_holds_no_environment(tmp_path, arch):
    env = {"SECRET": "hunter2-hunter2", "PIN": "q7z", "LONG": "swordfish" * 300, "NAMED": "m\u00f6rk-quagga"}

    def leaks(*options):
        result = inquest("run", *options, "--", exe(arch), "secret", "crash", env=env, cwd=tmp_path, status=1)
        [dump] = tmp_path.iterdir()
        assert stat.S_IMODE(dump.stat().st_mode) == 0o600
        assert re.search(re.escape(dump.name) + r"\s+A dump is private", result.stdout)
        data = dump.read_bytes()
        dump.unlink()
        return {word for word in ("hunter2", "PIN=q7z", "swordfish", "quagga")
                if word.encode() in data or word.encode("utf-16-le") in data}

    assert not leaks()
    assert len(leaks("--full")) == 4


def test_a_plain_exit_code_leaves_no_dump(tmp_path):
    report = run(tmp_path, exe("x64"), "exit", "1")
    assert ids(report["findings"]) == ["exit-code"] and not report["notes"] and not list(tmp_path.iterdir())


def test_a_dump_whose_name_is_refused_is_kept(tmp_path):
    shutil.copy(patient("x64") / "organ.dll", tmp_path)
    name = "\u00e4" * 120 + ".exe"  # with the time, more bytes than a name may have
    shutil.copy(patient("x64").exe, tmp_path / name)
    dump_of(tmp_path, run(tmp_path, name, "crash"))


def run_clinic(folder, runtime, *words, **more):
    return run(folder, *runtime.command(coreclr.program("Clinic.cs"), *words), env=coreclr.VARIABLES, **more)


@pytest.mark.parametrize("version", [6, 8, 10])
def test_a_healthy_dotnet_program(tmp_path, dotnet_runtime, version):
    report = run_clinic(tmp_path, dotnet_runtime(version), "rest", status=0)
    assert ids(report["findings"]) == ["ran-to-end"] and not list(tmp_path.iterdir())


def test_a_full_dump_after_a_fault_in_pinvoke(tmp_path, dotnet_runtime):
    report = run_clinic(tmp_path, dotnet_runtime(10), "native", windows_path(patient("x64") / "organ.dll"),
                        options=["--full"])
    assert answer(report) == ("library-bug", "organ.dll") and is_full(dump_of(tmp_path, report))


def test_a_full_dump_after_fail_fast(tmp_path, dotnet_runtime):
    report = run_clinic(tmp_path, dotnet_runtime(10), "fail-fast", options=["--full"])
    assert "coreclr.dll" in [frame.get("module") for frame in report["incidents"][0]["threads"][0]["frames"]]
    assert report["verdict"]["culprit"] != "coreclr.dll" and is_full(dump_of(tmp_path, report))


@both
def test_faults_that_the_programs_own_filter_repairs_are_no_failure(tmp_path, arch):
    report = run(tmp_path, exe(arch), "filtered", status=0)
    assert answer(report) == ("none", None) and not watch(report).get("in_filter")
    assert not list(tmp_path.iterdir())
    report = run(tmp_path, exe(arch), "filtered", "exit", "1")
    assert answer(report) == ("unknown", None)
    report = run(tmp_path, exe(arch), "filtered", "crash")
    assert answer(report) == ("library-bug", "organ.dll") and report["incidents"][0]["fault"]["target"] == "0x0"


@pytest.mark.parametrize("arch, deed", [*product(lab.ARCHES, ["decline", "accept", "fault", "5"]), ("x64", "wait")])
def test_a_crash_reporter_runs_and_the_crash_is_still_caught(tmp_path, arch, deed):
    output = inquest("run", "--json", "--", exe(arch), "reported", deed, cwd=tmp_path, status=1).output
    report = last_line(output)
    assert b"the filter ran" in output
    assert answer(report) == ("library-bug", "organ.dll") and len(report["run"]["failures"]) == 1
    assert [frame["function"] for frame in report["incidents"][0]["stack"][:2]] == ["organ_write", "reported"]
    dump_of(tmp_path, report)


@both
def test_an_exit_with_0_from_the_filter_may_hide_a_crash(tmp_path, arch):
    report = run(tmp_path, exe(arch), "reported", "0", status=0)
    assert answer(report) == ("none", None) and report["verdict"]["confidence"] == "low"
    assert watch(report)["in_filter"] and "may have hidden a crash" in report["verdict"]["summary"]


@both
def test_an_abort_that_only_exits(tmp_path, arch):
    report = run(tmp_path, exe("x86"), "launcher", exe(arch), "abort")
    assert answer(report) == ("fail-fast", "patient.exe")
    assert report["incidents"][0]["stack"][1]["function"] == "give_up"
    dump_of(tmp_path, report)
    run(tmp_path, exe("x64"), "launcher", exe(arch), "exit 3", status=0)


def test_the_program_keeps_its_arguments_input_output_and_heap(tmp_path):
    words = ["", "a b", 'say "hi"', "end\\", "space and end\\", '\\\\"', "*", "--json", "--", "%PATH%"]
    (tmp_path / "file").touch()
    result = inquest("run", "--json", "--", exe("x64"), "echo", *words, stdin="open line", cwd=tmp_path, status=0)
    assert result.stdout.splitlines()[:-1] == [f"[{word}]" for word in words] + ["open line"]
    assert "normal heap: 1" in result.stderr
    assert last_line(result.output)["run"]["failed"] == 0


def test_wines_desktop_is_no_child_of_the_program(tmp_path):
    """For a new desktop, Wine starts a process whatever else is running."""
    program = lab.build("x64", lab.Binary("window.exe", """#include "lab.h"
        int main(int count, char **words) {
            SetThreadDesktop(CreateDesktopA(words[count - 1], NULL, NULL, 0, GENERIC_ALL, NULL));
            if (CreateWindowA("static", "", 0, 0, 0, 9, 9, NULL, NULL, NULL, NULL))
                Sleep(INFINITE);
        }"""))
    report = run(tmp_path, windows_path(program.exe), f"desktop-{os.getpid()}", options=["--hang-after", "5"])
    assert report["incidents"][0]["kind"] == "hang"
    assert [failure["process"] for failure in report["run"]["failures"]] == ["window.exe"]


def test_an_exit_code_is_a_failure_that_blames_nobody(tmp_path):
    for code, kind in ("0x00000003", "snapshot"), ("0xc0000005", "crash"):
        report = run(tmp_path, exe("x64"), "exit", code, options=["--trace-handles", "--dump-dir", "."])
        assert answer(report) == ("unknown", None) and ids(report["findings"]) == ["exit-code"]
        assert (report["incidents"][0]["code"], report["incidents"][0]["kind"]) == (code, kind)
        assert "handle-tracing-unavailable" in ids(report["notes"])
        dump_of(tmp_path, report)


@pytest.mark.parametrize("parent, child, action", [("x86", "x64", "parent"), ("x64", "x86", "launcher")])
def test_a_childs_crash(tmp_path, parent, child, action):
    report = run(tmp_path, exe(parent), action, exe(child), "crash")
    assert answer(report) == ("library-bug", "organ.dll")
    assert report["incidents"][0]["arch"] == child and "child-process" in ids(report["findings"])
    assert list(tmp_path.iterdir()) == [dump_of(tmp_path, report)]


@both
def test_a_deadlock(tmp_path, arch):
    report = run(tmp_path, exe("x64"), "parent", exe(arch), "deadlock", options=["--hang-after", "6"])
    assert answer(report) == ("deadlock", "organ.dll")
    assert report["incidents"][0]["kind"] == "hang" and watch(report)["activity"] == "stuck"
    dump_of(tmp_path, report)


@pytest.mark.parametrize("arch, action, activity, function", [("x86", "spin", "busy", "spin"),
                                                              ("x64", "sleep", "stuck", "sleep_for_ever")])
def test_stuck_is_told_from_busy(tmp_path, arch, action, activity, function):
    report = run(tmp_path, exe(arch), action, options=["--hang-after", "5"])
    assert answer(report) == ("unknown", None)
    assert report["findings"][0]["id"] == watch(report)["activity"] == activity
    assert function in json.dumps(report["findings"][0])
    dump_of(tmp_path, report)


@pytest.mark.parametrize("arch, library, cause", [("x86", None, "missing-dll"), ("x64", "x86", "wrong-architecture")])
def test_a_load_failure_gets_the_check_of_deps(tmp_path, arch, library, cause):
    shutil.copy(patient(arch).exe, tmp_path)
    if library:
        shutil.copy(patient(library) / "organ.dll", tmp_path)
    report = run(tmp_path, "patient")
    assert answer(report) == (cause, "organ.dll")
    assert report["incidents"][0]["kind"] == "load-failure" and report["load"]["will_load"] is False
    assert "patient.exe > organ.dll" in json.dumps(report["findings"][0]["evidence"])
    dump_of(tmp_path, report)


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_every_format_has_the_check_the_figures_the_groups_and_the_dumps(tmp_path, form):
    shutil.copy(patient("x64").exe, tmp_path)
    (tmp_path / "lib").mkdir()
    shutil.copy(patient("x64") / "organ.dll", tmp_path / "lib")
    inquest("run", "--format", form, "-o", "report", "--repeat=2", "--keep-going", "patient", cwd=tmp_path, status=1)
    shown = " ".join(re.sub("<[^>]*>|`", "", (tmp_path / "report").read_text()).split())
    dumps = [dump.name for dump in tmp_path.glob("*.dmp")]
    assert len(dumps) == 2
    for part in "could not find it", "does not search subfolders", "2 of 2 runs (100%)", "Group 1", *dumps:
        assert part in shown


@both
@pytest.mark.parametrize("wish, cause", [("refuse", "dll-init-failed"), ("fault", "library-bug")])
def test_the_dll_whose_initialisation_failed_is_named(tmp_path, arch, wish, cause):
    report = run(tmp_path, exe(arch), env={"ORGAN": wish})
    assert answer(report) == (cause, "organ.dll")
    dump_of(tmp_path, report)


def test_a_crash_in_one_run_of_twenty(tmp_path):
    report = run(tmp_path, exe("x64"), "flaky", "20", options=["--repeat", "100"])
    assert answer(report) == ("library-bug", "organ.dll")
    assert (report["run"]["runs"], report["run"]["failed"], report["run"]["failures"][0]["run"]) == (20, 1, 20)
    assert (tmp_path / "tally").stat().st_size == 20


def test_keep_going_groups_the_failures(tmp_path):
    report = run(tmp_path, exe("x86"), "flaky", "2", "1", options=["--repeat", "6", "--keep-going"])
    assert [failure["run"] for failure in report["run"]["failures"]] == [1, 2, 4, 6]
    assert answer(report) == ("library-bug", "organ.dll") and report["run"]["failed"] == 4
    assert [(group["count"], group["verdict"]["culprit"]) for group in report["groups"]] == [
        (3, "organ.dll"), (1, "patient.exe")]
    assert len(list(tmp_path.glob("*.dmp"))) == 4


def test_what_cannot_be_run(tmp_path):
    (tmp_path / "page.exe").write_text("<html>")
    assert answer(run(tmp_path, "page.exe")) == ("bad-image", "page.exe")
    assert "DLL" in run(tmp_path, windows_path(patient("x64") / "organ.dll"), status=3)["error"]["text"]
    assert run(tmp_path, "absent", status=3)["error"]["id"] == "not-found"
    refused = run(tmp_path, exe("x64"), "flaky", "1", options=["--dump-dir", "page.exe"], status=4)
    assert refused["error"]["id"] == "dump-not-written" and not (tmp_path / "tally").exists()
    assert "no process" in inquest("attach", "4000000", cwd=tmp_path, status=3).stderr
    assert "tasklist" in inquest("attach", "patient.exe", cwd=tmp_path, status=2).stderr


def release(process):
    process.stdin.write(b"\n")
    process.stdin.flush()


def attached(folder, target, *options):
    return started(folder, windows_build.EXE, "--no-cache", "attach", int(target.stdout.readline()), "--json", *options)


@both
def test_attach_catches_a_crash(tmp_path, arch):
    with started(tmp_path, exe(arch), "announce", "crash") as target, attached(tmp_path, target) as watcher:
        assert b"waiting for patient.exe" in watcher.stderr.readline()
        release(target)
        report = last_line(watcher.communicate(timeout=60)[0])
    assert watcher.returncode == 1 and answer(report) == ("library-bug", "organ.dll") and watch(report)["attached"]
    dump_of(tmp_path, report)


@pytest.mark.parametrize("arch, words, status, expected", [
    ("x64", ["filtered"], 0, ("none", None)),
    ("x86", ["reported", "5"], 1, ("library-bug", "organ.dll")),
    ("x64", ["reported", "wait"], 1, ("library-bug", "organ.dll"))])
def test_attach_lets_the_programs_own_filter_run(tmp_path, arch, words, status, expected):
    with started(tmp_path, exe(arch), "announce", *words) as target, attached(tmp_path, target) as watcher:
        watcher.stderr.readline()
        release(target)
        report = last_line(watcher.communicate(timeout=60)[0])
        assert target.stdout.readline().strip() == b"the filter ran" if status else target.wait(timeout=60) == 0
    assert (watcher.returncode, answer(report)) == (status, expected)


@both
def test_a_killed_attach_leaves_nothing_in_the_program(tmp_path, arch):
    with started(tmp_path, exe(arch), "announce", "handled", "announce", "filtered", "exit", "42") as target:
        with attached(tmp_path, target) as watcher:
            watcher.stderr.readline()
            release(target)
            target.stdout.readline()
            watcher.kill()
            watcher.wait()
        wine.run("cmd", "/c", "exit", status=0)  # by then Wine's server has noticed the debugger's end
        release(target)
        assert target.wait(timeout=60) == 42


def test_attach_reports_a_deadlock_at_once(tmp_path):
    with started(tmp_path, exe("x86"), "announce", "deadlock") as target:
        release(target)
        process_id = int(target.stdout.readline())
        assert target.stdout.readline().strip() == b"locking"
        report = inquest("attach", process_id, "--json", cwd=tmp_path, status=1).json
        assert answer(report) == ("deadlock", "organ.dll") and target.poll() is None


@pytest.mark.parametrize("arch, options, status", [("x64", ["--hang-after", "1"], 1), ("x86", [], 0)])
def test_attach_leaves_the_program_running(tmp_path, arch, options, status):
    with started(tmp_path, exe(arch), "announce", "exit", "42") as target:
        with attached(tmp_path, target, *options) as watcher:
            if not options:
                watcher.stderr.readline()
                watcher.send_signal(signal.SIGINT)
            report = last_line(watcher.communicate(timeout=60)[0])
        assert watcher.returncode == status and watch(report)["activity"] in ("stuck", "slow")
        release(target)
        assert target.wait(timeout=60) == 42


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [path] if word.encode() in path.read_bytes() else []
    return found


@pytest.mark.parametrize("send, how", [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGKILL)],
                         ids=["ctrl-c", "inquest-alone", "killed"])
def test_an_interruption_leaves_no_process_and_no_file(tmp_path, send, how):
    mark = f"mark-{os.getpid()}-{how}"
    with started(tmp_path, windows_build.EXE, "--no-cache", "run", "--json", "--repeat", "3", exe("x64"), "parent",
                 exe("x86"), f"announce {mark}") as watcher:
        watcher.stdout.readline()
        assert len(processes_with(mark)) >= 3
        send(watcher.pid, how)
        output = watcher.stdout.read()
        watcher.wait(timeout=60)
        deadline = time.monotonic() + 30
        while processes_with(mark) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not processes_with(mark) and not list(tmp_path.iterdir())
    if how == signal.SIGINT:
        report = last_line(output)
        assert watcher.returncode == 0 and report["run"]["interrupted"] and not report["run"].get("failed")
        # Wine's Ctrl-C ends a program with code 0. If all have gone before inquest hears of it, that was a whole run.
        if send == os.kill or report["run"]["runs"] == 0:
            assert (report["run"]["runs"], ids(report["findings"])) == (0, ["watch-stopped"])
