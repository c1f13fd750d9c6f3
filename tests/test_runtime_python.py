"""Python's frames in dumps that `run` took, against faulthandler's."""
import ntpath
import re
import shutil

import pytest

import coreclr
import harness
import lab
import windows_build
from lab import wine
from lab.wine import windows_path

pytestmark = pytest.mark.windows
SCRIPT = coreclr.PROGRAMS / "kiln.py"
EXTENSION = lab.Binary("_slip.dll",
                       '#include "lab.h"\nint *volatile cone;\nEXPORT int PyInit__slip(void) { return *cone; }')


def fire(python, folder, *words, options=()):
    """faulthandler's threads, and the path of the dump."""
    result = wine.run(windows_build.EXE, "run", "--no-cache", *options, "--", windows_path(python.exe),
                      windows_path(SCRIPT), *words, cwd=folder, status=1)
    threads = {int(number, 16): [(name, ntpath.basename(file), int(line)) for file, line, name in
                                 re.findall(r'File "(.*)", line (\d+) in (\S+)', frames)]
               for number, frames in re.findall(r"hread 0x(\w+) .*\n((?:  File .*\n)+)",
                                                result.output.decode("latin-1"))}
    [dump] = folder.glob("*.dmp")
    return threads, dump


def script_frames(frames):
    return [(frame["function"], ntpath.basename(frame["file"]), frame["line"])
            for frame in frames if frame.get("runtime") == "python"]


@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.13", "3.14"])
def test_every_thread_agrees_with_faulthandler(tmp_path, msvc_python, version):
    told, dump = fire(msvc_python(version), tmp_path, "ctypes")
    incident = harness.incident(dump, "--verbose")
    found = {thread["id"]: script_frames(thread["frames"]) for thread in incident["threads"]}
    assert len(told) == 2 and {number: frames for number, frames in found.items() if frames} == told
    verdict = incident["verdict"]
    assert (verdict["cause"], verdict["culprit"]) == ("own-code", "kiln.py")
    assert "tell (kiln.py:27)" in verdict["summary"]

    # With symbols, each run of script frames lies just inside a call of the interpreter.
    for thread in harness.incident(dump, "--verbose", "--symbols", msvc_python(version).folder)["threads"]:
        real = [frame for frame in thread["frames"] if not frame.get("inline")]
        for frame, caller in zip(real, real[1:]):
            if frame.get("runtime") and not caller.get("runtime"):
                assert caller["function"] == "_PyEval_EvalFrameDefault"


def test_a_fault_in_an_extension_is_its_packages(tmp_path, msvc_python):
    package = tmp_path / "site-packages/clay"
    package.mkdir(parents=True)
    shutil.copy(lab.build("x64", EXTENSION) / "_slip.dll", package / "_slip.pyd")
    _, dump = fire(msvc_python("3.14"), tmp_path, "package", windows_path(package.parent))
    report = harness.report(dump)
    assert (report["verdict"]["culprit"], report["incidents"][0]["fault"]["module"]) == ("clay", "_slip.pyd")
    assert "pip or conda" in str(report["findings"][0]["advice"])


@pytest.mark.parametrize("version", ["3.11", "3.14"])
def test_a_thread_that_sleeps_with_the_gil(tmp_path, msvc_python, version):
    _, dump = fire(msvc_python(version), tmp_path, "gil", options=["--hang-after", "8"])
    summary = harness.report(dump)["verdict"]["summary"]
    assert "GIL" in summary and "kiln.py:27" in summary
