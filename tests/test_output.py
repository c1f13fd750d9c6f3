"""What -o may replace, and how options are split."""
import shutil

import pytest

import harness
import windows_build

EXAMPLES = harness.ROOT / "examples"
FORMS = ["text", "json", "markdown", "html"]


@pytest.fixture(params=[harness.run, pytest.param(windows_build.run, marks=pytest.mark.windows)],
                ids=["linux", "windows"])
def run(request, tmp_path):
    shutil.copytree(EXAMPLES / "loom/crashes", tmp_path / "in")
    return lambda *arguments, **options: request.param(*arguments, cwd=tmp_path, **options)


@pytest.mark.parametrize("name, contents", [("in/loom.sym", "MODULE windows x86_64 0 loom.pdb\n"),
                                            ("main.c", "int main(void) {}\n"), ("a.txt", "Exception code: c0000005\n"),
                                            ("package.json", '{"name": "x"}\n')])
def test_other_files_need_force(run, tmp_path, name, contents):
    (tmp_path / name).write_text(contents)
    assert "--force" in run("-o", name, "in/monday.dmp", status=2).stderr
    assert (tmp_path / name).read_text() == contents
    run("-o", name, "in/monday.dmp", "--force", status=0)
    assert "spool.dll" in (tmp_path / name).read_text()


@pytest.mark.parametrize("command", ["analyze", "group"])
def test_an_empty_file_and_earlier_reports_are_replaced(run, tmp_path, command):
    (tmp_path / "in/out").touch()
    for form in FORMS + FORMS[:1]:
        expected = run(command, "in", "--format", form, status=0).output
        run(command, "in", "--format", form, "-o", "in/out", status=0)
        assert (tmp_path / "in/out").read_bytes() == expected
    assert sorted(path.name for path in (tmp_path / "in").iterdir()) == [
        "friday.dmp", "monday.dmp", "out", "tuesday.dmp"]


@pytest.mark.parametrize("call", [["group", "in"], ["group", "in/saved.json"], ["in/saved.json"]])
def test_a_saved_report_that_is_read_stays(run, tmp_path, call):
    saved = harness.run(EXAMPLES / "darkroom/crash.dmp", "--json").output
    (tmp_path / "in/saved.json").write_bytes(saved)
    assert "is an input" in run(*call, "-o", "in/saved.json", status=2).stderr
    assert (tmp_path / "in/saved.json").read_bytes() == saved
    assert len(list((tmp_path / "in").iterdir())) == 4


def test_the_longest_name_that_a_file_can_have(run, tmp_path):
    run("in/monday.dmp", "-o", "r" * 255, status=0)
    assert "spool.dll" in (tmp_path / ("r" * 255)).read_text()


@pytest.mark.parametrize("words", [["-oout"], ["-o=out"], ["--output=out"], ["--output", "out"]])
def test_each_spelling_of_a_value(run, tmp_path, words):
    run(*words, "code", "-1073741819", status=0)
    assert "STATUS_ACCESS_VIOLATION" in (tmp_path / "out").read_text()


def test_verbose_has_two_names(run):
    assert run("in", "--verbose").output == run("in", "--all-threads").output != run("in").output


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("call", [["deps", EXAMPLES / "ferry"], ["deps", EXAMPLES / "ferry", "--verbose"],
                                  ["code", "0xc000005"], ["where"]], ids=["deps", "verbose", "code", "where"])
def test_a_check_replaces_its_own_earlier_report(tmp_path, call, form):
    statuses = [harness.run(*call, "--format", form, "-o", tmp_path / "out").status for _ in range(2)]
    assert statuses[0] == statuses[1] != 2
