"""Programs that really hang under Wine, built by clang and by GCC: who waits for whom, where, and in which groups."""
import functools
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pytest

import harness
import lab
from dumpbuilder import Dump
from harness import ids
from lab import threaded
from watching import inquest, last_line, started

SOURCE = threaded.PROGRAMS / "harbour.cpp"
BUILDS = [("x64", "clang", "-O2"), ("x86", "gcc", "-O0"), ("x64", "gcc", "-O2")]


@dataclass
class Wait:
    at: str  # the marker of its line
    kind: str
    name: str = None
    taken: str = None  # the marker of the line at which the owner took it


OUTLASTS = Wait("outlast", "thread", "worker")

# In a cycle the order is that of who waits for whom, from any of them.
CYCLES = {
    "sections": [Wait("section_one", "critical-section", "winch"), Wait("section_two", "critical-section", "crane")],
    "srw": [Wait("srw_one", "srw-lock", "tide", "srw_two_takes"),
            Wait("srw_two", "srw-lock", "dock.gate", "srw_one_takes")],
    "srw_twice": [Wait("count_berths", "srw-lock", "dock.gate", "srw_twice_takes")],
    "mutexes": [Wait("load_cargo", "mutex", "manifest", "check_manifest_takes"),
                Wait("check_manifest", "mutex", "cargo", "load_cargo_takes")],
    "accounts": [Wait("transfer", "mutex", "to.lock")] * 2,
    "mutex_twice": [Wait("weigh_cargo", "mutex", "cargo")],
    "join_under_lock": [Wait("join_under_lock", "thread", "weigher"), Wait("weigh_cargo", "mutex", "cargo")],
    "kernel_mutexes": [Wait("kernel_one", "kernel-mutex", "radar"), Wait("kernel_two", "kernel-mutex", "radio")],
    "join_itself": [Wait("join_itself", "thread")],
    "message": [OUTLASTS, Wait("report_progress", "message", "office")],
}

# The last waits of the chain.
CHAINS = {
    "held_over_event": [Wait("held_over_event", "srw-lock", "tide", "hold_and_wait_takes"),
                        Wait("hold_and_wait", "event", "all_clear")],
    "forgotten": [Wait("forgotten", "srw-lock", "dock.gate")],
    "event": [OUTLASTS, Wait("await_clearance", "event", "all_clear")],
    "semaphore": [Wait("semaphore", "thread", "workers[1]"), Wait("await_berth", "semaphore", "free_berths")],
    "condition": [Wait("await_ship", "condition", "ship_arrived")],
    "child": [Wait("child", "process")],
    "pipe_read": [Wait("pipe_read", "read", "hose")],
    "com": [Wait("call_pilot", "call")],
    "pool": [Wait("pool", "timer")],
    "slow": [Wait("unload_waits", "mutex", "cargo", "unload_waits"), Wait("unload", "timer")],
    "lent": [Wait("await_tide", "srw-lock", "tide"), Wait("lent", "timer")],
}
SCENARIOS = [*CYCLES, *CHAINS, "busy", "timed"]


@functools.cache
def line(marker):
    [number] = [number for number, text in enumerate(SOURCE.read_text().split("\n"), 1) if text.endswith(f"@{marker}")]
    return number


def attach(folder, program, scenario):
    """The program says when it hangs, so that a slow start does no harm."""
    folder.mkdir()
    with started(folder, program.exe, scenario) as target:
        pid = int(target.stdout.readline())
        return last_line(inquest("attach", pid, "--hang-after", 1, "--json", cwd=folder, status=1).output)


@pytest.fixture(scope="module")
def hangs(tmp_path_factory):
    """The folder of the dumps, and the report of each scenario in each build."""
    root = tmp_path_factory.mktemp("hangs")
    jobs = [(build, scenario) for build in BUILDS for scenario in SCENARIOS if scenario != "busy"]
    programs = {build: threaded.build(SOURCE.name, *build) for build in BUILDS}

    def one(job):
        return job, attach(root / "".join([*job[0], job[1]]), programs[job[0]], job[1])

    with ThreadPoolExecutor(11) as pool:
        reports = dict(pool.map(one, jobs))
    return root, reports | dict(one((build, "busy")) for build in BUILDS)


def check(wait, wanted):
    assert (wait["kind"], wait["at"]["line"]) == (wanted.kind, line(wanted.at))
    assert wait["at"]["file"].endswith(SOURCE.name)
    assert wanted.name in (None, wait.get("lock_name"))
    assert wanted.taken is None or (wait["deduced"], wait["taken_at"]["line"]) == (True, line(wanted.taken))


def check_cycle(report, wanted):
    blockage = report["incidents"][0]["blockage"]
    waits = blockage["waits"]
    assert (blockage["kind"], report["verdict"]["cause"], report["verdict"]["culprit"]) == (
        "cycle", "deadlock", "harbour.exe")
    assert [wait["owner"] for wait in waits] == [wait["thread"] for wait in waits[1:] + waits[:1]]
    assert report["incidents"][0]["thread"] == waits[0]["thread"]
    assert f"harbour.cpp:{waits[0]['at']['line']}" in report["verdict"]["summary"]
    by_line = sorted(waits, key=lambda it: it["at"]["line"])
    for wait, expected in zip(by_line, sorted(wanted, key=lambda it: line(it.at)), strict=True):
        check(wait, expected)
    is_deduced = any(wait.get("deduced") for wait in waits)
    assert ("deduced" in str(report["findings"][0]["evidence"])) == is_deduced
    assert report["verdict"]["cause_confidence"] == ("medium" if is_deduced else "high")


def live(test):
    return pytest.mark.windows(pytest.mark.parametrize("build", BUILDS, ids="".join)(test))


@live
@pytest.mark.parametrize("scenario", CYCLES)
def test_a_deadlock_has_its_threads_locks_and_lines(hangs, build, scenario):
    check_cycle(hangs[1][build, scenario], CYCLES[scenario])


@live
@pytest.mark.parametrize("scenario", CHAINS)
def test_a_chain_leads_with_the_thread_at_its_end(hangs, build, scenario):
    report = hangs[1][build, scenario]
    [incident] = report["incidents"]
    waits = incident["blockage"]["waits"]
    for wait, wanted in zip(waits[-len(CHAINS[scenario]):], CHAINS[scenario], strict=True):
        check(wait, wanted)
    assert [wait["owner"] for wait in waits[:-1]] == [wait["thread"] for wait in waits[1:]]
    assert "owner" not in waits[-1] and incident["thread"] == incident["blockage"]["end"] == waits[-1]["thread"]
    summary = report["verdict"]["summary"]
    assert report["verdict"]["cause"] == "unknown" and "deadlocked" not in summary
    assert re.search(r"harbour\.cpp:(\d+)", summary)[1] == str(line(CHAINS[scenario][-1].at))
    assert ("may be a deadlock" in summary) == (scenario in ("forgotten", "com"))


@live
def test_a_pools_idle_workers_are_folded(hangs, build):
    report = hangs[1][build, "pool"]
    waits = [thread["wait"] for thread in report["incidents"][0]["threads"] if "wait" in thread]
    assert [wait.get("idle") for wait in waits if wait["kind"] == "condition"] == [True] * 6
    assert "await_work" not in str(report["findings"])
    folder = threaded.build(SOURCE.name, *build).folder
    [dump] = (hangs[0] / "".join([*build, "pool"])).iterdir()
    shown = harness.run(dump, "--verbose", "--symbols", folder).stdout
    assert len(re.findall(r"\d+  harbour.exe!await_work", shown)) == 1


@live
def test_a_circle_with_a_time_limit_is_no_deadlock(hangs, build):
    report = hangs[1][build, "timed"]
    assert report["verdict"]["cause"] == "unknown" and "time limit" in report["verdict"]["summary"]


@live
def test_a_busy_loop_gets_the_function_that_samples_agree_on(hangs, build):
    report = hangs[1][build, "busy"]
    [incident] = report["incidents"]
    [samples] = [thread["samples"] for thread in incident["watch"]["threads"] if thread["id"] == incident["thread"]]
    assert ids(report["findings"])[0] == "busy" and report["verdict"]["cause"] == "unknown"
    # A starved machine gives few samples, which may all fall in one of the two callees.
    agreed = incident["stack"][0]["function"]
    assert agreed == "steer" or (len(samples) < 16 and agreed in ("sound_depth", "read_compass"))
    assert agreed in report["verdict"]["summary"]


@pytest.mark.windows
def test_hangs_fall_into_as_many_groups_as_there_are_bugs(hangs, tmp_path):
    root, reports = hangs
    symbols = [word for build in BUILDS for word in ("--symbols", threaded.build(SOURCE.name, *build).folder)]
    folders = [root / "".join([*build, scenario]) for build, scenario in reports if scenario != "busy"]
    saved = tmp_path / "saved.jsonl"
    saved.write_bytes(harness.run(*folders, *symbols, "--json", status=0).output)
    for inputs in folders, [saved]:
        groups = harness.report("group", *inputs, *symbols)["groups"]
        found = [{re.search(r"-O\d(\w+)", member["path"])[1] for member in group["members"]} for group in groups]
        assert sorted(map(sorted, found)) == sorted([scenario] for scenario in SCENARIOS if scenario != "busy")


@pytest.mark.parametrize("scenario", ["srw", "mutexes", "kernel_mutexes", "join_under_lock"])
def test_another_tools_dump_shows_the_deadlock_too(scenario):
    """It has no handles, so that their types and the thread that is joined are deduced as well."""
    program = threaded.build(SOURCE.name, *BUILDS[0])
    dump = program.snapshot(scenario, memory=["teb", "data", "heap"])
    report = harness.report(dump, "--symbols", program.folder, "--symbols", lab.wine.system_folder())
    check_cycle(report, CYCLES[scenario])


def test_hangs_behind_one_join_are_apart_without_handles_too():
    program = threaded.build(SOURCE.name, *BUILDS[0])
    dumps = [program.snapshot(scenario, memory=memory) for scenario in ("event", "doze") for memory in ([], ["data"])]
    groups = harness.report("group", *dumps, "--symbols", program.folder)["groups"]
    assert [group["count"] for group in groups] == [2, 2]


@pytest.mark.parametrize("scenario", ["pool", "slow"])
def test_a_healthy_snapshot_is_not_called_deadlocked(scenario):
    program = threaded.build(SOURCE.name, *BUILDS[0])
    dump = program.snapshot(scenario, memory=["teb", "data", "heap"])
    for symbols in [], ["--symbols", program.folder, "--symbols", lab.wine.system_folder()]:
        assert harness.report(dump, *symbols)["verdict"]["cause"] in ("none", "unknown")


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS[:2], ids="".join)
@pytest.mark.parametrize("scenario, ends", [
    ("unlocked_early", ["keep"]), ("handed_over", ["keep"]), ("deferred", ["keep"]), ("climbing", ["keep", "climbing"]),
    ("unlocked_by_callback", ["want_lamp"]), ("unlocked_by_another", ["want_lamp"]), ("upgrading", None),
    ("crossed", None), ("moved_global", ["keep"]), ("moved_member", ["keep"])])
def test_a_deduced_owner_is_right_or_absent(build, scenario, ends):
    program = threaded.build("lighthouse.cpp", *build)
    report = harness.report(program.snapshot(scenario, memory=["data"]), "--symbols", program.folder, "--symbols",
                            lab.wine.system_folder(build[0]))
    assert report["verdict"]["cause"] == ("unknown" if ends else "deadlock")
    assert not ends or report["incidents"][0]["blockage"]["waits"][-1]["at"]["function"] in ends


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS[:2], ids="".join)
def test_a_pointer_that_another_thread_moved_gives_no_sure_deadlock(build):
    program = threaded.build("lighthouse.cpp", *build)
    verdict = harness.report(program.snapshot("moved_by_another", memory=["data"]), "--symbols", program.folder,
                             "--symbols", lab.wine.system_folder(build[0]))["verdict"]
    assert verdict["cause_confidence"] == "low" and "is deadlocked" not in verdict["summary"]


@pytest.mark.slow
def test_a_wait_for_a_future_is_placed_in_the_programs_own_code():
    program = threaded.build("lighthouse.cpp", *BUILDS[1])
    report = harness.report(program.snapshot("awaited", memory=["data"]), "--symbols", program.folder, "--symbols",
                            lab.wine.system_folder(BUILDS[1][0]))
    assert {wait["at"]["function"] for wait in report["incidents"][0]["blockage"]["waits"]} == {"awaited", "want_lamp"}


MICROSOFT = """#include "lab.h"
int _Mtx_lock(void *);
void _Mtx_init_in_situ(void *, int);
struct { void *_Storage[10]; } stock, orders;
static volatile LONG arrived;
NOINLINE void both(void *first, void *second) {
    _Mtx_lock(first);
    for (InterlockedIncrement(&arrived); arrived < 2;) Sleep(1);
    lab_ready();
    _Mtx_lock(second); KEEP_FRAME();
}
static DWORD WINAPI ship(void *unused) { both(&orders, &stock); return 0; }
int main(void) {
    _Mtx_init_in_situ(&stock, 2), _Mtx_init_in_situ(&orders, 2);
    CreateThread(0, 0, ship, 0, 0, 0);
    both(&stock, &orders);
}"""


def test_microsofts_mutex_records_its_owner(msvc_python, tmp_path):
    """The functions are those that its std::mutex calls, in its own DLL."""
    runtime = msvc_python("3.11").folder
    program = lab.build("x64", lab.Binary("store.exe", MICROSOFT, link=[str(runtime / "msvcp140.dll")], compiler="gcc",
                                          flags=["-g"]))
    for file in program.exe, *runtime.glob("msvcp140.dll"), *runtime.glob("vcruntime140*.dll"):
        shutil.copy2(file, tmp_path)
    dump = lab.capture(tmp_path / "store.exe", moment="snapshot", memory=["data"],
                       env={"WINEDLLOVERRIDES": "msvcp140,vcruntime140,vcruntime140_1=n"})
    report = harness.report(dump, "--symbols", tmp_path, "--symbols", lab.wine.system_folder())
    [incident] = report["incidents"]
    [path] = [module["path"] for module in incident["modules"] if module["name"].lower() == "msvcp140.dll"]
    assert "Program Files" in path
    assert (report["verdict"]["cause"], report["verdict"]["cause_confidence"]) == ("deadlock", "high")
    assert sorted((wait["lock_name"], wait["at"]["function"]) for wait in incident["blockage"]["waits"]) == [
        ("orders", "both"), ("stock", "both")]


@pytest.mark.parametrize("process, cause", [(None, "deadlock"), (0x999, "unknown")])
def test_a_mutexs_owner_is_read_from_the_dumps_handles(tmp_path, process, cause):
    """Wine keeps no such record, so it is added as Windows writes it. An owner in another process breaks the cycle."""
    program = threaded.build(SOURCE.name, *BUILDS[0])
    symbols = ["--symbols", program.folder, "--symbols", lab.wine.system_folder()]
    path = program.snapshot("kernel_mutexes", memory=["teb", "data", "heap"])
    incident = harness.incident(path, *symbols)
    dump = Dump.load(path)
    for wait in incident["blockage"]["waits"]:
        owner = process or incident["process_id"], wait["owner"]
        dump.add_handle(int(wait["lock"], 16), "Mutant", mutant_owner=owner)
    dump.write(tmp_path / "handles.dmp")
    report = harness.report(tmp_path / "handles.dmp", *symbols)
    assert report["verdict"]["cause"] == cause and not report["incidents"][0]["blockage"].get("inferred")


def pasted(name, change=lambda text: text):
    report = harness.report("-", stdin=change((harness.ROOT / "tests/texts" / name).read_text()))
    return report, report["incidents"][0].get("blockage")


def test_pasted_monitors_make_a_cycle():
    report, blockage = pasted("monitors.txt")
    assert report["verdict"]["cause"] == "deadlock" and blockage["inferred"]
    assert [(wait["thread"], wait["lock_name"], wait["owner"], wait["at"]["line"]) for wait in blockage["waits"]] == [
        (0x1a2c, "Bank.Vault", 0x2b30, 18), (0x2b30, "Bank.Ledger", 0x1a2c, 44)]


def test_a_monitor_whose_owner_works_is_no_deadlock():
    report, blockage = pasted("monitors.txt", lambda text: re.sub(r".*ReliableEnter.*\n", "", text))
    assert report["verdict"]["cause"] == "unknown" and blockage["end"] == 0x2b30
    assert "Auditor.cs:44" in report["verdict"]["summary"]


def test_monitors_without_their_owners_are_not_called_sound():
    report, _ = pasted("monitors.txt", lambda text: text[text.index("OS Thread"):])
    assert report["verdict"]["cause"] == "unknown" and "may be a deadlock" in report["verdict"]["summary"]


def test_the_gils_owner_is_deduced_from_pasted_stacks():
    report, blockage = pasted("gil.txt")
    first = blockage["waits"][0]
    assert (first["kind"], first["thread"], first["owner"], first["deduced"]) == ("gil", 0x1a2c, 0x1100, True)
    assert "camera.c:88" in report["verdict"]["summary"] and "deduced" in report["verdict"]["summary"]
    _, blockage = pasted("gil.txt", lambda text: text.replace("python311!time_sleep", "serial!read_port"))
    assert "owner" not in blockage["waits"][0]


def test_py_spy_names_the_gils_owner():
    report, blockage = pasted("py-spy.txt")
    [wait] = blockage["waits"]
    assert (wait["kind"], wait["owner"], wait["at"]["line"], blockage["end"]) == ("gil", 6700, 14, 6700)
    assert "deduced" not in wait and report["verdict"]["cause"] == "unknown"
