"""Saved event logs: one incident for each failure, and nothing for the other records."""
import functools
import random
import re

import evtx_builder
import harness
import pytest
from evtx_builder import event

NOISE = [event("Service Control Manager", 7036, {"param1": "Tile Server", "param2": "stopped"}),
         event("Backup", 1000, ["exit code 0xc0000005"]),
         event("Windows Error Reporting", 1001, ["", "0", "RADAR_PRE_LEAK_64", "n/a", "0", "atlas.exe", "2.0.0.1"])]


def crash(module, code, process_id, time):
    values = ["atlas.exe", "2.0.0.1", "61a0b1c2", module, "1.0.0.0", "619f00aa", code, "000000000001a2b4"]
    return [event("Application Error", 1000, [*values, process_id, "01d94e79c0000000", r"C:\Atlas\atlas.exe", module],
                  time),
            event("Windows Error Reporting", 1001, ["", "0", "APPCRASH", "n/a", "0", *values, "", ""], time)]


def managed_crash(process_id, time):
    message = ("Application: atlas.exe\nFramework Version: v4.0.30319\nDescription: It ended.\n"
               "Exception Info: System.IO.IOException\n   at Atlas.Tiles.<Load>b__0()\n   at Atlas.Program.Main()\n")
    return [event(".NET Runtime", 1026, [message], time), *crash("KERNELBASE.dll", "e0434352", process_id, time)]


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "application.evtx"
    path.write_bytes(evtx_builder.build(
        [*NOISE, *managed_crash("1f40", "2023-03-04T09:15:02.0Z"), *managed_crash("1f44", "2023-03-04T09:15:40.0Z")],
        [*crash("tiles.dll", "c0000005", "2a10", "2023-03-04T09:16:00.0Z"), *NOISE,
         event("Service Control Manager", 7000, {"param1": "probe", "param2": "%%577"}, "2023-03-05T08:00:00.0Z")]))
    return path


def test_evtxexport_reads_what_the_builder_writes(log):
    exported = harness.tool("evtxexport", "-f", "xml", log)
    assert exported.count("<Event>") == 15
    assert "corrupted" not in harness.tool("evtxinfo", log)


def test_each_failure_is_one_incident(log):
    report = harness.report(log)
    assert report["input"]["format"] == "evtx"
    assert not report.get("notes")
    assert [(it["kind"], it["code"], it["time"], len(it.get("stack") or [])) for it in report["incidents"]] == [
        ("crash", "0xe0434352", "2023-03-04T09:15:02Z", 2), ("crash", "0xe0434352", "2023-03-04T09:15:40Z", 2),
        ("crash", "0xc0000005", "2023-03-04T09:16:00Z", 0),
        ("service-failure", "0x00000241", "2023-03-05T08:00:00Z", 0)]
    assert report["incidents"][0]["stack"][0]["function"] == "Atlas.Tiles.<Load>b__0"
    assert report["verdict"]["culprit"] == "tiles.dll"
    assert not any(cited.get("line") for finding in report["findings"] for cited in finding.get("evidence") or [])


def test_a_failure_is_found_among_records_that_differ_only_in_provider_or_id(tmp_path):
    manager = "Service Control Manager"
    alike = [evtx_builder.Filled(provider, number, "probe", "%%577")
             for provider, number in [(manager, 7036), ("Backup", 7000)] * 3 + [(manager, 7000), (manager, 7036)]]
    path = tmp_path / "system.evtx"
    path.write_bytes(evtx_builder.build(alike[:4], alike[4:]))
    assert harness.tool("evtxexport", "-f", "xml", path).count("<EventID>7000<") == 4
    assert [(it["kind"], it["code"]) for it in harness.report(path)["incidents"]] == [("service-failure", "0x00000241")]


def test_a_log_and_its_xml_agree(log):
    pasted = harness.report("-", stdin=harness.tool("evtxexport", "-f", "xml", log))
    from_log = [it["verdict"] for it in harness.report(log)["incidents"]]
    assert [it["verdict"] for it in pasted["incidents"]] == from_log


def test_a_log_without_failures_says_where_to_look(tmp_path):
    (tmp_path / "quiet.evtx").write_bytes(evtx_builder.build(NOISE))
    error = harness.report(tmp_path / "quiet.evtx", status=3)["error"]
    assert error["id"] == "no-evidence" and "Application log" in error["text"]


@pytest.mark.parametrize("damage", [lambda data: data[:-60000], lambda data: data[:-65536] + b"?" * 65536])
def test_a_damaged_log_gives_what_is_left(log, damage):
    log.write_bytes(damage(log.read_bytes()))
    report = harness.report(log)
    assert "event-log-damaged" in harness.ids(report["notes"])
    assert [it["code"] for it in report["incidents"]][:2] == ["0xe0434352", "0xe0434352"]


def test_a_header_alone_is_an_error(log):
    log.write_bytes(log.read_bytes()[:100])
    assert harness.report(log, status=3)["error"]["id"] == "damaged"


def test_random_damage_is_survived(log):
    whole = log.read_bytes()
    chance = random.Random(5)
    for _ in range(20):
        data = bytearray(whole)
        for _ in range(8):
            data[chance.randrange(4096, 16000)] = chance.randrange(256)
        log.write_bytes(data)
        assert harness.run(log, "--json").status in (0, 3)


@functools.cache
def long_log():
    def failures(first):
        return [event("Service Control Manager", 7034, {"param1": f"service{n}"}) for n in range(first, first + 50)]

    return evtx_builder.build(*(failures(first) for first in range(0, 1500, 50)))


def test_readers_in_several_threads_do_not_wait_for_each_other(tmp_path):
    for number in range(6):
        (tmp_path / f"{number}.evtx").write_bytes(long_log())
    assert len(harness.run(tmp_path, "--json", "--jobs", "6", timeout=60).reports) == 6


def test_a_reader_that_waits_for_a_lock_is_replaced(tmp_path):
    (tmp_path / "long.evtx").write_bytes(long_log())
    said = harness.probe("stuck_reader", tmp_path / "long.evtx", 400, timeout=30).stdout
    assert re.findall(r">service(\d+)<", said) == list(map(str, range(1500)))
    assert said.endswith("whole, and one was stuck\n")


@pytest.mark.parametrize("jobs", [1, 3])
def test_all_records_of_a_long_log_are_read(tmp_path, jobs):
    (tmp_path / "long.evtx").write_bytes(long_log())
    report = harness.report(tmp_path / "long.evtx", "--jobs", jobs)
    assert not report["notes"]
    assert [it["process"] for it in report["incidents"]] == [f"service{n}" for n in range(1500)]


def test_a_record_that_asks_for_endless_memory_costs_only_itself(tmp_path):
    events = [evtx_builder.ENDLESS, *crash("tiles.dll", "c0000005", "2a10", "2023-03-04T09:16:00.0Z")]
    (tmp_path / "endless.evtx").write_bytes(evtx_builder.build(events))
    report = harness.report(tmp_path / "endless.evtx", timeout=20)
    assert (report["verdict"]["culprit"], harness.ids(report["notes"])) == ("tiles.dll", ["event-log-damaged"])
