"""Debuggers' and crash handlers' text, clean and as people save it."""
import html
import json
import re
import textwrap

import pytest

import harness
import lab
import windows_build

TEXTS = harness.ROOT / "tests" / "texts"


def sample(name):
    return (TEXTS / f"{name}.txt").read_text()


def analyze(text):
    return harness.report("-", stdin=text)


def place(frame):
    return f"{frame.get('module') or ''}!{frame.get('function') or frame.get('offset') or ''}"


# The last incident's kind, code and stack, and the culprit.
EXPECTED = {
    "analyze-user": ("crash", "0xc0000005", "sheetio.dll", [
        "VCRUNTIME140.dll!memcpy", "sheetio.dll!Row::Append", "sheetio.dll!Writer<char,unsigned int>::Flush",
        "Ledger.exe!`anonymous namespace'::export_all", "KERNEL32!BaseThreadInitThunk", "ntdll!RtlUserThreadStart"]),
    "analyze-kernel": ("bugcheck", "0x00000050", "snapvol", [
        "nt!KeBugCheckEx", "nt!MmAccessFault", "nt!KiPageFault", "snapvol!0x1b20", "nt!IofCallDriver"]),
    "live-x86": ("crash", "0xc0000094", "moon-phase.dll", [
        "moon-phase.dll!GetPhase", "tides.exe!0x1c55", "KERNEL32!BaseThreadInitThunk"]),
    "deadlock": ("hang", None, "mixer", None),
    "handles": ("crash", "0xc0000008", "linkpool", None),
    "studio-german": ("crash", "0xc0000005", "kachel.dll", [
        "kachel.dll!", "Karte.exe!Ebene::zeichne", "Karte.exe!Fenster::male", "Karte.exe!wWinMain"]),
    "studio-chinese": ("crash", "0xc0000005", "tiles.dll", ["tiles.dll!"]),
    "gdb": ("crash", "0xc0000005", "tally.exe", ["msvcrt.dll!strlen", "tally.exe!add_cell", "tally.exe!main"]),
    "hotspot": ("crash", "0xc0000005", "scan+jni.dll", [
        "scan+jni.dll!0x2a11", "scan+jni.dll!Java_org_example_Scanner_open", "!org.example.Scanner.open",
        "!~StubRoutines::call_stub"]),
    "unity": ("crash", None, "wavesim.dll", [
        "wavesim.dll!StepWaves", "!Waves:StepWaves", "UnityPlayer!", "KERNEL32!BaseThreadInitThunk"]),
    "sanitizer": ("crash", "0xc0000005", "zipper.dll", ["zipper.dll!unpack", "!main"]),
    "python": ("crash", "0xc0000005", None, ["!draw"]),
    "stack-window": ("crash", "0xc0000005", "brush", [
        "brush!Stroke::Blend", "easel!0x455006", "KERNEL32!BaseThreadInitThunk"]),
    "unreal": ("crash", "0xc0000005", "Dune-Ropes.dll", ["Dune-Ropes.dll!URope::Tick", "Dune.exe!", "KERNEL32.DLL!"]),
}


def check(name, report):
    kind, code, culprit, stack = EXPECTED[name]
    last = report["incidents"][-1]
    assert (last["kind"], last.get("code"), report["verdict"].get("culprit")) == (kind, code, culprit)
    assert len(report["incidents"]) == (2 if name == "live-x86" else 1)
    if stack:
        assert [place(frame) for frame in last["stack"]] == stack


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def wrapped(width):
    return each_line(lambda line: "\n".join(
        "> " + part for part in textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False)))


# These keep every line where it was, so the whole report must stay the same.
SAME_LINES = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "cr-cr-lf": lambda text: text.replace("\n", "\r\r\n"),
    "utf-8-mark": lambda text: text.encode("utf-8-sig"),
    "utf-16-mark": lambda text: text.encode("utf-16"),
    "utf-16-le": lambda text: text.encode("utf-16-le"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "ansi": lambda text: text.encode("cp936" if "处" in text else "cp1252"),
    "no-break-spaces": lambda text: text.replace(" ", "\u00a0"),
    "full-width": lambda text: text.replace(": ", "\uff1a ").replace("(", "\uff08"),
    "direction-marks": lambda text: text.replace(" ", " \u200e"),
    "tabs": lambda text: re.sub(r"  +", "\t", text),
    "one-space": lambda text: re.sub(r"[ \t]+", " ", text),
    "quoted": each_line(lambda line: "> > " + line),
    "entities": html.escape,
    "tags": each_line(lambda line: f'<span class="x">{html.escape(line)}</span><br>'),
    "escapes": lambda text: re.sub(r"([\\`*_\[\]<>#])", r"\\\1", text),
    "bold": lambda text: re.sub(r"!([A-Za-z]\w+)", r"!**\1**", text),
    "bullets": each_line(lambda line: "\u2022 " + line if line else line),
    "colours": each_line(lambda line: f"\x1b[1;31m{line}\x1b[0m"),
    "log-times": each_line(lambda line: "2024-05-06T07:08:09.1234567Z " + line if line else ""),
}

OTHER_LINES = {
    "blank-lines": lambda text: text.replace("\n", "\n\n"),
    "fence": lambda text: f"Look:\n```text\n{text}```\nThanks.\n",
    "one-html-line": lambda text: html.escape(text).replace("\n", "<br />"),
    "json": lambda text: json.dumps({"title": "It crashed", "body": f"Look:\n\n{text}\nThanks."}),
    "wrapped-72": wrapped(72),
    "wrapped-60": wrapped(60),
    "wrapped-and-blank-lines": lambda text: re.sub(r"\n+", "\n\n", wrapped(72)(text)),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_format_is_read(name):
    check(name, analyze(sample(name)))


@pytest.mark.parametrize("name", EXPECTED)
def test_saving_changes_nothing(name):
    clean = analyze(sample(name))
    assert [way for way, save in SAME_LINES.items() if analyze(save(sample(name))) != clean] == []


@pytest.mark.parametrize("way", OTHER_LINES)
@pytest.mark.parametrize("name", EXPECTED)
def test_reflowing_keeps_the_result(name, way):
    check(name, analyze(OTHER_LINES[way](sample(name))))


def test_return_address_belongs_to_the_next_frame():
    [incident] = analyze(sample("analyze-user"))["incidents"]
    assert [frame["address"] for frame in incident["stack"][:4]] == [
        "0x7ffb52c012de", "0x7ffb31a24c10", "0x7ffb31a24c10", "0x7ff64d2131aa"]
    assert incident["stack"][1]["inline"]
    assert (incident["stack"][2]["file"], incident["stack"][2]["line"]) == (r"C:\src\sheet io\writer.cpp", 118)
    assert (incident["arch"], incident["fault"]["access"], incident["fault"]["target"]) == ("x64", "write", "0x20")
    [module] = [module for module in incident["modules"] if module["name"] == "sheetio.dll"]
    assert (module["version"], module["vendor"], module["size"]) == ("2.4.0.17", "Sheet Works", 0x80000)


def test_export_names_are_doubtful():
    stack = analyze(sample("live-x86"))["incidents"][-1]["stack"]
    assert [bool(frame.get("doubtful")) for frame in stack] == [True, False, False]
    assert stack[0]["offset"] == "0x4a31"


def test_lock_cycle_is_found_with_and_without_arguments():
    without = re.sub(r"(?m)^(\w{8} \w{8})( \w{8}){3}", r"\1", sample("deadlock"))
    for text in sample("deadlock"), without:
        assert "lock-cycle" in harness.ids(analyze(text)["findings"])


def test_kernel_stack_alone_gives_the_bugcheck():
    [incident] = analyze(sample("analyze-kernel").split("PROCESS_NAME:  backup.exe")[1])["incidents"]
    assert (incident["kind"], incident["code"], incident["fault"]["module"]) == ("bugcheck", "0x00000050", "snapvol")


def test_stack_in_the_runtimes_checks_is_a_crash():
    frames = ["ucrtbase.dll!_invoke_watson()", "ucrtbase.dll!fread()", "scene.dll!load() Line 3", "app.exe!main()"]
    verdict = analyze("\n".join(frames))["verdict"]
    assert (verdict["cause"], verdict["culprit"]) == ("fail-fast", "scene.dll")


@pytest.mark.parametrize("text, code, cause, culprit", [
    ("Assertion failed: n > 0 [File:a.h] [Line: 6]\nGame_Core!FDebug::CheckVerifyFailedImpl()\n"
     "Game_Bags!UBag::Get() [b.cpp:12]\nkernel32\n", None, "fail-fast", "Game_Bags"),
    ("Critical error detected c0000374\nshop.exe has triggered a breakpoint.\n",
     "0xc0000374", "heap-corruption", None),
    ("# There is insufficient memory for the Java Runtime Environment\n", "0xc0000017", "out-of-memory", None),
    ("(1.2): Access violation - code c0000005 (first chance)\n<Unloaded_skin.dll>+0x1c30:\n02a41c30 ?? ???\n",
     "0xc0000005", "unloaded-module", "skin.dll"),
    ("WHEA_UNCORRECTABLE_ERROR (124)\nIMAGE_NAME: hardware\n", "0x00000124", "hardware", None),
])
def test_fragments(text, code, cause, culprit):
    [incident] = analyze(text)["incidents"]
    verdict = incident["verdict"]
    assert (incident.get("code"), verdict["cause"], verdict["culprit"]) == (code, cause, culprit)


def test_listing_names_the_call_that_closed_a_handle():
    assert "DuplicateHandle" in str(analyze(sample("handles"))["findings"])


@pytest.mark.parametrize("run", [harness.run, pytest.param(windows_build.run, marks=pytest.mark.windows)],
                         ids=["here", "windows"])
@pytest.mark.parametrize("page, folder", [
    ("cp1251", "Документы пользователя"), ("cp932", "ソフトの表示テスト"), ("cp936", "我的应用程序文件"),
    ("cp950", "應用程式功能"), ("cp949", "프로그램 문서"), ("cp1250", "Błędy połączeń"), ("cp1252", "Données générées")])
def test_code_pages_are_told_apart(page, folder, run):
    text = f"ModLoad: 10000000 10030000 C:\\{folder}\\a.dll\n(1.2): Access violation - code c0000005 (first chance)\n"
    report = run("-", "--json", stdin=text.encode(page), status=0).json
    assert report["incidents"][0]["modules"][0]["path"] == f"C:\\{folder}\\a.dll"


def test_separate_failures_stay_apart():
    names = ["analyze-user", "gdb", "analyze-kernel", "studio-german", "hotspot", "unreal", "analyze-user"]
    incidents = analyze("\n".join(sample(name) for name in names))["incidents"]
    assert [incident["verdict"]["culprit"] for incident in incidents] == [EXPECTED[name][2] for name in names]


def test_quoted_code_joins_its_failure():
    assert len(analyze("I get error 0xC0000005 all day.\n" + sample("gdb") + "Again 0xc0000005!\n")["incidents"]) == 1


def test_quoted_code_gives_a_stack_its_code():
    [incident] = analyze("It ends with exception 0xC0000005.\n" + sample("unity"))["incidents"]
    assert incident["code"] == "0xc0000005"


def test_another_threads_stack_is_no_second_failure():
    other = "0:004> k\nChildEBP RetAddr\n0228fd00 77a8d993 ntdll!NtDelayExecution+0x15\n"
    assert len(analyze(sample("live-x86") + other)["incidents"]) == 2


def test_repeats_do_not_crowd_out_a_later_failure():
    report = analyze(sample("hotspot") * 3000 + sample("gdb"))
    assert len(report["incidents"]) == 101
    assert report["incidents"][-1]["verdict"]["culprit"] == "tally.exe"
    assert "text-repeats" in harness.ids(report["notes"])


def test_repeats_are_counted_and_a_variant_among_them_is_kept():
    event = sample("hotspot")
    report = analyze(event * 300 + event.replace("scan+jni", "other") + event * 300)
    culprits = [incident["verdict"]["culprit"] for incident in report["incidents"]]
    assert culprits == ["scan+jni.dll"] * 100 + ["other.dll"]
    assert report["incidents"][99]["repeats"]["count"] == 500
    assert "601 failures" in report["notes"][0]["text"]


def test_endless_stack_is_cut_with_a_note():
    report = analyze("ChildEBP RetAddr\n" + "0019fe20 00401c55 app!walk+0x21\n" * 5000)
    assert "text-too-long" in harness.ids(report["notes"])


def test_thread_after_an_endless_stack_keeps_its_names():
    frame = "0019fe20 00401c55 app!{}+0x21\n"
    text = "0 Id: 1.2 Suspend: 1\n" + frame.format("walk") * 5000 + "1 Id: 1.3 Suspend: 1\n" + frame.format("rest")
    assert [place(frame) for frame in analyze(text)["incidents"][0]["threads"][1]["frames"]] == ["app!rest"]


def test_evidence_after_an_endless_line_keeps_its_line_number():
    report = analyze("word " * 100_000 + "\n" + sample("unreal"))
    assert 6 in [item.get("line") for finding in report["findings"] for item in finding["evidence"]]


@pytest.mark.parametrize("text", [
    "It crashes!\nI am sure that overlay.dll is to blame!\nPlease help!\n",
    "q!$(RUN) -e one\nq!$(RUN) -e two\nq!$(RUN) -e three\n",
    "#1 fan of this tool (really)\nThread 2 of the forum says so.\nkernel32\nntdll\n",
    "0x00007FFB18C5E7DA (Unity) StackWalker::GetCurrentCallstack\n" + "0x00007FFB18C5E7DA (Unity) Log\n" * 3,
    "start    end        module name\n00400000 00452000   tides      (deferred)\n",
])
def test_text_without_evidence_is_refused(text):
    assert harness.report("-", stdin=text, status=3)["error"]["id"] == "no-evidence"


def test_names_do_not_matter():
    renamed = sample("analyze-user").replace("sheetio", "qz9").replace("Ledger", "Other").replace("Flush", "Go")
    assert analyze(renamed)["verdict"]["culprit"] == "qz9.dll"


@pytest.mark.slow
def test_crash_has_one_verdict_as_dump_and_as_text():
    plugin = lab.Binary("plugin.dll", '#include "lab.h"\nint *volatile p; EXPORT void work(void) { *p = 1; }')
    app = lab.Binary("app.exe", "void work(void); int main(void) { work(); }", imports=[plugin])
    program = lab.build("x64", app, plugin)
    of_dump = harness.report(program.crash(), "--symbols", program.folder)
    frames = of_dump["incidents"][0]["stack"]
    lines = ["(10.14): Access violation - code c0000005 (!!! second chance !!!)", "Child-SP RetAddr Call Site"]
    for frame, caller in zip(frames, frames[1:] + [{"address": "0x0"}]):
        name = f"!{frame['function']}+0x10" if frame.get("function") else f"+{frame['offset']}"
        lines.append(f"00000000`0012f000 {int(caller['address'], 16):016x} {frame['module'][:-4]}{name}")
    of_text = analyze("\n".join(lines))
    assert (of_dump["verdict"]["cause"], of_dump["verdict"]["culprit"]) == ("library-bug", "plugin.dll")
    assert (of_text["verdict"]["cause"], of_text["verdict"]["culprit"]) == ("library-bug", "plugin")


def test_a_path_is_not_taken_for_json():
    path = r"C:\new\notes\net\tool.dll"
    text = ("Faulting application name: app.exe, version: 1.0.0.0, time stamp: 0x5f000000\n"
            "Faulting module name: tool.dll, version: 1.0.0.0, time stamp: 0x5f000000\n"
            f"Exception code: 0xc0000005\nFault offset: 0x00001000\nFaulting module path: {path}\n")
    assert path in [module.get("path") for module in analyze(text)["incidents"][0]["modules"]]


def test_a_live_break_in_is_no_breakpoint_of_the_program():
    """Its label, at the function's first instruction, has no offset before the colon."""
    report = harness.report(harness.ROOT / "examples/pasted/break-in.txt")
    assert [(one["kind"], one["stack"][0].get("function")) for one in report["incidents"]] == [
        ("snapshot", "DbgBreakPoint"), ("crash", None)]
    assert report["verdict"]["culprit"] == "pchook64.dll"


def test_a_debuggers_name_for_a_plug_in_is_the_same_module():
    text = ("Faulting application name: game.exe, version: 1.0.0.0, time stamp: 0x5f000000\n"
            "Faulting module name: mymod.asi, version: 1.0.0.0, time stamp: 0x5f000001\n"
            "Exception code: 0xc0000005\nFault offset: 0x00001234\n\n"
            "ChildEBP RetAddr\n0019f000 00401111 mymod+0x1234\n0019f040 00402222 game!main+0x10\n")
    [incident] = analyze(text)["incidents"]
    assert sorted(module["name"] for module in incident["modules"]) == ["game.exe", "mymod.asi"]


def test_a_plug_ins_extension_stays_in_its_signature():
    text = "Faulting application name: a.exe\nFaulting module name: pricer.xll\nException code: 0xc0000005\n"
    assert analyze(text + "Fault offset: 0x00001040\n")["incidents"][0]["signature"] == "crash: pricer_xll+0x1040"


@pytest.mark.parametrize("ending", ["The program '[4] a.exe' has exited with code -1073741819 (0xc0000005).",
                                    "Process finished with exit code -1073741819 (0xC0000005)"])
def test_an_exit_code_before_the_next_runs_crash_is_no_address(ending):
    crash = "Unhandled exception at 0x00007FFB22340000 (m{}.dll) in a.exe: 0xC0000005: Access violation.\n"
    incidents = analyze("".join(f"{crash.format(run)}{ending}\n" for run in range(10)))["incidents"]
    assert [incident["fault"]["module"] for incident in incidents] == [f"m{run}.dll" for run in range(10)]
