"""`inquest group` as a command: its inputs, what it says of each group, and grouping in shards."""
import json
import os
import pty
import random
import re
import shutil
import subprocess
import time

import pytest

import harness
import small_dumps
from dumpbuilder.kernel import KernelDump
from small_dumps import LIBRARY

TEXTS = harness.ROOT / "tests" / "texts"
DEMO = harness.ROOT / "examples" / "darkroom" / "crash.dmp"
MANUAL = (harness.ROOT / "docs/team/grouping.md").read_text()
NOON = 1700049600
KERNEL, DRIVER, KERNEL_STACK = (0xFFFFF80000000000 + 0x1000000 * i for i in range(3))


def crash(folder, number, bug=0, uptime=None, guests=(), arch="x64", version="1.2.3.4"):
    """An hour after the one before."""
    ended = NOON + 3600 * number
    dump = small_dumps.crash(arch, ip=LIBRARY + 0x1100 + 0x100 * bug, options={"time": ended})
    dump.module("app.exe").set_version(version)
    if uptime is not None:
        dump.set_misc_info(created=ended - uptime)
    for i, name in enumerate(guests):
        dump.add_module(f"C:\\Other\\{name}", 0x20000000 + 0x100000 * i, 0x9000)
    return dump.write(folder / f"{bug}-{number:02}.dmp")


def blue_screen(folder, number, code, place=None):
    dump = KernelDump("x64", code, [0x28, 2, 1, DRIVER + place] if place else [0x41790], time=NOON + 3600 * number)
    dump.add_driver("ntoskrnl.exe", KERNEL, 0x100000)
    dump.add_driver("probe.sys", DRIVER, 0x100000)
    dump.set_stack(KERNEL_STACK, [0] * 8, ip=KERNEL + 0x1004)
    return dump.write(folder / f"{number}.dmp")


def foreign(number, frames, **more):
    """A saved line as another program might write it."""
    stack = [{"module": module, "offset": "0x1100", "function": function or None}
             for module, function in (frame.split("!") for frame in frames)]
    incident = {"kind": "crash", "code": "0xc0000005", "os": "windows", "process": "app.exe", "stack": stack}
    return json.dumps({"schema": 1, "input": {"path": f"{number}.dmp"}, "incidents": [incident | more]}) + "\n"


def findings(group, wanted):
    return [finding for finding in group["findings"] if finding["id"] == wanted]


@pytest.fixture(scope="module")
def mixture(tmp_path_factory):
    """Files of every kind: dumps, blue screens, and all the tests' texts that hold a failure."""
    folder = tmp_path_factory.mktemp("mixture")
    for number in range(12):
        crash(folder, number, bug=number % 2, uptime=60, guests=["spy.dll"] * (number % 2))
    for number in range(3):
        blue_screen(folder, number, 0xD1, 0x1B20)
    told = [report["input"]["path"] for report in harness.run("--json", TEXTS).reports if report.get("incidents")]
    return [*sorted(map(str, folder.iterdir())), str(DEMO), *told]


@pytest.fixture(scope="module")
def groups_of_mixture(mixture):
    output = harness.run("group", "--json", "--jobs", "1", *mixture, status=0).output
    assert len(json.loads(output)["groups"]) > 50
    return output


@pytest.mark.parametrize("jobs", [1, 2, 7])
def test_neither_order_nor_jobs_matter(mixture, groups_of_mixture, jobs):
    shuffled = random.Random(jobs).sample(mixture, len(mixture))
    assert harness.run("group", "--json", "--jobs", jobs, *shuffled, status=0).output == groups_of_mixture


def test_saved_lines_give_the_same_groups(mixture, groups_of_mixture, tmp_path):
    lines = harness.run("--json", *mixture).output.splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    assert harness.run("group", "--json", "-", stdin=b"".join(lines), status=0).output == groups_of_mixture
    (tmp_path / "linux.jsonl").write_bytes(b"".join(lines[::2]))
    (tmp_path / "powershell.jsonl").write_text(b"".join(lines[1::2]).decode(), "utf-16", newline="\r\n")
    assert harness.run("group", "--json", tmp_path, status=0).output == groups_of_mixture


def test_each_incident_has_the_signature_under_which_it_is_grouped(mixture, groups_of_mixture):
    reports = harness.run("--json", *mixture).reports
    alone = {(report["input"]["path"], index): incident["signature"]
             for report in reports for index, incident in enumerate(report["incidents"])
             if incident.get("case_records", [report["input"]])[0].get("input") in (None, report["input"]["path"])
             and "red herring" not in incident["verdict"]["summary"]}
    assert alone == {(member["path"], member["incident"]): member.get("signature", group["signature"])
                     for group in json.loads(groups_of_mixture)["groups"] for member in group["members"]}


def test_the_manuals_shards_give_the_same_groups(tmp_path):
    """`:` is GNU parallel's name for this machine."""
    (tmp_path / "crashes").mkdir()
    (tmp_path / "symbols").mkdir()
    for number in range(9):
        crash(tmp_path / "crashes", number, bug=number % 3)
    shutil.copy(TEXTS / "deadlock.txt", tmp_path / "crashes" / "it's a hang.txt")
    whole = harness.run("group", "crashes", cwd=tmp_path, status=0).stdout
    recipes = re.findall(r"(?m)^    find crashes (?:.+\n)+", MANUAL)
    assert len(recipes) == 2
    for recipe in recipes:
        script = re.sub(r"--sshlogin \S+", "--sshlogin 2/:", recipe).replace("-n 200", "-n 3")
        env = {"PATH": f"{harness.BUILD}:{os.environ['PATH']}", "HOME": tmp_path}
        assert harness.tool("sh", "-ec", script, cwd=tmp_path, env=env) == whole
    assert len(list((tmp_path / "crashes").iterdir())) == 10


def test_a_group_sums_up_its_members(tmp_path):
    crash(tmp_path, 0, arch="x86", version="1.0.0.0")
    crash(tmp_path, 1, uptime=5)
    latest = crash(tmp_path, 2, uptime=900)
    crash(tmp_path, 3, bug=1)
    report = harness.report("group", tmp_path)
    first, second = report["groups"]
    assert (report["incident_count"], first["count"], second["count"]) == (4, 3, 1)
    assert (first["first_seen"], first["last_seen"]) == ("2023-11-15T12:00:00Z", "2023-11-15T14:00:00Z")
    assert [(one["version"], one["count"]) for one in first["versions"]] == [("1.2.3.4", 2), ("1.0.0.0", 1)]
    assert [(one["arch"], one["count"]) for one in first["systems"]] == [("x64", 2), ("x86", 1)]
    assert (first["verdict"]["culprit"], first["example"]["path"]) == ("codec.dll", str(latest))
    assert harness.run("group", tmp_path).stdout.startswith("4 failures fall into 2 groups. The largest has 3:")


@pytest.mark.parametrize("culprits, culprit, confidence", [("aab", "a.dll", "medium"), ("ab", None, "low"),
                                                           ("a--", "a.dll", "low")])
def test_members_that_disagree_lower_the_confidence(tmp_path, culprits, culprit, confidence):
    report = harness.report(crash(tmp_path, 0))
    lines = []
    for number, name in enumerate(culprits):
        report["input"]["path"] = str(number)
        report["incidents"][0]["verdict"] |= {"culprit": None if name == "-" else f"{name}.dll", "confidence": "high"}
        lines.append(json.dumps(report))
    [group] = harness.report("group", "-", stdin="\n".join(lines))["groups"]
    assert (group["verdict"].get("culprit"), group["verdict"]["confidence"]) == (culprit, confidence)
    assert findings(group, "members-disagree")


def test_bad_inputs_are_listed_and_skipped(tmp_path):
    good = crash(tmp_path, 0)
    line = harness.run("--json", crash(tmp_path, 1)).output
    (tmp_path / "cut.dmp").write_bytes(good.read_bytes()[:20])
    (tmp_path / "shard.jsonl").write_bytes(line + line[:500] + b"\n" + harness.run("--json", "gone.dmp").output)
    names = [good.name, "cut.dmp", "shard.jsonl", "absent.dmp"]
    report = harness.report("group", *names, cwd=tmp_path, status=3)
    assert [group["count"] for group in report["groups"]] == [2]
    assert [(one["path"], one["id"]) for one in report["skipped"]] == [
        ("absent.dmp", "not-found"), ("cut.dmp", "damaged"), ("gone.dmp", "not-found"), ("shard.jsonl:2", "damaged")]
    assert "Skipped (4)\n  - absent.dmp: " in harness.run("group", *names, cwd=tmp_path).stdout


def test_a_report_that_lacks_any_bracket_is_skipped():
    line = harness.run("--json", harness.ROOT / "examples/pasted/verifier.txt").stdout
    places = [found.start() for found in re.finditer(r'"(?:[^"\\]|\\.)*"|[][{}]', line) if len(found[0]) == 1][1:]
    damaged = "".join(line[:at] + line[at + 1:] for at in places)
    report = harness.report("group", "-", stdin=line + damaged, status=3)
    assert (report["input_count"], len(report["skipped"])) == (1, len(places))


@pytest.mark.parametrize("through", ["file", "pipe"])
def test_each_of_many_lines_counts_and_keeps_its_number(tmp_path, through):
    """Frames that differ only near their ends must not be taken for each other."""
    rng, lines, wanted = random.Random(0), [], {}
    for number in range(1, 6001):
        function = f"a_namespace::and_a_class_with_a_long_name::method{rng.choice('ABC')}"
        report = json.loads(foreign(number, [f"app.exe!{function}"], padding="x" * rng.randrange(200)))
        del report["input"]["path"]
        line = json.dumps(report, separators=(",", ":"))
        is_cut = number % 1000 == 999
        lines.append(line[:90] if is_cut else line)
        wanted.setdefault(None if is_cut else f"crash: app!{function}", set()).add(number)
    (tmp_path / "many.jsonl").write_text("\n".join(lines))
    source = {"stdin": "\n".join(lines)} if through == "pipe" else {}
    report = harness.report("group", "-" if source else "many.jsonl", cwd=tmp_path, status=3, **source)
    listed = {group["signature"]: group["members"] for group in report["groups"]} | {None: report["skipped"]}
    assert {key: {int(one["path"].split(":")[1]) for one in them} for key, them in listed.items()} == wanted


def test_an_earlier_report_in_the_folder_is_noticed(tmp_path):
    (tmp_path / "saved.jsonl").write_bytes(harness.run("--json", crash(tmp_path, 0)).output)
    (tmp_path / "groups.json").write_bytes(harness.run("group", "--json", tmp_path).output)
    report = harness.report("group", tmp_path)
    assert (report["incident_count"], harness.ids(report["notes"])) == (1, ["repeated-members", "earlier-groups"])


@pytest.mark.parametrize("on_terminal", [True, False])
def test_a_long_run_shows_progress_only_on_a_terminal(tmp_path, on_terminal):
    """Lines come slowly down a pipe. The reader takes a large piece at once, so many have to come."""
    line = harness.run("--json", DEMO).output
    reader, writer = pty.openpty() if on_terminal else os.pipe()
    with subprocess.Popen([harness.INQUEST, "group", "-", "-o", tmp_path / "groups.txt"], stdin=subprocess.PIPE,
                          stderr=writer, env=harness.environment(tmp_path) | {"TERM": "xterm"}) as process:
        for pause in 0.6, 0:
            process.stdin.writelines(line.replace(b'"path":"', f'"path":"{pause}/{n}/'.encode(), 1) for n in range(100))
            process.stdin.flush()
            time.sleep(pause)
    os.write(writer, b"end")
    shown = b""
    while not shown.endswith(b"end"):
        shown += os.read(reader, 65536)
    os.close(reader)
    os.close(writer)
    assert re.fullmatch(rb"(\r\033\[K\d+ inputs read  -:\d+)+\r\033\[Kend" if on_terminal else b"end", shown)
    assert (tmp_path / "groups.txt").read_text().startswith("All 200 failures")


@pytest.mark.parametrize("here, of_here, elsewhere, of_elsewhere, reported", [
    (8, 8, 0, 8, True), (18, 20, 3, 19, True), (5, 5, 0, 4, True), (9, 20, 0, 19, True),
    (4, 4, 0, 3, False), (8, 8, 0, 0, False), (8, 8, 8, 8, False), (5, 6, 1, 5, False), (20, 20, 12, 19, False),
])
def test_a_module_is_pointed_out_only_when_the_numbers_show_it(tmp_path, here, of_here, elsewhere, of_elsewhere,
                                                               reported):
    for bug, (having, count) in enumerate([(here, of_here), (elsewhere, of_elsewhere)]):
        for number in range(count):
            crash(tmp_path, number, bug, guests=["common.dll", *["spy.dll"] * (number < having)])
    first, *others = harness.report("group", tmp_path)["groups"]
    summary = f"spy.dll was loaded in {here} of {of_here} here, but in {elsewhere} of {of_elsewhere} other failures."
    assert [one["summary"] for one in findings(first, "module-correlation")] == [summary] * reported
    assert first["verdict"]["culprit"] == "codec.dll"
    assert not any(findings(other, "module-correlation") for other in others)


@pytest.mark.parametrize("uptimes, steady", [
    ([58, 60, 60, 61, 63], "60 seconds after the start, in 5 of 5"),
    ([3, *range(590, 599), 4000], "10 minutes after the start, in 9 of 11"),
    ([59, 60, 60, 61], None), ([1, 1, 1, 1, 1, 1], None), ([20, 45, 60, 80, 200, 900], None),
    ([60] * 5 + [900] * 5, None),
])
def test_a_steady_time_is_pointed_out_only_when_the_numbers_show_it(tmp_path, uptimes, steady):
    for number, uptime in enumerate(uptimes):
        crash(tmp_path, number, uptime=uptime)
    [group] = harness.report("group", tmp_path)["groups"]
    assert [steady in one["summary"] for one in findings(group, "steady-time")] == [True] * bool(steady)
    assert not steady or harness.ids(group["findings"])[1] == "steady-time"


def test_copies_of_one_failure_show_no_steady_time(tmp_path):
    original = crash(tmp_path, 0, uptime=60)
    for number in range(7):
        shutil.copy(original, tmp_path / f"copy{number}.dmp")
    [group] = harness.report("group", tmp_path)["groups"]
    assert group["count"] == 8 and not findings(group, "steady-time")


def test_processes_that_start_and_fail_together_show_a_steady_time(tmp_path):
    saved = [foreign(number, ["codec.dll!decode"], time="2025-01-01T10:00:00Z", uptime=60, process_id=4 * number + 4)
             for number in range(6)]
    [group] = harness.report("group", "-", stdin="".join(saved).encode())["groups"]
    assert findings(group, "steady-time")


def test_a_correlation_among_copies_says_so(tmp_path):
    for number in range(6):
        shutil.copy(crash(tmp_path, 0, guests=["spy.dll"]), tmp_path / f"copy{number}.dmp")
        crash(tmp_path, number, bug=1)
    [finding] = findings(harness.report("group", tmp_path)["groups"][0], "module-correlation")
    assert "6 of these reports have the time of another" in finding["evidence"][1]["text"]


@pytest.mark.parametrize("code, frames, signature", [
    ("0xc0000005", ["vcruntime140.dll!", "codec.dll!decode", "ntdll.dll!"], "crash: codec!decode"),
    ("0xc00000fd", ["codec.dll!even", "codec.dll!odd"] * 9, "stack-overflow: codec!even & codec!odd"),
])
def test_lines_of_another_writer_need_no_list_of_modules(code, frames, signature):
    [group] = harness.report("group", "-", stdin=foreign(0, frames, code=code).encode())["groups"]
    assert group["signature"] == signature


def test_their_lists_of_modules_are_compared_but_for_the_library_that_fails():
    saved = [foreign(number, [f"{library}!decode"], modules=[{"name": name} for name in ["app.exe", library, *more]])
             for library, more in [("codec.dll", ["spy.dll"]), ("sound.dll", [])] for number in range(8)]
    groups = harness.report("group", "-", stdin="".join(saved).encode())["groups"]
    assert [[one["summary"].split()[0] for one in findings(group, "module-correlation")] for group in groups] == [
        ["spy.dll"], []]


def test_among_many_groups_five_alike_may_be_chance(tmp_path):
    for bug in range(10):
        for number in range(5):
            crash(tmp_path, number, bug, uptime=60 * 3 ** number if bug else 60)
    assert not any(findings(group, "steady-time") for group in harness.report("group", tmp_path)["groups"])


def test_advice_on_blue_screen_dumps_does_not_go_in_circles(tmp_path):
    for number in range(2):
        dump = blue_screen(tmp_path, number, 0x1A)
    assert "inquest group" in harness.run(dump).stdout
    text = harness.run("group", tmp_path, "--verbose", status=0).stdout
    assert "may have several causes" in text and "--fetch" in text
    assert "inquest group" not in text and "Collect dumps" not in text


def test_a_driver_that_several_groups_blame_is_named(tmp_path):
    for number in range(3):
        blue_screen(tmp_path, number, 0xD1, 0x1000 * (number + 1))
    blue_screen(tmp_path, 3, 0x1A)
    assert "probe.sys is blamed in 3 of them" in harness.report("group", tmp_path)["verdict"]["summary"]
    for number in 4, 5:
        blue_screen(tmp_path, number, 0x1A)
    assert "probe.sys" not in harness.report("group", tmp_path)["verdict"]["summary"]


def test_the_manual_explains_every_key_id_and_rule():
    source = "".join(path.read_text() for path in [harness.ROOT / "src/report/json/group_json.c",
                                                   *(harness.ROOT / "src/group").glob("*.c")])
    names = set(re.findall(r'(?:\(document, [^"\n]*|arena, group, |bucket, )"([a-z_-]+)"', source))
    pages = MANUAL + (harness.ROOT / "docs/reference/command-json.md").read_text().split("## group")[1].split("## ")[0]
    assert len(names) > 35 and sorted(name for name in names if f"`{name}`" not in pages) == []


def test_a_break_in_before_a_crash_is_not_counted():
    report = harness.report("group", harness.ROOT / "examples/pasted/break-in.txt")
    assert [(group["count"], group["verdict"]["culprit"]) for group in report["groups"]] == [(1, "pchook64.dll")]


def test_an_example_is_kept_without_its_variables():
    folder = harness.ROOT / "examples/shop"
    assert "variables" in harness.incident(folder / "crash.dmp")["stack"][0]
    [group] = harness.report("group", folder / "crash.dmp")["groups"]
    assert "postage" in str(group["example"]) and "variables" not in str(group["example"])
