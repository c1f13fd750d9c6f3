"""The records of one failure are joined across files, and many failures get one answer."""
import calendar
import time
import zipfile

import pytest

import harness
from dumpbuilder.kernel import KernelDump
from report_inputs import crash_event, crash_in, fleet
from test_counts import evtx, xml

WHEN = "2024-03-09T17:05:00"
SECONDS = calendar.timegm(time.strptime(WHEN, "%Y-%m-%dT%H:%M:%S"))
REPORT_ID = "21a9c0de-1111-4222-8333-444455556666"


def dump_of(process_id=0x5cbe, later=0):
    dump = crash_in("codec.dll")
    dump.time = SECONDS + later
    dump.set_misc_info(process_id=process_id)
    return dump


def event_of(process_id=0x5cbe, when=WHEN):
    return (crash_event("codec.dll", time=when).replace("2766", "1000").replace("0x5cbe", hex(process_id))
            + f"Report Id: {REPORT_ID[:-4]}{process_id:04x}\n")


def report_wer(later=3):
    fields = {"Application Name": "app.exe", "Application Version": "1.0.0.0", "Application Timestamp": "5fc28595",
              "Fault Module Name": "codec.dll", "Fault Module Version": "2.0.0.0", "Fault Module Timestamp": "5e2b80de",
              "Exception Code": "c0000005", "Exception Offset": "0000000000001000"}
    return (f"Version=1\nEventType=APPCRASH\nEventTime={(SECONDS + later + 11644473600) * 10 ** 7}\n" + "".join(
        f"Sig[{index}].Name={name}\nSig[{index}].Value={value}\n" for index, (name, value) in enumerate(fields.items()))
    ).encode("utf-16")


def incidents(*inputs):
    return [incident for report in harness.run(*inputs, "--json", status=0).reports for incident in report["incidents"]]


def counts(*inputs):
    groups = harness.report("group", *inputs)["groups"]
    saved = harness.report("group", "-", stdin=harness.run(*inputs, "--json").output)["groups"]
    assert [group["members"] for group in groups] == [group["members"] for group in saved]
    return [group["count"] for group in groups]


@pytest.fixture
def one_failure(tmp_path):
    for folder in "abc":
        (tmp_path / folder).mkdir()
    (tmp_path / "a/Report.wer").write_bytes(report_wer())
    (tmp_path / "b/event.txt").write_text(event_of())
    dump_of().write(tmp_path / "c/app.dmp")
    return tmp_path


def test_a_dump_its_report_and_its_event_are_one_failure(one_failure):
    found = incidents(one_failure)
    assert len(found) == 3 and len({incident["case"] for incident in found}) == 1
    assert all((incident["verdict"], incident["stack"]) == (found[2]["verdict"], found[2]["stack"])
               for incident in found)
    assert found[0]["verdict"]["confidence"] == "high" and len(found[0]["stack"]) > 1
    assert counts(one_failure) == [1]
    text = harness.run(one_failure, status=0).stdout
    assert "app.dmp, " in text and text.count("Culprit") == 1


def test_evidence_from_another_file_names_it(tmp_path):
    dump = crash_in("KERNELBASE.dll", folder="C:\\Windows\\System32\\")
    dump.set_exception(1, 0xE0434352, [])
    dump.time = SECONDS
    dump.write(tmp_path / "app.dmp")
    (tmp_path / "log.xml").write_text(xml([(".NET Runtime", 1026, [
        "Application: app.exe\nFramework Version: v4.0.30319\nDescription: It ended.\n"
        "Exception Info: System.IO.IOException\n   at Atlas.Tiles.Load()\n   at Atlas.Program.Main()\n"],
        WHEN + ".0Z")]))
    of_dump, of_log = harness.run(tmp_path, "--json", status=0).reports
    assert "System.IO.IOException" in of_dump["verdict"]["summary"]
    assert of_dump["incidents"][0]["stack"][0]["function"] == "Atlas.Tiles.Load"
    cited = [(fact.get("input"), fact["line"]) for fact in of_dump["findings"][0]["evidence"] if "line" in fact]
    assert cited[0] == (str(tmp_path / "log.xml"), 5)
    assert not any("input" in fact for fact in of_log["findings"][0]["evidence"])


def test_neighbours_stay_apart(tmp_path):
    dump_of(process_id=8).write(tmp_path / "app.dmp")
    (tmp_path / "event.txt").write_text(event_of(process_id=12))
    (tmp_path / "Report.wer").write_bytes(report_wer(later=7200))
    assert not any("case_records" in incident for incident in incidents(tmp_path))
    assert sum(counts(tmp_path)) == 3


def test_of_many_alike_the_nearest_in_time_belong_together(tmp_path):
    for number in range(4):
        dump_of(process_id=4 + number, later=60 * number).write(tmp_path / f"{number}.dmp")
        (tmp_path / f"{9 - number}.wer").write_bytes(report_wer(later=60 * number + 2))
    pairs = {tuple(record["input"][-5:] for record in incident["case_records"]) for incident in incidents(tmp_path)}
    assert pairs == {(f"{number}.dmp", f"{9 - number}.wer") for number in range(4)}
    assert counts(tmp_path) == [4]


def stop(code, later=0):
    dump = KernelDump("x64", code, [0xFFFF800012345678 + later, 2, 0, 0])
    dump.time = SECONDS + later
    return dump


def test_a_blue_screen_with_its_events_counts_once(tmp_path):
    stop(0x1A).write(tmp_path / "a.dmp")
    parameters = ["0xffff800012345678", "0x2", "0x0", "0x0"]
    next_day = "2024-03-10T08:00:0"
    (tmp_path / "System.evtx").write_bytes(evtx([
        ("Microsoft-Windows-Kernel-Power", 41, ["26", *parameters], next_day + "0.0Z"),
        ("Microsoft-Windows-WER-SystemErrorReporting", 1001, [f"0x0000001a ({', '.join(parameters)})"],
         next_day + "9.0Z")]))
    (tmp_path / "Application.evtx").write_bytes(evtx([("Windows Error Reporting", 1001, [
        "", "0", "BlueScreen", "n/a", "0", "1a", "ffff800012345678", "2", "0", "0"], next_day + "9.0Z")]))
    assert counts(tmp_path) == [1]


@pytest.mark.parametrize("apart, cause", [(900, "hardware"), (30 * 86400, "unknown")])
def test_unlike_stops_close_together_point_to_hardware(tmp_path, apart, cause):
    for number, code in enumerate([0x1A, 0x50, 0x139]):
        stop(code, apart * number).write(tmp_path / f"{number}.dmp")
    assert (harness.report("group", tmp_path)["verdict"]["cause"] == "hardware") == (cause == "hardware")
    assert ("different stop codes" in harness.run(tmp_path).stdout.replace("\n", " ")) == (cause == "hardware")


def test_errors_of_the_hardware_are_told(tmp_path):
    (tmp_path / "System.evtx").write_bytes(evtx([
        ("Microsoft-Windows-WHEA-Logger", 19, ["1", "0"], f"2024-03-09T17:{minute:02}:00.0Z") for minute in range(30)]))
    assert harness.report(tmp_path / "System.evtx")["verdict"]["cause"] == "hardware"
    assert "30 times, last on 2024-03-09: The hardware" in harness.run(tmp_path / "System.evtx").stdout


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_many_failures_open_with_one_screen(tmp_path, form):
    with zipfile.ZipFile(tmp_path / "support.zip", "w") as archive:
        for file in fleet(tmp_path / "fleet").iterdir():
            archive.write(file, file.name)
    said = harness.run("support.zip", "--format", form, cwd=tmp_path, status=0).stdout
    assert said.index("12 times") < said.index(", last on 2024-03-23") < said.index("5 times")
    assert said.index("5 times") < said.index("Once") < said.index("For 1:")
    assert form != "text" or len(said.splitlines()) <= 30
    assert "net-21.txt" in harness.run("support.zip", "--format", form, "--verbose", cwd=tmp_path, status=0).stdout


def crash_context(message, process_id=0x5cbe):
    return (f'<?xml version="1.0" encoding="UTF-8"?>\n<FGenericCrashContext><RuntimeProperties>'
            f"<ErrorMessage>{message}</ErrorMessage><ProcessId>{process_id}</ProcessId>"
            "<ExecutableName>app</ExecutableName><CallStack>codec\napp\n</CallStack>"
            "<PCallStack>ntdll 0x0000000070000000 + 20 codec 0x0000000010000000 + 2a0 app 0x0000000000400000 + 1234"
            "</PCallStack></RuntimeProperties></FGenericCrashContext>")


@pytest.mark.parametrize("kind, cause, culprit", [("Assertion failed", "fail-fast", "codec"),
                                                  ("Ensure condition failed", "none", None)])
@pytest.mark.parametrize("place", ["utf-8", "utf-16", "stream"])
def test_unreals_crash_context(tmp_path, kind, cause, culprit, place):
    context = crash_context(f"{kind}: Count &gt; 0 [File:D:/Game/Bag.cpp] [Line: 22] The bag is empty")
    if place == "stream":
        dump = crash_in("codec.dll")
        dump.set_exception(1, 1, [], ip=0x70001000)
        dump.set_stream(0x10000, context.encode("utf-16-le") + b"\0\0junk")
        dump.write(tmp_path / "in")
    else:
        (tmp_path / "in").write_text(context, encoding=place)
    found = harness.incident(tmp_path / "in")
    blamed = (found["verdict"]["culprit"] or "").removesuffix(".dll") or None
    assert (found["verdict"]["cause"], blamed) == (cause, culprit)
    assert [found["assertion"][key] for key in ("expression", "line", "message")] == [
        "Count > 0", 22, "The bag is empty"]
    assert [frame["offset"] for frame in found["stack"]] == ["0x2a0", "0x1234"]


def test_a_redacted_case_counts_once(tmp_path):
    (tmp_path / "monday.dmp").write_bytes(bytes(dump_of()))
    (tmp_path / "alice.txt").write_text(event_of())
    (tmp_path / "Report.wer").write_bytes(report_wer())
    saved = harness.run(tmp_path, "--json", "--redact", status=0).output
    assert [group["count"] for group in harness.report("group", "-", stdin=saved)["groups"]] == [1]
