"""Batches, and the replay of saved results."""

import csv
import json
import shlex

import pytest

from pacbound.solver.run import run


@pytest.fixture
def batch(cli, tmp_path):
    def answered(content, options=""):
        path = tmp_path / "questions"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        reply = cli(f"batch {path} {options}")
        return reply if options else (reply.code, [json.loads(line) for line in reply.out.splitlines()])

    return answered


def test_a_bad_line_gets_a_record_and_the_rest_go_on(batch, validate):
    good = '{"command": "finite", "N": 1024, "eps": 0.1}'
    bad = [
        "{oops",
        "[1]",
        '{"N": 3}',
        '{"command": "finite", "N": {}, "n": 5}',
        '{"command": "vc", "d": 3, "nn": 5}',
        "[" * 9999 + "x",
    ]
    code, rows = batch("\n".join([good, *bad, "", good]))
    assert code == 1
    assert [row.get("line") for row in rows] == [None, 2, 3, 4, 5, 6, 7, None]
    assert rows[0]["n"] == rows[-1]["n"] == 497
    validate(rows)


def test_numbers_in_json_are_read_exactly(batch):
    _, [row] = batch('{"command": "holdout", "n": 1000, "errors": 0, "delta": 1e-400}')
    assert row["risk"] == pytest.approx(1 - 10**-0.4)


@pytest.mark.parametrize(
    "content",
    [
        "command,N,eps,class,two-sided\nfinite,1024,0.1,,\nfinite,,0.1,and(9),true\n",
        '\ufeffCommand;N;EPS;--class;two_sided\r\n\r\nfinite;1024;0,1;;False\r\nFinite;;10%;"and(9)";TRUE\r\n',
        "command\tN\teps\thypotheses\ttwo_sided\nfinite\t1024.0\t0.1\t\t\nfinite\t\t0.1\tand(9)\t1\n".encode("utf-16"),
    ],
)
def test_csv_as_people_save_it(batch, content):
    code, rows = batch(content)
    assert (code, [row["n"] for row in rows]) == (0, [497, 497])


@pytest.mark.parametrize("form", ["json", "jsonl", "csv"])
@pytest.mark.parametrize(
    "line", ["holdout --n 99 --accuracy 9/11 --two-sided", "vc --d 3,30 --n 1e4,1e5 --emp 0.1 --compare"]
)
def test_what_is_saved_replays_to_the_same_answer(cli, batch, form, line):
    saved = [json.loads(row) for row in cli(f"{line} --format jsonl").out.splitlines()]
    _, rows = batch(cli(f"{line} --format {form}").out)
    assert [row.get("value") for row in rows] == [row.get("value") for row in saved]


@pytest.mark.parametrize("line", ["need threshold --eps 0.1", "versus --n 899 --fixed 16 --broken 4"])
def test_the_other_commands_fit_the_schema(cli, validate, line):
    validate(cli(f"{line} --json").json)


def test_a_result_from_a_later_schema_is_not_guessed_at(batch):
    _, [row] = batch('{"schema": 3, "command": "finite", "inputs": {"N": 3, "n": 5}}')
    assert "newer" in row["error"]["message"]


@pytest.mark.parametrize("form", ["table", "csv", "markdown", "latex", "value", "json"])
def test_a_batch_prints_in_every_format(batch, form):
    reply = batch("command,N,eps\nfinite,1024,0.1\nfinite,0,0.1\n", f"--format {form}")
    assert reply.code == 1
    assert "497" in reply.out
    assert "range" in " ".join((reply.out + reply.err).split())


def test_a_missing_batch_file_is_an_error(cli, tmp_path):
    reply = cli(f"batch {tmp_path / 'absent.csv'} --json")
    assert (reply.code, reply.out) == (2, "")
    assert "absent.csv" in reply.err


@pytest.mark.parametrize("value", ["a; column=spare", "a; b", "two\nlines"])
def test_a_csv_result_replays_whatever_its_inputs_hold(cli, batch, tmp_path, value):
    rows = [{"note": "a", "loss": 0, "spare": 0}] * 50 + [{"note": value, "loss": i % 2, "spare": 0} for i in range(50)]
    (path := tmp_path / "rows.json").write_text(json.dumps(rows))
    saved = cli(f"holdout --losses {path} --where {shlex.quote(f'note={value}')} --format csv").out
    code, [again] = batch(saved)
    assert (code, again["n"], again["emp"]) == (0, 50, 0.5)


def test_a_column_that_is_far_from_any_option_is_carried_along(batch):
    content = 'command,N,eps,remarks\nfinite,1024,0.1,"week 3, first try"\nfinite,0,0.1,bad\n'
    code, rows = batch(content)
    assert (code, rows[0]["n"], [row["remarks"] for row in rows]) == (1, 497, ["week 3, first try", "bad"])
    saved = batch(content, "--format csv").out
    assert [row["remarks"] for row in csv.DictReader(saved.splitlines())] == ["week 3, first try", "bad"]
    assert batch(saved)[1][0]["remarks"] == "week 3, first try"
    assert "remarks = week" in batch(content, "--format table").words


@pytest.mark.parametrize("name", ["about", "advice", "details", "warnings", "message", "learner"])
def test_a_carried_column_keeps_its_cells_whatever_its_name(batch, name):
    lines = [{"d": 3, name: "mine"}, {"d": 3}, {"d": -1, name: "bad"}, {"d": -1}]
    content = "\n".join(json.dumps({"command": "vc", "n": 99, "method": "one-inclusion", **x}) for x in lines)
    rows = csv.DictReader(batch(content, "--format csv").out.splitlines())
    assert [row[name] for row in rows] == ["mine", "", "bad", ""]


def test_a_key_that_is_given_twice_is_refused_even_if_one_is_false(batch):
    code, [row] = batch('{"command": "need", "N": 3, "eps": 0.1, "realizable": true, "realizable": false}')
    assert (code, row["error"]["message"]) == (1, "--realizable is given twice. Give it once.")


def test_an_interrupt_loses_no_answer_that_was_found(batch, monkeypatch):
    def interrupted_at_the_fifth(command, options):
        if options["n"] == "5":
            raise KeyboardInterrupt
        return run(command, options)

    monkeypatch.setattr("pacbound.solver.batch.run", interrupted_at_the_fifth)
    code, rows = batch("command,N,n\n" + "".join(f"finite,2,{n}\n" for n in range(1, 9)))
    assert (code, [row["n"] for row in rows]) == (130, [1, 2, 3, 4])


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ({"N": 9, "n": 99, "tries": 5}, "Did you mean --tried"),
        ({"N": 9, "n": 99, "attempts": 5}, "Did you mean --tried"),
        ({"N": 9, "n": 99, "Number tried": 5}, "no option --number-tried"),
        ({"N": 9, "n": 99, "alpha": 0.01}, "Did you mean --delta"),
        ({"N": 9, "n": 99, "confidence_level": 0.99}, "Did you mean --confidence"),
        ({"N": 9, "n": 99, "range": 10}, "Did you mean --loss-range"),
        ({"N": 9, "n": 99, "m": 999}, "given twice"),
        ({"inputs": {"N": 9, "n": 99}, "tried": 5}, "beside a saved result"),
    ],
)
def test_what_may_be_a_cost_is_never_carried_or_dropped(batch, line, words):
    code, [row] = batch(json.dumps({"command": "finite", **line}))
    assert code == 1
    assert words in row["error"]["message"]
