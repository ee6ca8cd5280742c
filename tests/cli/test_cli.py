"""The command line as its users meet it: answers, errors, help, and awkward terminals."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import pacbound
from pacbound import bounds
from pacbound.cli import terminal
from pacbound.cli.app import NAMES, interface

GUARANTEES = {command.name: command for command in bounds.guarantees()}
HEADLINE = "finite --N 1024 --delta 0.05 --eps 0.1"
ROOT = Path(__file__).parents[2]


def start(line, stderr=subprocess.PIPE, **settings):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"} | settings
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": stderr}
    return subprocess.Popen([sys.executable, "-m", "pacbound", *shlex.split(line)], env=environment, cwd=ROOT, **pipes)


def test_the_table_leads_with_the_answer_and_names_the_tighter_method(cli):
    reply = cli(HEADLINE)
    assert reply.out.splitlines()[2].split() == ["sample", "size", "n", "497", "◀"]
    assert "loss lies in [0, 1]" in reply.words
    assert "Tighter: n = 389 with --method binomial, if the loss is the 0-1 loss." in reply.words
    assert "Tighter" not in cli(f"{HEADLINE} --method binomial").out


def test_holdout_answers_in_accuracy_when_asked_in_accuracy(cli):
    assert "true accuracy ≥ 89.77%" in cli("holdout --n 100 --accuracy 95/100").words  # 1 − beta.isf(.05, 6, 95)


def test_a_check_sets_the_exit_code(cli):
    assert cli(f"{HEADLINE} --n 497 --format value")[:2] == (0, "true\n")
    assert cli(f"{HEADLINE} --n 496 --format value")[:2] == (1, "false\n")
    assert "not reached" in cli(f"{HEADLINE} --n 496").words


def test_the_default_delta_is_announced(cli):
    assert cli("finite --N 9 --n 99").words.count("0.05") == 1
    assert "0.05 (default)" in cli("finite --N 9 --n 99").out
    assert "δ was not given" in cli("finite --N 9 --n 99 --format value").err
    assert "default" not in cli(HEADLINE).out


def test_a_vacuous_bound_is_printed_whole_with_what_would_mend_it(cli):
    reply = cli("finite --class 'and(1000)' --n 10")
    assert reply.code == 0
    assert "+ 5.9." in reply.words
    assert "From n = 1,393 on, ε is at most 0.5" in reply.words  # (1000 ln 2 + ln 20)/(2 × 0.5²) = 1392.3
    assert cli("holdout --n 100 --errors 40 --baseline 0.45 --json").json["vacuous"] is True
    solved = cli("finite --N 1 --two-sided --n 1000 --eps 0.01 --json").json
    assert (solved["delta"], solved["vacuous"]) == (1, True)


def test_a_delta_that_underflows_is_never_zero(cli):
    line = "finite --N 10 --n 1e6 --eps 0.1"
    assert cli(f"{line} --json").json["delta"] == 5e-324
    assert cli(f"{line} --format value --digits 3").out == "1.29e-8685\n"  # 10·exp(−20000) = 1.2892e-8685


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("finit --N 3", 2, ["finite"]),
        ("finite --N 1024", 2, ["--n", "--eps"]),
        ("finite --n 100", 2, ["--N", "--class"]),
        ("finite --N", 2, ["--N", "requires"]),
        ("finite --N 10 --n 100 extra", 2, ["'extra'"]),
        ("finite --N 10 --n 100 --delat 0.1", 2, ["Did you mean --delta"]),
        ("finite --N 10 --class 'and(3)' --n 100", 2, ["--N and --class"]),
        ("finite --N 10 --n 10.5", 2, ["--n '10.5'", "whole"]),
        ("finite --N 10 --n 10.000", 2, ["write 10000"]),
        ("finite --N 10 --n 100-1000", 2, ["100..1000"]),
        ("finite --N 10 --n 100...1000", 2, ["two ends"]),
        ("finite --N 'and(20)' --n 100", 2, ["--class"]),
        ("holdout --N 100", 2, ["Did you mean --n"]),
        ("finite --M 100 --eps 0.1", 2, ["Did you mean --N, the number of hypotheses"]),
        ("vc --dvc 10 --eps 0.1", 2, ["Did you mean --d?"]),
        ("bernstein --N 9 --n 99 --emp 0.1 --compare", 2, ["--c1", "--variance", "--sample-variance"]),
        ("finite --N 10 --n 1e19", 2, ["--n", "1e18"]),
        ("finite --N 10 --n 100 --delta 5", 2, ["Did you mean 5%"]),
        ("finite --N 10 --n 100 --emp 1.5", 2, ["--emp 1.5", "--loss-range"]),
        ("finite --N 10 --n 100 --errors 101", 2, ["--errors 101"]),
        ("finite --N 10 --errors 3 --eps 0.1", 2, ["--risk"]),
        ("finite --N 10 --risk 0.1", 2, ["--risk needs", "--emp"]),
        ("finite --N 10 --risk 0.1 --method erm", 2, ["--best"]),
        ("finite --N 10 --n 100 --method hoefding", 2, ["Did you mean hoeffding"]),
        ("finite --N 10 --n 100 --method kl --method erm", 2, ["--method kl,erm"]),
        ("finite --N 10 --n 100 --erm-slack 0.1", 2, ["--erm-slack", "erm or erm-tight"]),
        ("finite --N 10 --n 100 --method erm --two-sided", 2, ["--two-sided", "hoeffding"]),
        ("finite --N 10 --n 100 --method binomial --loss-range 2", 2, ["0-1", "--loss-range"]),
        ("finite --N 10 --n 100 --eps 0.1 --solve N", 2, ["--solve N", "--N"]),
        ("finite --N 10 --n 100 --eps 0.1 --solve emp", 2, ["--risk"]),
        ("finite --N 10 --eps 0.1 --solve n", 2, ["leave --n out"]),
        ("finite --class threshold --n 100", 2, ["bracketing"]),
        ("finite --class 'code(9)' --n 100 --method erm", 2, ["code", "gap"]),
        ("holdout --n 100 --correct 95", 2, ["--accuracy"]),
        ("holdout --n 100 --emp 0.1 --risk 0.2 --power 0.9", 2, ["--power", "--n"]),
        ("fast-rate --N 10 --n 100 --method exact --emp 0.1", 2, ["no training error"]),
        ("fast-rate --N 10 --n 100 --gamma 1 --emp 0.1", 2, ["--gamma", "--emp"]),
        ("bracketing --class 'halfspace(3)' --n 100", 2, ["vc", "margin"]),
        ("bracketing --N 5 --n 100 --scale 0.1", 2, ["--scale", "infinite"]),
        ("bernstein --N 10 --n 100", 2, ["--c1", "--setting"]),
        ("bernstein --N 10 --n 100 --setting bounded --c1 2", 2, ["--c1"]),
        ("bernstein --N 10 --n 100 --setting ls", 2, ["--M"]),
        ("bernstein --N 2 --n 100 --setting convex-ls --M 1", 2, ["convex"]),
        ("bernstein --class threshold --n 100 --setting ls --M 1", 2, ["squared"]),
        ("bernstein --class monotone --n 100 --setting massart --p 0.9", 2, ["monotone"]),
        ("pacbayes --kl 5 --n 100 --method kl", 2, ["--emp"]),
        ("pacbayes --kl 5 --n 100 --emp 0.1 --method catoni", 2, ["--C"]),
        ("pacbayes --kl 5 --n 100 --emp 0.1 --mc-samples 9 --mc-delta 0.05", 2, ["--mc-delta"]),
        ("pacbayes --kl 5 --n 100 --emp 0.1 --method catoni --C best", 2, ["--method kl"]),
        ("finite --N 10 --n 100 --population-size 9", 2, ["Did you mean --population"]),
        ("finite --N 10 --n 100 --verbose", 2, ["See: pacbound finite --help"]),
        ("bernstein --class threshold --n 100 --setting ls --M 1", 2, ["--class threshold is for the 0-1 loss"]),
        ("bracketing --class 'entropy(1/0)' --n 100", 2, ["zero"]),
        ("compress --k 5 --n 100 --discarded 2", 2, ["--method scenario"]),
        ("margin --d 10 --gamma 25 --n 100", 2, ["--gamma 25"]),
        ("margin --d 2 --gamma 0.5 --n 100 --two-sided", 2, ["--two-sided", "finite"]),
        ("compress --k 100 --n 37", 2, ["--k 100", "n > 2k"]),
        ("compress --k 5 --n 100 --method scenario --srm", 2, ["--srm"]),
        ("vc --class 'lipschitz(3)' --n 100", 2, ["bracketing"]),
        ("finite --N 9 --n 99 200", 2, ["--class and --N"]),
        ("pacbayes --kl 9 --n 99 200", 2, ["'200'", "repeat the option"]),
        ("pacbayes --kl 9 --n 99 README.md", 2, ["put --losses before it"]),
        ("simulate 'and(3)' --n 9", 2, ["put --class before it"]),
        ("simulate --N 3 --n 9", 2, ["Did you mean --class"]),
        ("simulate --class 3 --n 9 --delta 0.1 --delta 0.2", 2, ["--delta"]),
        ("finite --N 9 --n 99 --method all", 2, ["--compare"]),
        ("finite --n 99 --solve N", 2, ["--solve N needs", "--eps"]),
        ("finite --N 9 --n 9..99 --points 3 --points 4", 2, ["--points"]),
        ("finite --N 9 --n=-1..9", 2, ["not negative"]),
        ("finite --N 0..1e400 --n 9", 2, ["too wide"]),
        ("formula 'a,b=1/n' --n 9", 2, ["no comma"]),
        ("versus --n 99 --fixed 9 --broken 1 --compare", 2, ["--compare"]),
        ("class 'halfspace(3)' --scale 0.1", 2, ["--scale"]),
        ("batch", 2, ["file of questions"]),
        ("finite --N 10 --eps 1e-12,1e-13", 1, ["No n up to 1e18"]),
        ("finite --N 10 --emp 0.2 --risk 0.1", 1, ["--risk 0.1", "0.2"]),
        ("finite --N 10 --eps 1e-12", 1, ["No n up to 1e18"]),
        ("finite --N 10 --eps 0.1 --method erm --erm-slack 0.2", 1, ["still 0.2001"]),
        ("finite --n 10 --eps 0.01 --solve N", 1, ["Even at log_N = 0"]),
    ],
)
def test_an_error_is_one_line_that_says_what_to_type(cli, monkeypatch, line, code, words):
    monkeypatch.chdir(ROOT)
    reply = cli(line)
    assert (reply.code, reply.out, reply.err.count("\n")) == (code, "", 1)
    assert all(word in reply.err for word in words), reply.err
    if not line.endswith("--N"):
        error = json.loads(cli(f"{line} --json").err)["error"]
        assert error == {"code": {1: "no_answer", 2: "bad_input"}[code], "message": reply.err[10:-1]}


@pytest.mark.parametrize("name", NAMES)
def test_help_fits_a_screen_and_help_all_has_every_option(cli, name):
    short, whole = cli(f"{name} --help").out, cli(f"{name} --help-all")
    assert all(option.flag in whole.out and option.help in whole.words for option in interface(name).options)
    assert name not in GUARANTEES or all(f"\n    {method} " in short for method in GUARANTEES[name].theorems)
    assert len(re.findall(rf"^ +pacbound {name}\b", short, re.MULTILINE)) >= 2
    assert len(short.splitlines()) <= 45
    assert max(map(len, (short + whole.out + cli("--help").out).splitlines())) <= 80


@pytest.mark.parametrize("name", [*bounds.NAMES, "class", "list"])
def test_the_examples_in_the_help_run_and_fit_80_columns(cli, name):
    for example in interface(name).examples:
        reply = cli(f"{name} {example}")
        assert reply.code == 0
        assert "--json" in example or max(map(len, reply.out.splitlines())) <= 80


def test_class_and_list_describe_the_catalogue(cli):
    assert cli("class 'and(20)' --json").json["log_N"] == pytest.approx(13.8629436112)
    assert cli("class threshold --scale 0.5 --json").json["entropy"][0]["log_N"] == pytest.approx(1.0986122887)
    assert "decision_list(d)" in cli("class").out
    assert sum(method["default"] for method in cli("list --json").json) == len(GUARANTEES)


def test_a_narrow_terminal_never_cuts_a_number(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    assert "1,000,000,000,000,000,000" in cli("finite --N 2 --n 1e18").out
    assert "1,000,000,000,000,000,000" in cli("finite --N 2 --n 5,1e18,7 --compare").out
    assert "1,000,000,000,000,000,000" in cli("vc 'cart(10, nodes=25, labels=2)' --n 1e18").out
    assert "1,000,000,000,000,000,000" in cli("finite --N 2,3 --n 1e18").out  # in a line beneath the table


def test_a_terminal_of_no_width_gets_the_usual_table(cli, monkeypatch):
    usual = cli(HEADLINE).out
    monkeypatch.setenv("COLUMNS", "0")
    assert cli(HEADLINE).out == usual


def test_wide_characters_never_push_a_number_over_the_edge_of_its_cell(cli, tmp_path):
    path = tmp_path / "batch.csv"
    rows = (f"finite,9,{width},{'模' * width} 123456789\n" for width in range(1, 40))
    path.write_text("command,N,n,remarks\n" + "".join(rows), "utf-8")
    assert cli(f"batch {path} --format table").out.count("123456789") == 39


@pytest.mark.parametrize(
    ("encoding", "line"),
    [("ascii", "pacbayes --help"), ("ascii", "finite --N 3"), ("cp1252", f"{HEADLINE} --explain")],
)
def test_a_terminal_without_greek_gets_it_spelt_out(encoding, line):
    out, err = start(line, PYTHONIOENCODING=encoding).communicate()
    text = (out + err).decode(encoding)
    assert "eps" in text
    assert "Traceback" not in text
    assert "\\u" not in text


@pytest.mark.parametrize(
    ("line", "absent"),
    [(HEADLINE, {"numpy", "scipy", "pydantic"}), ("holdout --n 99 --errors 1 --json", {"numpy", "scipy", "rich"})],
)
def test_an_answer_loads_nothing_heavy(line, absent):
    _, err = start(line, PYTHONPROFILEIMPORTTIME="1").communicate()
    loaded = {row.rpartition("|")[2].strip() for row in err.decode().splitlines()}
    assert "typer" in loaded
    assert not absent & loaded


@pytest.mark.parametrize("form", ["table", "json", "csv"])
def test_a_closed_pipe_ends_quietly(form):
    with start(f"finite --N 9 --n 10..1e6 --delta 0.05 --format {form}") as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_batch_answers_each_line_before_the_next_and_ctrl_c_ends_it_quietly():
    with start("batch -") as process:
        for eps, n in ((0.1, 497), (0.2, 125)):
            process.stdin.write(b'{"command": "finite", "N": 1024, "eps": %r}\n' % eps)
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["n"] == n
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)


def test_a_missing_extra_gives_the_install_command(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    monkeypatch.delitem(sys.modules, "pacbound.render.plot", raising=False)
    reply = cli("finite --N 9 --n 1..9 --plot a.png")
    assert (reply.code, reply.out) == (2, "")
    assert 'pip install ".[plot]"' in reply.err


@pytest.mark.parametrize(
    ("line", "code", "out"),
    [
        ("finite --N 1024 --eps 0.1", 0, b"497\n"),
        ("holdout --n 9 --errors 4 --max-risk 0.1", 1, b"false\n"),
        ("vc", 2, b""),
    ],
)
def test_a_full_disk_under_stderr_leaves_the_answer_and_its_exit_code(line, code, out):
    with open("/dev/full", "wb") as full, start(f"{line} --format value", stderr=full) as process:
        assert (process.stdout.read(), process.wait()) == (out, code)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("holdout --n 100 --accuracy 99.5%", "was not rounded down (it makes 0.5 errors"),
        ("holdout --n 100 --accuracy 85% --baseline 0.9", "guessing has a risk of 0.9, which is an accuracy of 10%"),
    ],
)
def test_the_assumptions_say_how_an_unusual_input_was_taken(cli, line, words):
    assert words in cli(line).words
    assert cli("holdout --n 100 --accuracy 93% --risk 0.2 --delta 0.05 --json").json["warnings"] == []


def test_rows_wrap_between_numbers_in_a_terminal_that_is_too_narrow(cli, monkeypatch):
    line = "finite --N 200 --n 360 --emp 1/360 --compare"
    numbers = re.findall(r"0\.[0-9]+", cli(line).out)
    monkeypatch.setenv("COLUMNS", "30")
    monkeypatch.setenv("FORCE_COLOR", "1")
    narrow = re.sub(r"\x1b\[[0-9;]*m", "", cli(line).out)
    assert max(map(len, narrow.splitlines())) <= 30
    assert re.findall(r"0\.[0-9]+", narrow) == numbers


def test_the_version_and_the_completions(cli):
    assert cli("--version").out == f"pacbound {pacbound.__version__}\n"
    assert all("two-sided" in cli(f"completions {shell}").out for shell in ("bash", "zsh", "fish"))
    assert cli("completions").code == 2


@pytest.mark.parametrize("more", ["--json --format csv", "--explain --format csv", "--cite --format value"])
def test_output_options_that_disagree_are_refused(cli, more):
    assert cli(f"finite --N 9 --n 99 {more}")[:2] == (2, "")


def test_long_work_shows_a_bar_on_a_terminal_and_loses_no_point(cli, monkeypatch):
    quiet = cli("finite --N 9 --n 10..1e4 --format value").out
    monkeypatch.setattr(terminal, "QUIET_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("FORCE_COLOR", "1")
    reply = cli("finite --N 9 --n 10..1e4 --format value")
    terminal.TRACKER.set(None)
    assert (reply.out, "Sweeping" in reply.err) == (quiet, True)
