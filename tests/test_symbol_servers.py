"""Downloads from servers that work, and from ones that are down, slow or wrong. Most tests run on both builds."""
import base64
import concurrent.futures
import email.utils
import gzip
import io
import os
import pty
import shutil
import ssl
import struct
import subprocess
import threading
import time
import zipfile

import pytest

import harness
import lab
import windows_build
from lab import wine
from symbol_tools import (Server, compressed_key, files_in, functions, mszip_cabinet, note, refusing_url, sample,
                          source_of, write_dump, write_files)


class Client:
    def __init__(self, tmp_path, windows):
        self.tmp_path, self.windows, self.cache = tmp_path, windows, tmp_path / "cache"

    def path(self, path):
        return wine.windows_path(path) if self.windows else path

    def run(self, source, *arguments, **options):
        run = windows_build.run if self.windows else harness.run
        return run(self.path(source), "--json", "--cache", self.path(self.cache), *arguments, status=0, **options)

    def report(self, url, *arguments, dump=None, **options):
        source = write_dump(self.tmp_path, dump or sample().dump())
        return self.run(source, "--symbols", url, *arguments, **options).json


@pytest.fixture(params=["linux", pytest.param("windows", marks=pytest.mark.windows)])
def client(request, tmp_path):
    return Client(tmp_path, request.param == "windows")


@pytest.fixture
def linux(tmp_path):
    return Client(tmp_path, False)


@pytest.fixture
def engine():
    return sample()


def redirect(to):
    return lambda handler: handler.reply(status=302, headers={"Location": to})


def silence(handler):
    handler.server.ending.wait()


def zip_of(path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(path, path.name)
    return packed.getvalue()


def in_turn(*answers):
    """The last is repeated."""
    left = list(answers)

    def answer(handler):
        one = left.pop(0) if len(left) > 1 else left[0]
        one(handler) if callable(one) else handler.reply(one)
    return answer


def status(code, **headers):
    return lambda handler: handler.reply(status=code, headers={k.replace("_", "-"): v for k, v in headers.items()})


def hang_up(handler):
    handler.close_connection = True


def note_ids(report):
    return [one["id"] for one in report["notes"]]


def two_modules():
    return sample("Other.dll").add_to(sample().dump(), 2)


@pytest.mark.parametrize("codeview", [True, False], ids=["with debug id", "through the binary"])
def test_files_are_downloaded_once(client, engine, codeview):
    with Server(engine.files()) as server:
        first = client.report(server.url, dump=engine.dump(codeview=codeview))
        assert client.report(server.url, dump=engine.dump(codeview=codeview)) == first
    assert functions(first) == ["poke", "work"]
    assert sorted(server.requests) == [engine.dll_key, engine.pdb_key, "index2.txt"]
    assert files_in(client.cache) == engine.files()


def test_a_real_crash_unwinds_from_a_server_as_from_a_folder(linux, engine):
    app = lab.Binary("app.exe", "void work(int *); int main(void) { work(0); return 0; }", imports=[engine.binary])
    program = lab.build("x64", app, engine.binary)
    [expected] = harness.report(program.crash(), "--symbols", program.folder)["incidents"]
    by_name = {path.name: path.read_bytes() for path in program.folder.iterdir()}

    def find(handler):
        name = handler.key.split("/")[-1]
        handler.reply(by_name[name]) if name in by_name else handler.reply(status=404)

    with Server(otherwise=find) as server:
        report = linux.run(program.crash(), "--symbols", server.url).json
    assert functions(report)[:3] == ["poke", "work", "main"] and report["incidents"][0]["stack"] == expected["stack"]


def test_only_what_a_stack_needs_is_asked_for(linux, engine):
    dump = engine.dump(mapped=True)
    dump.add_image(sample("Other.dll").dll, 0x70000000)
    with Server(engine.files()) as server:
        assert source_of(linux.report(server.url, dump=dump)) == "pdb"
    assert server.requests == ["index2.txt", engine.pdb_key]


def test_local_files_are_not_asked_for(linux, engine):
    with Server() as server:
        assert source_of(linux.report(server.url, "--symbols", engine.dll.parent)) == "pdb"
    assert server.requests == []


def test_downloads_run_in_parallel(client, engine):
    files = engine.files() | sample("Other.dll").files()
    together = threading.Barrier(len(files), timeout=15)

    def when_all_are_asked_for(handler):
        together.wait()
        handler.reply(files[handler.key])

    with Server(dict.fromkeys(files, when_all_are_asked_for)) as server:
        client.report(server.url, dump=two_modules())
    assert files_in(client.cache) == files


@pytest.mark.parametrize("way", ["cabinet", "zip", "lower case", "two tiers", "redirect", "pointer", "sym"])
def test_the_ways_of_servers(client, engine, way):
    pdb = engine.pdb.read_bytes()
    with Server({"moved": pdb}) as elsewhere, Server({
        "cabinet": {compressed_key(engine.pdb_key): mszip_cabinet(engine.pdb, client.tmp_path)},
        "zip": {compressed_key(engine.pdb_key): zip_of(engine.pdb)},
        "lower case": {engine.pdb_key.lower(): pdb},
        "two tiers": {"index2.txt": b"", f"En/{engine.pdb_key}": pdb},
        "redirect": {engine.pdb_key: redirect(f"{elsewhere.url}/moved")},
        "pointer": {f"Engine.pdb/{engine.debug_id}/file.ptr": f"PATH:{elsewhere.url}/moved".encode()},
        "sym": {engine.sym_key: engine.sym()},
    }[way]) as server:
        assert source_of(client.report(server.url + "/")) == ("breakpad" if way == "sym" else "pdb")
    assert files_in(client.cache) == ({engine.sym_key: engine.sym()} if way == "sym" else {engine.pdb_key: pdb})


def test_a_lower_case_name_with_an_upper_case_time_stamp(linux, engine):
    dump = engine.dump()
    dump.modules[0].timestamp = 0xABCDEF01
    key = f"engine.dll/ABCDEF01{engine.image.size:x}/engine.dll"
    with Server({key: engine.dll.read_bytes()}) as server:
        assert f"{key} has" in note(linux.report(server.url, dump=dump), "symbols-mismatch")


def test_an_upper_case_guid_with_a_lower_case_age(linux, engine):
    dump, guid = engine.dump(mapped=True), engine.debug_id[:32]
    dump.modules[0].codeview = engine.image.codeview[:20] + struct.pack("<I", 0x1A) + engine.image.codeview[24:]
    sym = engine.sym().replace(engine.debug_id.encode(), f"{guid}1a".encode())
    with Server({f"Engine.pdb/{guid}1a/Engine.sym": sym}) as server:
        assert functions(linux.report(server.url, dump=dump)) == ["from_sym"]


def test_gzip(linux, engine):
    """Wine's WinHTTP cannot undo it."""
    body = gzip.compress(engine.sym())
    with Server({engine.sym_key: lambda handler: handler.reply(body, headers={"Content-Encoding": "gzip"})}) as server:
        assert functions(linux.report(server.url)) == ["from_sym"]


def test_names_are_escaped(client):
    odd = sample("C++ été #1 100%.dll")
    with Server(odd.files()) as server:
        assert source_of(client.report(server.url, dump=odd.dump())) == "pdb"
    assert files_in(client.cache) == odd.files()


def test_the_usual_proxy_of_linux(linux, engine):
    with Server(engine.files()) as proxy, refusing_url() as url:
        assert source_of(linux.report(url, env={"http_proxy": proxy.url})) == "pdb"


@pytest.mark.parametrize("spelling", ["127.0.0.1:{}", "http://127.0.0.1:{}/"])
def test_a_named_proxy(client, engine, spelling):
    """Unlike Windows, Wine sends even a request for the loopback interface through it."""
    with Server(engine.files()) as proxy, refusing_url() as url:
        assert source_of(client.report(url, env={"_NT_SYMBOL_PROXY": spelling.format(proxy.server_port)})) == "pdb"


def test_secrets_in_the_url_are_sent_but_never_shown(client, engine):
    def guarded(handler):
        login = handler.headers["Authorization"] == "Basic " + base64.b64encode(b"me:hush1").decode()
        if login and handler.path.endswith("?key=hush2"):
            handler.reply(sample(build=2).pdb.read_bytes())
        else:
            handler.reply(status=401, headers={"WWW-Authenticate": 'Basic realm="symbols"'})

    with Server({engine.pdb_key: guarded}) as server:
        report = client.report(server.url.replace("//", "//me:hush1@") + "?key=hush2")
    assert f"{server.url}/{engine.pdb_key} has debug id" in note(report, "symbols-mismatch")
    assert "hush" not in str(report)


@pytest.mark.parametrize("spelt, meant", [(":token", ":token"), ("me%40example.com:a%2Fb%25", "me@example.com:a/b%")])
def test_the_spellings_of_a_login(client, engine, spelt, meant):
    def guarded(handler):
        if handler.headers["Authorization"] == "Basic " + base64.b64encode(meant.encode()).decode():
            handler.reply(engine.pdb.read_bytes())
        else:
            handler.reply(status=401, headers={"WWW-Authenticate": 'Basic realm="symbols"'})

    with Server({engine.pdb_key: guarded}) as server:
        assert source_of(client.report(server.url.replace("//", f"//{spelt}@"))) == "pdb"


def test_a_403_to_everything_is_named_and_not_remembered(client, engine):
    with Server(otherwise=status(403)) as server:
        report = client.report(server.url)
        assert "HTTP status 403" in note(report, "symbol-server") and "symbols-not-on-server" not in note_ids(report)
        server.files = engine.files()
        assert source_of(client.report(server.url)) == "pdb"


def test_a_403_from_a_bucket_that_gives_other_files_is_a_miss(linux, engine):
    with Server({engine.dll_key: engine.dll.read_bytes()}, otherwise=status(403)) as server:
        first = linux.report(server.url)
        server.requests = []
        assert linux.report(server.url) == first and server.requests == []
    assert note_ids(first) == ["symbols-not-on-server"]


@pytest.mark.parametrize("code", [403, 407])
def test_a_proxy_that_refuses_a_tunnel_is_named(linux, code):
    with Server(otherwise=status(code)) as proxy, refusing_url() as url:
        text = note(linux.report(url.replace("http", "https"), env={"_NT_SYMBOL_PROXY": proxy.url}), "symbol-server")
    assert "proxy" in text and f"HTTP status {code}" in text


@pytest.mark.parametrize("fault", ["429", "502", "hang-up", "broken off"])
def test_a_passing_fault_is_retried(client, engine, fault):
    pdb = engine.pdb.read_bytes()
    first = {"hang-up": hang_up, "broken off": lambda handler: handler.reply(pdb[:100], length=len(pdb))}.get(fault)
    first = first or status(int(fault))
    with Server({"index2.txt": in_turn(first, b""), f"En/{engine.pdb_key}": in_turn(first, first, pdb)}) as server:
        report = client.report(server.url, dump=engine.dump(mapped=True))
    assert source_of(report) == "pdb" and report["notes"] == []


def test_retry_after_is_waited_for(client, engine):
    times = []

    def busy_once(handler):
        times.append(time.monotonic())
        handler.reply(engine.pdb.read_bytes()) if times[1:] else status(429, Retry_After=1)(handler)

    with Server({engine.pdb_key: busy_once}) as server:
        assert source_of(client.report(server.url)) == "pdb"
    assert times[1] - times[0] > 0.95


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_ends_the_requests(client, as_date):
    wait = email.utils.formatdate(time.time() + 3600, usegmt=True) if as_date else 3600
    with Server(otherwise=status(503, Retry_After=wait)) as server:
        assert "is busy" in note(client.report(server.url), "symbol-server")
    assert len(server.requests) == 1


@pytest.mark.parametrize("fault", ["refused redirect", "slow file"])
def test_one_bad_file_does_not_turn_a_server_off(client, engine, fault):
    other = sample("Other.dll")
    folder = write_files(client.tmp_path / "input", {"a.dmp": bytes(engine.dump()), "b.dmp": bytes(other.dump())})
    with refusing_url() as dead:
        with Server(other.files() | {engine.pdb_key: silence if fault == "slow file" else redirect(dead)}) as server:
            bad, good = client.run(folder, "--symbols", server.url, "--jobs", 1, "--timeout", 4).reports
    assert "Engine.pdb" in note(bad, "symbol-server") and source_of(good) == "pdb" and good["notes"] == []


def test_a_server_that_fails_on_every_file_is_given_up(linux, engine):
    dumps = {}
    for i in range(20):
        dump = engine.dump(mapped=True)
        dump.modules[0].codeview = engine.image.codeview[:24] + b"m%d.pdb\0" % i
        dumps[f"{i}.dmp"] = bytes(dump)
    with Server(otherwise=status(401)) as server:
        reports = linux.run(write_files(linux.tmp_path / "input", dumps), "--symbols", server.url, "--jobs", 1).reports
    assert len(server.requests) == 1 + 8 and all("401" in note(report, "symbol-server") for report in reports)


@pytest.mark.parametrize("code", [401, 403, 500])
@pytest.mark.parametrize("command", ["analyze", "where"])
def test_a_refusal_is_named_even_if_the_next_server_has_the_file(tmp_path, engine, command, code):
    dump = write_dump(tmp_path, engine.dump(mapped=True))
    arguments = [hex(0x10000000 + engine.work), "--dump", dump] if command == "where" else [dump]
    with Server({engine.pdb_key: status(code)}) as bad, Server(engine.files()) as good:
        text = harness.run(command, *arguments, "--no-cache", "--symbols", f"{bad.url};{good.url}").stdout
    assert f"status {code}" in " ".join(text.split())


def test_a_sym_file_that_may_be_cut_between_lines_is_not_kept(client, engine):
    part = engine.sym().partition(b"FUNC")[0]
    answers = in_turn(lambda handler: stop_without_a_length(handler, part), engine.sym())
    with Server({engine.sym_key: answers}) as server:
        assert "may be cut short" in note(client.report(server.url), "symbol-server")
        assert functions(client.report(server.url)) == ["from_sym"]


@pytest.mark.parametrize("is_whole", [True, False])
def test_chunks_mark_their_own_end(client, engine, is_whole):
    """Wine's WinHTTP cannot tell, so there neither is kept."""
    def chunked(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n%x\r\n%s\r\n%s"
                            % (len(engine.sym()), engine.sym(), b"0\r\n\r\n" * is_whole))
        handler.close_connection = not is_whole

    with Server({engine.sym_key: chunked}) as server:
        client.report(server.url)
    assert list(files_in(client.cache)) == [engine.sym_key] * (is_whole and not client.windows)


def test_the_cache_evicts_our_least_recently_used_files_and_no_others(client, engine):
    """Each is 0.3 MiB, so three fit."""
    def dump_and_key(name):
        dump = engine.dump(mapped=True)
        dump.modules[0].codeview = engine.image.codeview[:24] + f"{name}.pdb\0".encode()
        return dump, f"{name}.pdb/{engine.debug_id}/{name}.pdb"

    def use(name):
        for receipt in client.cache.glob(".inquest/receipts/*"):
            os.utime(receipt, (0, receipt.stat().st_mtime - 7200))
        assert source_of(client.report(server.url, "--cache-limit", 1, dump=dump_and_key(name)[0])) == "pdb"

    write_files(client.cache, {"theirs.pdb/1/theirs.pdb": bytes(2 << 20)})
    with Server({dump_and_key(name)[1]: engine.pdb.read_bytes().ljust(300_000, b"\0") for name in "rabcd"}) as server:
        use("r")
        write_files(client.cache, {dump_and_key("r")[1]: b"replaced by another program"})
        for name in "abcad":
            use(name)
    assert {path.stem for path in client.cache.iterdir()} == {".inquest", "theirs", "r", "a", "c", "d"}


def test_a_miss_is_remembered_for_an_hour(client, engine):
    with Server() as server:
        first = client.report(server.url)
        assert "Engine.dll" in note(first, "symbols-not-on-server")
        server.files, server.requests = engine.files(), []
        assert client.report(server.url) == first and server.requests == []
        assert source_of(client.report(server.url, "--no-cache")) == "pdb"
        for miss in (client.cache / ".inquest/misses").iterdir():
            os.utime(miss, (0, miss.stat().st_mtime - 3601))
        assert source_of(client.report(server.url)) == "pdb"


def drip(handler):
    handler.reply(length=10**6)
    while not handler.server.ending.wait(0.1):
        handler.wfile.write(b"x")


def stop_without_a_length(handler, body):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + body)
    handler.close_connection = True


FAULTS = {
    "web page": (b"<html>Please log in</html>", "sent a file that is a web page"),
    "server error": (lambda handler: handler.reply(b"Oops", 503), "HTTP status 503"),
    "password": (lambda handler: handler.reply(status=401), "wants a user name and password"),
    "broken off": (lambda handler: handler.reply(sample().sym(), length=10**6), "broke off"),
    "cut short": (lambda handler: stop_without_a_length(handler, sample().sym()[:-3]), "cut short"),
    "redirect loop": (lambda handler: redirect(handler.path)(handler), "redirected in a loop"),
    "silence": (silence, "did not answer in time"),
    "drip": (drip, "did not answer in time"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_server_costs_a_note_and_leaves_nothing_behind(client, engine, fault):
    answer, words = FAULTS[fault]
    with Server({engine.pdb_key: answer}) as server:
        report = client.report(server.url, "--timeout", 1 if "in time" in words else 60, dump=engine.dump(mapped=True))
    assert functions(report) == ["work"]
    assert words in note(report, "symbol-server") and server.url in note(report, "symbol-server")
    assert not client.cache.exists()


def test_a_redirect_to_a_local_file_is_not_followed(client, engine):
    with Server({engine.pdb_key: redirect(engine.pdb.as_uri())}) as server:
        assert source_of(client.report(server.url)) == "missing"


def test_an_unknown_certificate_is_not_trusted(linux, engine):
    key, certificate = linux.tmp_path / "key.pem", linux.tmp_path / "certificate.pem"
    harness.tool("openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=127.0.0.1", "-keyout", key,
                 "-out", certificate)
    tls, server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), Server(engine.files())
    tls.load_cert_chain(certificate, key)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    with server:
        assert "trusted" in note(linux.report(server.url.replace("http", "https")), "symbol-server")
    assert server.requests == []


def test_a_pdb_cut_short_is_not_kept(linux, engine):
    with Server({engine.pdb_key: engine.pdb.read_bytes()[:-8192]}) as server:
        assert "cut short" in note(linux.report(server.url), "symbol-server")
    assert files_in(linux.cache) == {}


def test_the_wrong_build_is_not_kept_and_the_next_server_is_asked(linux, engine):
    with Server({engine.pdb_key: sample(build=2).pdb.read_bytes()}) as wrong, Server(engine.files()) as right:
        assert sample(build=2).debug_id in note(linux.report(wrong.url), "symbols-mismatch")
        assert files_in(linux.cache) == {}
        assert source_of(linux.report(f"{wrong.url};{right.url}")) == "pdb"


def test_a_server_that_is_down_does_not_stop_the_next(client, engine):
    with refusing_url() as dead, Server(engine.files()) as server:
        report = client.report(f"srv*{dead};srv*{server.url}")
    assert source_of(report) == "pdb" and f"{dead} could not be reached" in note(report, "symbol-server")


def test_a_dead_server_is_tried_once_and_every_report_says_so(linux):
    folder = write_files(linux.tmp_path / "input", {f"{i}.dmp": bytes(two_modules()) for i in range(6)})
    with Server(otherwise=silence) as server:
        reports = linux.run(folder, "--symbols", server.url, "--timeout", 1, "--jobs", 3).reports
    assert len(server.requests) == 1
    assert ["in time" in note(report, "symbol-server") for report in reports] == [True] * 6


def test_a_server_cannot_point_to_a_local_file(linux, engine):
    with Server({f"Engine.pdb/{engine.debug_id}/file.ptr": f"PATH:{engine.pdb}".encode()}) as server:
        report = linux.report(server.url)
    assert source_of(report) == "missing" and "--symbols" in note(report, "symbol-server")


@pytest.mark.parametrize("name", ["..", "../../out.pdb", r"..\..\out.pdb", "..out.pdb", "C:out.pdb", "nul.pdb"])
def test_a_name_in_a_dump_cannot_lead_out_of_the_cache(linux, engine, name):
    dump = engine.dump(mapped=True)
    dump.modules[0].codeview = engine.image.codeview[:24] + name.encode() + b"\0"
    write_files(linux.cache, {"index2.txt": b""})
    with Server(otherwise=engine.pdb.read_bytes()) as server:
        linux.report(server.url, dump=dump)
    kept = {f"cache/ou/out.pdb/{engine.debug_id}/out.pdb"} if name[2:3] in ("/", "\\") else set()
    written = {path for path in files_in(linux.tmp_path) if not path.startswith("cache/.inquest/receipts/")}
    assert written == {"input/crash.dmp", "cache/index2.txt"} | kept
    assert not [key for key in server.requests if ".." in key]


def test_the_caches_of_a_symbol_path(linux, engine):
    dump, home = write_dump(linux.tmp_path, engine.dump()), linux.tmp_path
    with Server(engine.files()) as server:
        path = rf"cache*{home}/all; SRV*{home}/near*C:\Symbols*{server.url}"
        assert source_of(harness.report(dump, env={"_NT_SYMBOL_PATH": path, "XDG_CACHE_HOME": home})) == "pdb"
    assert [files_in(home / cache) for cache in ("all", "near", "inquest")] == [engine.files()] * 3


def test_a_cache_is_where_a_shell_would_put_it(client, engine):
    home, cache = client.tmp_path / "home", r"%HOME_FOLDER%\symbols" if client.windows else "~/symbols"
    with Server(engine.files()) as server:
        client.report(f"srv*{cache}*{server.url}", cwd=client.tmp_path,
                      env={"HOME_FOLDER" if client.windows else "HOME": str(client.path(home))})
    assert files_in(home / "symbols") == engine.files()


def test_without_a_cache_many_dumps_share_one_download(client, engine):
    folder = write_files(client.tmp_path / "input", {f"{i}.dmp": bytes(engine.dump()) for i in range(20)})
    with Server(engine.files()) as server:
        reports = client.run(folder, "--symbols", server.url, "--no-cache", "--jobs", 4).reports
    assert [source_of(report) for report in reports] == ["pdb"] * 20
    assert len(server.requests) == 3 and not client.cache.exists()


def test_concurrent_runs_share_a_cache(client, engine):
    dump, runs = write_dump(client.tmp_path, engine.dump()), 4
    together = threading.Barrier(runs, timeout=60)

    def all_at_once(handler):
        together.wait()
        handler.reply(engine.pdb.read_bytes())

    with Server(engine.files() | {engine.pdb_key: all_at_once}) as server:
        with concurrent.futures.ThreadPoolExecutor(runs) as pool:
            reports = list(pool.map(lambda url: client.run(dump, "--symbols", url).json, [server.url] * runs))
    assert reports == reports[:1] * runs and source_of(reports[0]) == "pdb"
    assert files_in(client.cache) == engine.files()


def test_the_cache_may_be_deleted_midway(client, engine):
    def delete_cache_midway(handler):
        pdb = engine.pdb.read_bytes()
        handler.reply(pdb[:5000], length=len(pdb))
        shutil.rmtree(client.cache)
        handler.wfile.write(pdb[5000:])

    with Server(engine.files() | {engine.pdb_key: delete_cache_midway}) as server:
        assert source_of(client.report(server.url, dump=engine.dump(codeview=False))) == "pdb"
    assert files_in(client.cache) == {engine.pdb_key: engine.pdb.read_bytes()}


def test_a_cache_that_cannot_be_written_costs_a_note(client, engine):
    client.cache.mkdir(mode=0o555)
    if os.access(client.cache, os.W_OK):  # Permissions do not bind root, but a file in the way does.
        (client.cache / "Engine.pdb").touch()
    with Server(engine.files()) as server:
        report = client.report(server.url)
    assert source_of(report) == "pdb" and "--cache" in note(report, "symbol-cache")


def test_a_damaged_cache_entry_is_replaced(client, engine):
    write_files(client.cache, {key: contents[:len(contents) // 4] for key, contents in engine.files().items()})
    with Server(engine.files()) as server:
        assert source_of(client.report(server.url)) == "pdb"
    assert files_in(client.cache) == engine.files()


def test_reports_depend_on_neither_jobs_nor_company(linux, engine):
    bystander = engine.dump()
    bystander.add_image(sample("Other.dll").dll, 0x70000000)
    dumps = {"a.dmp": two_modules(), "b.dmp": bystander, "c.dmp": sample(build=2).dump()}
    folder = write_files(linux.tmp_path / "input", {name: bytes(dump) for name, dump in dumps.items()})
    with Server(engine.files() | sample("Other.dll").files()) as server:
        alone = [harness.report(folder / name, "--symbols", server.url) for name in dumps]
        for jobs in 3, 1:
            assert linux.run(folder, "--symbols", server.url, "--jobs", jobs).reports == alone


def test_progress_and_cancelling(tmp_path, engine):
    def progress(url, calls_before_cancelling):
        return harness.probe("symbol_progress", dump, url, calls_before_cancelling).stdout.splitlines()

    dump, size = write_dump(tmp_path, engine.dump()), sum(map(len, engine.files().values()))
    with Server(engine.files()) as server:
        *calls, end, source = progress(server.url, -1)
        assert calls and (end, source) == (f"end {size} {size}", "pdb")
    with Server({engine.pdb_key: drip}) as server:
        assert progress(server.url, 3)[-1] == "missing"


def test_a_terminal_sees_a_progress_bar_that_is_wiped(tmp_path, engine):
    screen, terminal = pty.openpty()
    with Server(engine.files()) as server, open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stderr:
        subprocess.run([harness.INQUEST, write_dump(tmp_path, engine.dump()), "--symbols", server.url], check=True,
                       env=harness.environment(tmp_path) | {"TERM": "xterm"}, stdout=subprocess.DEVNULL, stderr=stderr)
        os.write(terminal, b"end")
        text = b""
        while not text.endswith(b"end"):
            text += shown.read(4096)
    assert b" MB  " in text and text.endswith(b"\r\033[Kend")


def test_libcurl_is_loaded_only_for_a_download(tmp_path, engine):
    def loads_curl(url):
        return "libcurl" in harness.run(dump, "--symbols", url, "--cache", tmp_path, env={"LD_DEBUG": "files"}).stderr

    dump = write_dump(tmp_path, engine.dump())
    with Server(engine.files()) as server:
        assert [loads_curl(server.url), loads_curl(server.url)] == [True, False]
