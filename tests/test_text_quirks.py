"""The less common forms of debuggers' output, and what people do to it by hand."""
import pytest

import harness

FAULT = "(1c.20): Access violation - code c0000005 (first chance)\n"
HEADER = " # ChildEBP RetAddr\n"


def analyze(text):
    return harness.report("-", stdin=text)


def only(text):
    [incident] = analyze(text)["incidents"]
    return incident


def frames(*names, first=0, arguments=""):
    return "".join(f"{number:02x} 0019f{number:02x}0 7500{number:02x}14 {arguments}{name}\n"
                   for number, name in enumerate(names, first))


def kernel_frames(*names):
    return "".join(f"ffffa000`00001000 fffff800`00002000 : 00000000`000000d1 00000000`00000000 : {name}\n"
                   for name in names)


def places(incident):
    return [f"{frame.get('module')}!{frame.get('function') or ''}" for frame in incident["stack"]]


@pytest.mark.parametrize("stack", [
    "0:000> kc\n # Call Site\n00 ntdll!memcpy\n01 codec\n02 app!main\nThanks\n",
    "0:000> kc\nntdll!memcpy\nWARNING: Stack unwind information not available. Following frames may be wrong.\n"
    "codec\napp!main\n",
    HEADER + frames("ntdll!memcpy+0x10", "codec+0x1200") + "...\n" + frames("app!main+0x8", first=40),
    HEADER + frames("ntdll!memcpy+0x10", "codec+0x1200") + "[snip]\n" + frames("app!main+0x8", first=40),
    (HEADER + frames("ntdll!memcpy+0x10", "codec+0x1200", "app!main+0x8")).replace("\n", " "),
], ids=["kc", "kc-without-header", "dots", "snip", "one-line"])
def test_stack_is_read_whole(stack):
    assert places(only(FAULT + stack)) == ["ntdll!memcpy", "codec!", "app!main"]


@pytest.mark.parametrize("text, culprit", [
    (FAULT + "0:000> k\n" + HEADER + frames("ntdll!memcpy+0x1", "codec!run+0x2", "app!main+0x3"), "codec"),
    ("Stack:\nucrtbase.dll!abort() Unknown\njobs.dll!Job::~Job() Line 31 C++\nsync.exe!main() Line 9 C++\n",
     "jobs.dll"),
    ("#\n# EXCEPTION_ACCESS_VIOLATION (0xc0000005) at pc=0x10001234, pid=4, tid=8\n#\n# Problematic frame:\n"
     "# C [scan.dll+0x1234]\n#\n", "scan.dll"),
    ("Program received signal SIGSEGV, Segmentation fault.\n(gdb) bt\n#0 0x10001234 in get () from C:\\a\\tab.dll\n"
     "#1 0x00401500 in sum (n=1) at s.c:3\n#2 0x00401600 in main () at s.c:9\n", "tab.dll"),
], ids=["windbg", "studio", "java", "gdb"])
def test_lost_line_breaks_change_nothing(text, culprit):
    whole, flat = only(text), only("It dies: " * text.startswith("(") + text.replace("\n", " "))
    assert (places(flat), flat.get("code"), flat["verdict"]["culprit"]) == (places(whole), whole.get("code"), culprit)


def test_bugcheck_without_line_breaks_keeps_its_code():
    text = "WHEA_UNCORRECTABLE_ERROR (124) Fatal. Arguments: Arg1: 00000000, Check STACK_TEXT: " + kernel_frames(
        "nt!KeBugCheckEx", "nt!WheaReportHwError+0x4", "wifi+0x12", "nt!KiIdleLoop+0x9").replace("\n", " ")
    incident = only(text)
    assert (incident["code"], incident["verdict"]["cause"]) == ("0x00000124", "hardware")


def test_assertion_wrapped_before_its_file_is_read():
    incident = only("Assertion failed: n > 0\n[File:D:/a.cpp]\n[Line: 18]\n"
                    "Game_Bags!UBag::Get() [b.cpp:12]\nkernel32\n")
    assert (incident["verdict"]["cause"], incident["verdict"]["culprit"]) == ("fail-fast", "Game_Bags")


def test_long_stack_without_line_breaks_is_read_once():
    names = [f"app!step{number}+0x8" for number in range(250)]
    text = "Thanks for looking.\n" + FAULT + frames(*names).replace("\n", " ")
    assert places(only(text)) == [name[:-len("+0x8")] for name in names]


def test_exceptions_context_replaces_the_dump_writers_stack():
    incident = only("(1c.20): Access violation - code c0000005 (first/second chance not available)\n0:000> k\n"
                    + frames("ntdll!NtGetContextThread+0xc", "reporter!write_dump+0x44")
                    + "0:000> .ecxr\neax=00000000\nmesh!load+0x4e:\n1000104e 8b00 mov eax,dword ptr [eax]\n0:000> k\n"
                    + frames("mesh!load+0x4e", "app!main+0x20"))
    assert (incident["code"], places(incident)) == ("0xc0000005", ["mesh!load", "app!main"])


def waiting(lock, function):
    return frames("ntdll!RtlpWaitOnCriticalSection+0x1", "ntdll!RtlEnterCriticalSection+0x2", function,
                  arguments=f"{lock} 00000000 00000000 ")


FIELDS = "WaiterWoken No\nLockCount 1\nOwningThread {}\n"
LOCKS = "CritSec +a0 at 100000a0\n" + FIELDS.format(10) + "CritSec +b0 at 100000b0\n" + FIELDS.format(14)
FIRST, SECOND = waiting("100000b0", "store!flush+0x3"), waiting("100000a0", "store!compact+0x4")


@pytest.mark.parametrize("text", [
    f"{LOCKS}0:002> ~~[10]kb\n{FIRST}0:002> ~~[14]kb\n{SECOND}",
    f"{LOCKS}0:002> ~0kb\n{FIRST}0:002> ~1kb\n{SECOND}0:002> ~\n0 Id: 8.10 Suspend: 1\n1 Id: 8.14 Suspend: 1\n",
    f"0:002> ~\n0 Id: 8.10 Suspend: 1\n1 Id: 8.14 Suspend: 1\n{LOCKS}0:000> kb\n{FIRST}0:001> kb\n{SECOND}",
    "".join(f"-----\nDebugInfo = 0x1\nCritical section = 0x{lock} (+0x0)\nLOCKED\n{FIELDS.format(owner)}"
            f"OwningThread DbgId = ~1s\nOwningThread Stack =\n{stack}"
            for lock, owner, stack in [("100000a0", 10, FIRST), ("100000b0", 14, SECOND)]),
], ids=["by-id", "list-last", "list-first", "cs-with-owners"])
def test_threads_shown_one_by_one_form_a_lock_cycle(text):
    report = analyze(text)
    assert "lock-cycle" in harness.ids(report["findings"])
    assert (len(report["incidents"]), report["verdict"]["culprit"]) == (1, "store")


def test_64_bit_view_of_a_32_bit_thread_gets_the_command_to_switch():
    [note] = analyze(frames("wow64cpu!CpupSyscallStub+0xc", "wow64!RunCpuSimulation+0xd"))["notes"]
    assert note["id"] == "wow64-view" and "!wow64exts.sw" in note["text"]


@pytest.mark.parametrize("text, code", [
    ("### BAD_POOL_CALLER (c2)\nArguments:\nArg1: 00000007, Freed twice\n", "0x000000c2"),
    ("BUGCHECK_P1: ffffffff80000003\nBUGCHECK_P2: fffff80312e04d2c\n", None),
    ("STACK_TEXT:\n" + kernel_frames("nt!KiIdleLoop+0x9e") + "IMAGE_NAME: filter.dll\n", None),
    ("EXCEPTION_CODE: (NTSTATUS) 0xc0000005 - x\nSTACK_TEXT:\n" + kernel_frames("nt!KeBugCheckEx"), "0x000000d1"),
])
def test_end_of_a_kernel_analysis_is_a_bugcheck(text, code):
    incident = only(text)
    assert (incident["kind"], incident.get("code")) == ("bugcheck", code)


UNITY_STACK = "==== OUTPUTTING STACK TRACE ====\n0x00007FFA66D5C45C (UnityPlayer) UnityMain\n"


@pytest.mark.parametrize("text, code, cause, culprit", [
    ("ERROR_CODE: (NTSTATUS) 0xc0000005 - Die Anweisung\nSTACK_TEXT:\n" + frames("mesh+0x12", "app!main+0x3"),
     "0xc0000005", "library-bug", "mesh"),
    ("FAULTING_IP:\nskin+1c30\n02a41c30 ?? ???\nExceptionAddress: 02a41c30 (<Unloaded_skin.dll>+0x00001c30)\n"
     "ExceptionCode: c0000005\n", "0xc0000005", "unloaded-module", "skin.dll"),
    ("A breakpoint instruction (__debugbreak() statement or a similar call) was executed in app.exe.\n"
     "app.exe!check(int n) Line 4\n", "0x80000003", "fail-fast", "app.exe"),
    ("app.exe!_RTC_StackFailure() Line 2\napp.exe!_RTC_CheckStackVars() Line 6\napp.exe!main() Line 9\n",
     None, "fail-fast", "app.exe"),
    ("Could not allocate memory: System out of memory!\n" + UNITY_STACK, "0xc0000017", "out-of-memory", None),
    ("Fatal error: [File:Unknown] [Line: 1] Ran out of memory allocating 9 bytes\nDune\nkernel32\n",
     "0xc0000017", "out-of-memory", None),
    ("Unhandled Exception: EXCEPTION_ACCESS_VIOLATION\nDune_Win64_Shipping\nkernel32\n",
     "0xc0000005", "own-code", "Dune_Win64_Shipping"),
    ("Fatal error!\n0x00007ffb3cb6dc27 sound.dll!UnknownFunction []\n0x00007ff63cb6dd27 Dune.exe!UnknownFunction []\n",
     None, "library-bug", "sound.dll"),
    ("# Internal Error (loop.cpp:144), pid=12, tid=56\n# guarantee(n > 0) failed\nNative frames:\nV [jvm.dll+0x91f9]\n",
     None, "fail-fast", "jvm.dll"),
])
def test_fragments(text, code, cause, culprit):
    incident = only(text)
    verdict = incident["verdict"]
    assert (incident.get("code"), verdict["cause"], verdict["culprit"]) == (code, cause, culprit)


def test_lost_graphics_device_is_not_the_fault_of_who_noticed():
    incident = only("Fatal error: [File:a.cpp] [Line: 1] Exiting due to D3D device being lost. (Error: 0x887A0006)\n"
                    "Dune_Renderer\nDune\n")
    assert (incident["code"], incident["verdict"]["culprit"]) == ("0x887a0006", None)


def test_translated_fast_fail_is_a_crash():
    incident = only("Исключение по адресу 0x0F8A1234 (ucrtbased.dll) в lab.exe: Недопустимый параметр.\n")
    assert (incident["kind"], incident["process"], incident["fault"]["module"]) == ("crash", "lab.exe", "ucrtbased.dll")


def test_unity_summary_gives_the_program_and_the_access():
    incident = only("mono.dll caused an Access Violation (0xc0000005)\n in module mono.dll at 0033:66d5c45c.\n"
                    "C:\\Games\\My Farm.exe, run by pat.\nWrite to location 00000010 caused an access violation.\n")
    assert (incident["process"], incident["fault"]["access"], incident["fault"]["target"]) == (
        "My Farm.exe", "write", "0x10")


def test_backtrace_that_ends_in_its_first_frame_keeps_the_signals():
    incident = only("Program received signal SIGSEGV, Segmentation fault.\n0x10001234 in get () from C:\\a\\tab.dll\n"
                    "(gdb) bt\n#0  0x10001234 in")
    assert places(incident) == ["tab.dll!get"]


@pytest.mark.parametrize("text, process", [
    ("tool.exe içindeki 0x10002C24 (gfx.dll) konumunda özel durum: 0xC0000005: 0x00000000 konumu.", "tool.exe"),
    ("Unhandled exception at 0x10002C24 (gfx.dll) in monday.dmp: 0xC0000005: Access violation.", None),
])
def test_studio_may_name_the_program_first_or_only_a_dump(text, process):
    incident = only(text)
    assert incident.get("process") == process
    assert (incident["code"], incident["fault"]["module"]) == ("0xc0000005", "gfx.dll")


SIGNAL = "Starting program: C:\\w\\app.exe\nThread 1 received signal SIGSEGV, Segmentation fault.\n(gdb) bt\n"


@pytest.mark.parametrize("text, expected", [
    ("lib.dll!_Open@16() Unknown\nkernel32.dll!@BaseThreadInitThunk@12() Unknown\n",
     ["lib.dll!Open", "kernel32.dll!BaseThreadInitThunk"]),
    (" # Arch Child-SP RetAddr Call Site\n00 ARM64EC 0000005f`369fd160 00007ffa`4783c4b4 codec!put+0x2c\n"
     "01 AMD64 0000005f`369fd260 00007ffa`31ceeab0 app!main+0x1d0\n", ["codec!put", "app!main"]),
    ("==== OUTPUTING STACK TRACE ====\n(0x0F8A1234) (waves): (filename not available): Step + 0x12\n", ["waves!Step"]),
    (UNITY_STACK + "\nCall Stack for Thread 12:\n" + "0x00007FFAB7B6CF21 (idle) Wait\n" * 3, ["UnityPlayer!UnityMain"]),
    ("Unhandled Exception: EXCEPTION_ACCESS_VIOLATION\n7Seas_Win64\nkernel32\n", ["7Seas_Win64!", "kernel32!"]),
    (SIGNAL + "#0 0x00401234 in get () at m.c:2\n--Type <RET> for more, q to quit--\n\n"
     "#1 0x00401300 in main () at m.c:3\n",
     ["app.exe!get", "app.exe!main"]),
], ids=["decorated", "arm64ec", "old-unity", "unity-threads", "unreal-digit", "gdb-pager"])
def test_rarer_stacks(text, expected):
    assert places(only(text)) == expected


@pytest.mark.parametrize("end, code", [("", "0xc00000fd"), ("#12 0x00401400 in main () at m.c:9\n", "0xc0000005")])
def test_recursion_in_gdb_is_an_overflow_unless_it_is_shown_to_be_shallow(end, code):
    recursion = "".join(f"#{depth} 0x00401234 in walk () at m.c:2\n" for depth in range(12))
    assert only(SIGNAL + recursion + end)["code"] == code


def test_debuggers_name_for_wrong_symbols_is_no_program():
    incident = only("EXCEPTION_CODE_STR: c0000374\nPROCESS_NAME: ntdll.wrong.symbols.dll\n"
                    "IMAGE_NAME: ntdll.wrong.symbols.dll\n")
    assert (incident.get("process"), incident["modules"]) == (None, [])


@pytest.mark.parametrize("start, module", [
    ("It always stops in ntdll.dll", "ntdll.dll"), ("Reading 0xfeeefeee. app.exe", "app.exe"),
    ("Photo Desk Filters.dll", "Photo Desk Filters.dll"), ("my app.exe", "my app.exe")])
def test_prose_before_a_frame_is_no_part_of_its_module(start, module):
    assert only(start + "!walk() Unknown\nkernel32.dll!BaseThreadInitThunk() Unknown\n")["stack"][0]["module"] == module


def test_the_filter_of_a_threads_first_function_does_not_end_its_stack():
    names = ["KernelBase.dll!UnhandledExceptionFilter", "ntdll.dll!RtlUserThreadStart$filt$0",
             "ntdll.dll!KiUserExceptionDispatch"]
    text = "".join(f" \t{name}()\tUnknown\n" for name in names)
    incident = only(text + ">\tcodec.dll!decode(char * p) Line 12\tC++\n \tntdll.dll!RtlUserThreadStart()\tUnknown\n")
    assert [(frame["function"], frame.get("line")) for frame in incident["stack"]] == [
        ("decode", 12), ("RtlUserThreadStart", None)]


@pytest.mark.parametrize("name", ["Hook_RtlUserThreadStart", "RtlUserThreadStartHook", "RtlUserThreadStart_hook"])
def test_a_hook_of_a_threads_first_function_does_not_end_its_stack(name):
    incident = only(FAULT + HEADER + frames("app!f+0x1", f"hooks!{name}+0x2", "app!g+0x3", "app!h+0x4"))
    assert [frame["function"] for frame in incident["stack"]] == ["f", name, "g", "h"]
