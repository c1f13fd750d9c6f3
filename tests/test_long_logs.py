"""A long log is not read line by line, and the answer is as if it were."""
import random

import pytest

import harness

STRETCH = 256 * 1024
SAMPLES = sorted([*harness.ROOT.glob("tests/texts/*.txt"), *harness.ROOT.glob("tests/texts/records/*.txt")])
WORDS = "request handled by worker pool Cache::find took 0x1f40 ms in thread 12 [ok] user's file saved".split()


def chatter(rng, size, end):
    lines, total = [], 0
    while total < size:
        lines.append(" ".join(rng.choices(WORDS, k=rng.randrange(12))) + end)
        total += len(lines[-1])
    return "".join(lines)


@pytest.mark.parametrize("encoding, end", [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n\r\n"), ("utf-8", " ")])
def test_reports_are_found_wherever_they_lie_among_the_stretches(tmp_path, encoding, end):
    rng, text = random.Random(encoding + end), ""
    unit = 2 if encoding == "utf-16" else 1
    for sample in rng.sample(SAMPLES, 10):
        # Each begins near the end of a stretch, after one or two that are quiet.
        start = (len(text) * unit // STRETCH + 3) * STRETCH // unit + rng.randrange(-2000, 500)
        text += chatter(rng, start - len(text), end) + "\n" + sample.read_text(errors="replace") + "\n"
    path = tmp_path / "app.log"
    path.write_bytes((text + chatter(rng, 2 * STRETCH, end)).encode(encoding, errors="replace"))
    alone = harness.report(path, "--jobs", 1)
    assert len(alone["incidents"]) > 3
    assert harness.report(path, "--jobs", 3) == alone


def test_parallel_reading_keeps_the_line_numbers(tmp_path):
    before = chatter(random.Random(1), 6 * STRETCH, "\n")
    path = tmp_path / "app.log"
    path.write_text(before + "Unhandled exception at 0x00401000 in a.exe: 0xC0000005: Access violation.\n")
    [cited, *_] = harness.report(path, "--jobs", 2)["findings"][0]["evidence"]
    assert cited["line"] == before.count("\n") + 1


def test_messages_on_one_endless_line_are_no_threads():
    noise = "thread 12 engine::Parser::Update: took 3 ms at 0x00000f7c4da5e709, engine.exe cache " * 9000
    incident = harness.incident("-", stdin=noise + "\nUnhandled exception at 0x00401000 in a.exe: 0xC0000005: x\n")
    assert not incident.get("threads")


def test_a_message_that_repeats_under_another_title_is_another_failure():
    def dialog(program):
        return (f"{program} - Application Error\n-------\nThe application was unable to start correctly (0xc000007b)."
                "\n" + "".join(f"heartbeat {letter} ok\n" for letter in "abcdefghijklmn"))

    report = harness.report("-", stdin=dialog("alpha.exe") * 6 + dialog("beta.exe"))
    assert {incident["process"] for incident in report["incidents"]} == {"alpha.exe", "beta.exe"}


TRACEBACK = 'Traceback (most recent call last):\n  File "job.py", line 7, in run\nValueError: no such row\n'
CRASH = "Unhandled exception at 0x00401000 in a.exe: 0xC0000005: Access violation reading location 0x00000000.\n"
LOOPS = {
    "chatter": "waiting for the lock\nretrying Pool::take\n\n",
    "stack": "0019fe20 00401c55 app!walk+0x21\n0019fe40 00401d10 app!visit+0x9\n",
    "long-frames": f"app.exe!walk<{'Node,' * 150}Leaf>() Line 12\n",
    "traceback": TRACEBACK,
    "code": "request failed with 0xc0000005\n",
    "counted": (harness.ROOT / "tests/texts/hotspot.txt").read_text(),
}


@pytest.mark.parametrize("encoding, end", [("utf-8", "\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("loop", LOOPS)
def test_an_endless_loop_reads_as_if_its_turns_differed(tmp_path, loop, encoding, end):
    text = "starting\n" + LOOPS[loop] * (7 * STRETCH // len(LOOPS[loop])) + f"\n{CRASH}\n" + LOOPS[loop] * 50
    rng = random.Random(loop)
    padded = "".join(line + " " * rng.randrange(2) + "\n" for line in text.splitlines())
    reports = []
    for contents in text, padded:
        (tmp_path / "app.log").write_bytes(contents.replace("\n", end).encode(encoding))
        reports.append({**harness.report(tmp_path / "app.log"), "input": None})
    assert reports[0] == reports[1]
    assert "0xc0000005" in [incident["code"] for incident in reports[0]["incidents"] if "code" in incident]


def test_thousands_of_tracebacks_do_not_crowd_out_the_crash_after_them():
    def codes(count):
        return [incident.get("code") for incident in harness.report("-", stdin=TRACEBACK * count + CRASH)["incidents"]]

    assert codes(5000) == codes(2) and "0xc0000005" in codes(2)


@pytest.mark.parametrize("length", [181, 292])
def test_a_loop_within_one_line_is_cut_as_if_it_were_read(tmp_path, length):
    reports = []
    rng = random.Random(length)
    for letters in "x", "xyz":
        turns = [rng.choice(letters) * length + " " for _ in range(9000)]
        (tmp_path / "app.log").write_text("".join(turns) + CRASH.replace("\n", " ") * 40)
        reports.append(harness.report(tmp_path / "app.log")["incidents"])
    assert reports[0] == reports[1]
