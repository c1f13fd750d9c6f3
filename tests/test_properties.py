"""Every fuzz target survives any truncation, any altered field and any failing allocation, and its old findings."""
import gzip
import hashlib
import json
import os
import re
import uuid
import zipfile
from pathlib import Path

import pytest

import bundles
import cabinets
import dotnet
import evtx_builder
import harness
import lab
import managed_dumps
import serving
import teams
from dumpbuilder.kernel import KernelDump, trap_frame
from lab import kernel_drivers
from lab.linked import Site, identity, manifest
from small_dumps import LIBRARY, STACK, THREAD, crash
from symbol_tools import sample, write_files

TARGETS = re.findall(r'\{"(\w+)", run_', (harness.ROOT / "fuzz/targets.c").read_text())
DEMO, TEXTS = harness.ROOT / "examples/darkroom", harness.ROOT / "tests/texts"
PLACES = int(os.environ.get("INQUEST_PLACES", 60))

SYMBOLS = """MODULE windows x86 000102030405060708090A0B0C0D0E0F1 codec.pdb
FILE 0 codec.c
INLINE_ORIGIN 0 peek
FUNC 1000 200 8 decode(int)
INLINE 0 7 0 0 1100 10
1000 200 12 0
PUBLIC 3000 0 _open@4
STACK WIN 4 1000 200 0 0 8 4 8 0 1 $T0 .raSearch = $eip $T0 ^ = $esp $T0 4 + =
STACK CFI INIT 3000 400 .cfa: $esp 4 + .ra: .cfa 4 - ^
STACK CFI 3004 .cfa: $esp 8 +
"""
INF = """[Version]\nClass=System\n[Manufacturer]\n%Maker%=Models,NTamd64\n[Models.NTamd64]\n%Name%=Install,Root\\Probe
[Install.NT.Services]\nAddService=probe,2,Service\n[Service]\nStartType=3\nServiceBinary=%12%\\probe.sys
[Strings]\nMaker="Example"\nName="Probe"\n"""
PROFILE = """app 42 1.0: PERF_RECORD_MMAP2 42/42: [0x400000(0x1000) @ 0 08:01 77 0]: r-xp /no/such/app
app 42 [001] 100.1: 250000 cycles:
\tffffffff81000110 [unknown] ([kernel.kallsyms])
\t    7f0000001004 [unknown] (/no/such/perf-42.map)
\t          400010 main+0x10 (/no/such/app)
"""


def seed(*arguments):
    """A command line that gives a report, as the bytes that a target takes."""
    assert harness.run(*arguments).status <= 1
    return bundles.seed(list(map(str, arguments)), None, b"")[1]


def file(folder, name, contents):
    return write_files(folder, {name: contents.encode() if isinstance(contents, str) else contents}) / name


def minidumps(folder):
    dump = crash("x86", instruction="8b01")
    dump.add_unloaded_module("gone.dll", 0x30000000, 0x1000)
    dump.add_thread_name(THREAD, "main")
    dump.add_memory_info(STACK, 0x1000)
    dump.add_handle(4, "File", "log")
    dump.add_handle_operation(4, 1, THREAD, [LIBRARY + 0x1200])
    dump.set_crashpad_info({"channel": "beta"})
    return [seed(file(folder, "a.dmp", bytes(dump))), (DEMO / "crash.dmp").read_bytes()]


def unwinding(folder):
    engine = sample()
    return [seed(DEMO / "crash.dmp"), seed(file(folder, "a.dmp", bytes(engine.dump(mapped=True))))]


def blue_screens(folder):
    dump, kernel = KernelDump("x64", 0xD1, [8, 2, 0, 0xFFFFF80000201100]), 0xFFFFF80000000000
    dump.add_driver("ntoskrnl.exe", kernel, 0x10000)
    dump.add_driver("probe.sys", kernel + 0x200000, 0x10000)
    frame = trap_frame("x64", ip=kernel + 0x201100, sp=kernel + 0x400400)
    dump.set_stack(kernel + 0x400000, [0, kernel + 0x1234, frame, *[0, kernel + 0x2344] * 64], ip=kernel + 0x1004)
    return [dump.write(folder / "a.dmp", kind).read_bytes() for kind in ("small", "full")]


def archives(folder):
    inner = cabinets.pack(folder / "inner.cab", {"a.dmp": bytes(crash())}, compressed=True)
    with zipfile.ZipFile(folder / "outer.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(inner, "inner.cab")
        archive.write(TEXTS / "records/report-wer.txt", "logs/Report.wer")
    return [seed(folder / "outer.zip")]


def programs(folder):
    site = Site(folder / "native", "x86")
    site.put("codec.dll", exports=["decode=core.decode", 7], version="1.2.3.4")
    site.put("core.dll", "x64", exports=["decode"])
    app = site.put("app.exe", imports={"codec.dll": ["decode", 7]}, delayed={"help.dll": ["show"]},
                   manifest=manifest(needs=[identity("Parts", "1.0.0.0")]))
    managed = dotnet.compiled("app.exe", dotnet.program(dotnet.pinvoke("codec", "decode")))
    return [seed("deps", app), seed("deps", file(folder, "managed/app.exe", managed.read_bytes()), "--runtime", "3.5")]


def drivers(folder):
    built = [kernel_drivers.build(source, arch, "clang", "-O2") for source, arch in DRIVER_BUILDS]
    return [seed("driver", file(folder, f"{number}/probe.sys", min(one.glob("*.sys")).read_bytes()), "--error", "1058",
                 "--inf", file(folder, "probe.inf", INF)) for number, one in enumerate(built)]


def packages(folder):
    cabinets.runtime_set()["wm.armv4i"].write(folder / "a.cab")
    cabinets.runtime_set()["wce5.armv4i"].write(folder / "b.cab")
    return [seed("cab", folder, "--device-os", "5.0.1400", "--device-cpu", "armv4i")]


def addresses(folder):
    maps = file(folder, "maps", "00400000-00401000 r-xp 00000000 08:01 77 /no/such/app\n"
                                "7f0000001000-7f0000002000 rwxp 00000000 00:00 0\n")
    names = ["--perf-map", file(folder, "perf-42.map", "7f0000001000 20 JS:*add\n"),
             "--kallsyms", file(folder, "kallsyms", "ffffffff81000000 T _text\nffffffff81000100 t read\t[xfs]\n")]
    return [seed("where", "400010", "7f0000001004", "ffffffff81000110", "--maps", maps, *names),
            seed("where", "--perf", file(folder, "perf.txt", PROFILE), *names),
            seed("where", f"{LIBRARY:x}", f"{STACK:x}", "--dump", file(folder, "a.dmp", bytes(crash())))]


def groups(folder):
    saved = harness.run(DEMO / "crash.dmp", TEXTS / "analyze-user.txt", "--json", status=0).output
    write_files(folder, {"a.jsonl": saved, "b.dmp": bytes(crash()), "c.dmp": bytes(crash("x86"))})
    return [seed("group", folder)]


def texts(*names):
    return lambda folder: [seed(TEXTS / f"{name}.txt") for name in names]


WITH_DWARF = lab.Binary("a.dll", "struct box { int side; char *label; } box; __declspec(dllexport) "
                                 "int area(struct box *it) { int side = it->side; return side * box.side; }",
                                 "gcc", ["-g"])


def uploads(folder):
    event = b"\x83\xa7release\xd9\x03a@1\xa4tags\xde\0\2\xa1a\xd1\xff\x38\xa1b\x92\xc3\xc0\xa1c\xc7\1\0\0"
    form = teams.upload(b"MDMP", ("__sentry-event", event), ("a.log", "x"), **{"sentry[user][id]": "7"})
    return [form, gzip.compress(form, mtime=0),
            b'{}\n{"type":"event"}\n{"user":{"id":7}}\n{"type":"attachment","length":4,"filename":"a"}\nMDMP\n']


def requests(folder):
    """Each route, in an order in which the later ones find what the earlier ones stored."""
    def request(line, body=b"", *headers):
        head = [f"{line} HTTP/1.1", "Host: localhost", "Authorization: Bearer opensesame", *headers]
        return "\r\n".join([*head, "", ""]).encode() + (body if isinstance(body, bytes) else json.dumps(body).encode())

    dump, symbols, form = bytes(crash()), SYMBOLS.encode(), "Content-Type: " + serving.FORM["Content-Type"]
    report = f"/api/reports/{uuid.UUID(hashlib.sha256(dump).hexdigest()[:32])}"
    digest, chunks = hashlib.sha1(symbols).hexdigest(), "/api/0/organizations/a/chunk-upload/"
    return [
        request("POST /submit?key=a", teams.upload(dump, ("a.log", "x"), prod="app", ver="1.0"), form),
        request("POST /api/1/envelope/", gzip.compress(uploads(folder)[2], mtime=0), "Content-Encoding: gzip",
                "X-Sentry-Auth: Sentry sentry_key=a", "X-Forwarded-For: 127.0.0.1, 127.0.0.2"),
        request("PUT /symbols/codec.sym", symbols, "Expect: 100-continue"),
        request("POST /symbols", serving.form(("symbol_file", symbols, "a.sym")), form),
        request(f"POST {chunks}", serving.form(("file_gzip", gzip.compress(symbols, mtime=0), digest)), form),
        request("POST /api/0/projects/a/b/files/difs/assemble/", {digest: {"name": "a.sym", "chunks": [digest]}}),
        request("POST /api/analyze?format=page&redact=1&name=a", b"a\r\n0xc0000005\r\n0\r\n\r\n",
                "Transfer-Encoding: chunked"),
        request("POST /api/analyze?format=markdown&verbose=1", teams.upload(dump, ("symbols", symbols)), form),
        request("POST /api/session", {"token": "opensesame"}, "Origin: http://localhost", "Cookie: a=b; inquest-1=c"),
        request("PATCH /api/groups/1", {"status": "fixed", "fixed_in": "1.1", "note": "a", "link": "http://a.test"}),
        request("POST /api/tokens", {"name": "a", "role": "read"}),
        *(request(f"GET {path}") for path in [
            "/?token=opensesame", "/page/api.js", "/api/session", "/api/presence", "/api/collection", chunks,
            "/api/groups?product=app&release=1.0&since=2024-01-01&until=2099-01-01&status=open&text=a&page=1&limit=5",
            "/api/groups/1", "/api/comparison?product=app&from=1.0&to=1.1", "/api/status", "/api/set-aside",
            "/api/tokens", report, f"{report}?format=html", f"{report}/dump", f"{report}/attachments/0"]),
        *map(request, [f"POST {report}/retry", f"DELETE {report}", "DELETE /api/tokens/1", "DELETE /api/session"])]


DRIVER_BUILDS = [("wdm.c", "x86"), ("kmdf.c", "x64"), ("kmdf.c", "arm64")]
SAMPLES = {
    "pe": lambda folder: [sample().dll.read_bytes()],
    "pdb": lambda folder: [sample().pdb.read_bytes()],
    "sym": lambda folder: [SYMBOLS.encode()],
    "names": lambda folder: [b"??$make@HV?$list@D@std@@@app@@YAPEAHAEBV0@@Z", b"_ZN3app4makeIiEEPT_RKS1_",
                             b"srv*cache*https://symbols.invalid;C:\\symbols"],
    "dwarf": lambda folder: [(lab.build("x86", WITH_DWARF) / WITH_DWARF.name).read_bytes()],
    "assembly": lambda folder: [managed_dumps.shop().read_bytes()],
    "runtimes": lambda folder: [bytes(managed_dumps.framework("x86")), bytes(managed_dumps.python())],
    "loop": lambda folder: [b"retrying\r\n\r\nat a.b<br>\n", "waiting for it\n".encode("utf-16-le")],
    "evtx": lambda folder: [evtx_builder.build([evtx_builder.Filled("Backup", 7000, "a", "b")] * 3)[4096:8192]],
    "upload": uploads,
    "request": requests,
    "minidump": minidumps,
    "unwind": unwinding,
    "text": texts("analyze-user", "analyze-kernel", "deadlock", "handles", "gdb", "studio-german"),
    "records": lambda folder: [*texts("records/event-with-xml", "records/report-wer", "records/snaps-init")(folder),
                               seed(TEXTS / "unity.txt", "--knowledge",
                                    harness.ROOT / "tests/data/knowledge-version-1.yaml")],
    "kernel": blue_screens,
    "archive": archives,
    "saved": lambda folder: [seed(harness.ROOT / f"tests/saved/1/{name}.json") for name in ("deps", "group", "code")],
    "code": lambda folder: [seed("code", "-1073741502", "ERROR_ACCESS_DENIED", "access denied", "0x80070005")],
    "deps": programs,
    "driver": drivers,
    "cab": packages,
    "where": addresses,
    "group": groups,
}


def stress(target, way, count, files, scratch):
    command = [harness.BUILD / "fuzz/stress", target, way, count, *files]
    return int(harness.execute(command, status=0, env={"TMPDIR": scratch}, timeout=900).stdout)


@pytest.mark.parametrize("target", TARGETS)
def test_any_truncation_altered_field_or_failing_allocation(tmp_path, target):
    (tmp_path / "made").mkdir()
    kept = Path(os.environ.get("INQUEST_KEEP_INPUTS", tmp_path), target)
    files = [file(kept, f"sample{number}", data) for number, data in enumerate(SAMPLES[target](tmp_path / "made"))]
    # The server ends where its memory does, and libdwarf can crash there.
    starving = {"upload": ["starve-apart"], "request": ["starve-apart"], "dwarf": []}.get(target, ["starve"])
    for way in "truncate", "alter", *starving:
        assert stress(target, way, PLACES, files, tmp_path) > len(files)


@pytest.mark.parametrize("finding", sorted((harness.ROOT / "fuzz/findings").glob("*/*")), ids=lambda path: path.name)
def test_what_the_fuzzer_found(tmp_path, finding):
    assert stress(finding.parent.name, "replay", 1, [finding], tmp_path) == 1
