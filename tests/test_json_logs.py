"""JSON logs as loggers really write them."""
import json

import pytest

import harness
from test_long_logs import CRASH, TRACEBACK


def test_a_record_whose_path_is_not_escaped_is_read_as_text():
    lines = ['{"msg":"starting"}'] * 2 + [r'{"msg":"Faulting module path: C:\Users\alice\Acme\plug.dll"}', CRASH]
    assert b"alice" not in harness.run("-", "--json", "--redact", stdin="\n".join(lines), status=0).output


@pytest.mark.parametrize("other", [r'"device":"COM3\u0000"', r'"cwd":"C:\work"', r'"note":"it\'s"'])
def test_an_odd_field_does_not_spoil_the_message_beside_it(other):
    def incidents(field):
        return harness.report("-", stdin=f'{{{field},"{"a." * 40}stacktrace":{json.dumps(TRACEBACK)}}}\n')["incidents"]

    assert incidents(other) == incidents('"msg":"failed"')


@pytest.mark.parametrize("record", [r'{"msg":"bad name \u0000\n%s"}', '{"msg":"one\ntwo\n\n%s"}'])
def test_a_crash_keeps_its_line_in_a_record_with_a_zero_or_real_line_breaks(record):
    text = '{"msg":"starting"}\n' * 2 + record % CRASH.strip() + "\n"
    [cited, *_] = harness.report("-", stdin=text)["findings"][0]["evidence"]
    assert cited["line"] == text.count("\n")


@pytest.mark.parametrize("damage", ['{"msg":"cut sh', '{"msg":"whole","pid":', "\0" * 20, '{"a":' + "[" * 500])
def test_a_json_log_goes_on_after_a_damaged_line(damage):
    records = [json.dumps({"pid": 7, "msg": words}) for words in ["working"] * 400 + [TRACEBACK]]
    incident = harness.incident("-", stdin="\n".join([*records[:-2], damage, *records[-2:], ""]))
    assert incident["thrown"]["message"] == "no such row" and incident["stack"][0]["function"] == "run"


@pytest.mark.parametrize("first_line", ["", "```json\n", "// from the second PC\n"])
def test_an_indented_export_keeps_its_times_behind_a_fence_or_a_comment(first_line):
    export = json.dumps([{"TimeCreated": "/Date(1710003900000)/", "Message": TRACEBACK}], indent=4)
    assert harness.incident("-", stdin=first_line + export)["time"] == "2024-03-09T17:05:00Z"
