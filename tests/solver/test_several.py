"""Comparisons, sweeps and plots."""

from math import log, sqrt

import pytest

from pacbound.solver import sweep


def test_a_comparison_is_best_first_within_each_kind(cli):
    rows = cli("finite --N 200 --n 360 --emp 0.05 --compare --json").json
    assert [row["method"] for row in rows[:6]] == ["binomial", "bentkus", "kl", "hoeffding", "erm-tight", "erm"]
    assert all("--losses" in row["error"]["message"] for row in rows[6:])
    assert rows[0]["details"]["ratio"] == pytest.approx(rows[0]["risk"] / (0.05 + sqrt(log(4000) / 720)))
    assert rows[0]["details"]["extra_assumptions"] == ["the loss is the 0-1 loss"]


def test_a_comparison_never_drops_a_cost(cli):
    rows = {row["method"]: row for row in cli("compress --k 5 --n 900 --errors 0 --ordered --compare --json").json}
    assert all(rows[method]["inputs"]["ordered"] for method in ("hoeffding", "kl", "binomial"))
    assert all("--ordered" in rows[method]["error"]["message"] for method in ("stable", "scenario", "p2l"))


def test_a_comparison_says_which_choices_are_free(cli):
    words = cli("pacbayes --kl 5 --n 900 --emp 0.1 --C 1 --compare").words
    assert "kl, quadratic, lambda, mcallester after seeing the data is free" in words
    assert "costs --tried" in words
    assert "soft-erm" not in words  # it only lacks --beta, which nobody gave
    assert "Picking" not in cli("pacbayes --kl 5 --n 900 --beta 1 --compare").words  # there are no data to have seen


def test_methods_can_be_picked_and_a_paper_gets_their_names(cli):
    line = "vc --d 5 --n 1e4..1e5 --method vapnik-tight,ghost"
    assert {row["method"] for row in cli(f"{line} --json").json} == {"vapnik-tight", "ghost"}
    assert "| n | Ghost sample | Vapnik's sharper constant |" in cli(f"{line} --format markdown").out


def test_two_swept_options_make_a_two_way_table(cli):
    rows = [
        line.split("|")[1:-1] for line in cli("finite --N 10,1000 --n 100..500 --format markdown").out.splitlines()[2:7]
    ]
    assert rows[0] == [" n ", " N = 10 ", " N = 1,000 "]
    assert float(rows[4][2]) == pytest.approx(sqrt(log(1000 / 0.05) / 1000), rel=1e-3)


def test_a_plot_asked_in_accuracy_shows_accuracy(cli, tmp_path):
    cli(f"holdout --accuracy 90% --n 10..1e4 --plot {tmp_path / 'a.svg'}")
    assert all(words in (tmp_path / "a.svg").read_text() for words in ("true accuracy", "%"))


def test_two_swept_options_make_a_grid(cli):
    rows = cli("finite --N 10 --N 100 --n 100..500 --json").json
    expected = [sqrt(log(N / 0.05) / (2 * n)) for N in (10, 100) for n in (100, 200, 500)]
    assert [row["eps"] for row in rows] == pytest.approx(expected)


def test_a_point_with_no_answer_says_why_and_the_rest_go_on(cli):
    reply = cli("compress --k 100 --n 0,200,1000 --json")
    assert reply.code == 0
    assert ["error" in row for row in reply.json] == [True, True, False]
    assert reply.json[1]["inputs"]["n"] == "200"
    assert "n > 2k" in cli("compress --k 100 --n 200,1000").words


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--n 1..1e9 --points 2000 --delta 0.001..0.1 --N 5", "1,000,000"),
        ("--n 1..1e9 --points 500000 --N 5 --compare", "1,000,000"),
        ("--n 9 --N 1..1e999999", "1,000,000"),
        ("--n 1..9 --N 1..9 --delta 0.1..0.2", "at most two"),
        ("--n 9 --N 9 --points 5", "range"),
        ("--n 1..x --N 9", "not a number"),
        ("--n 1..9 --N 9 --method bentkus", "--emp"),
    ],
)
def test_a_bad_sweep_is_refused_with_nothing_printed(cli, line, words):
    reply = cli(f"finite {line} --format csv")
    assert (reply.code, reply.out) == (2, "")
    assert words in reply.err


@pytest.mark.parametrize(
    "line",
    [
        "compress --k 20 --errors 3 --n 10..1e5 --points 12 --compare",
        "finite --N 7 --emp 0.07 --n 100..1e4 --two-sided --compare",
        "bracketing --class threshold --emp 0.1 --risk 0.05..0.9 --compare",
        "pacbayes --n 5000 --emp 0.1 --eps 0.001..0.5 --solve kl --method kl",
        "bernstein --class threshold --setting massart --p 0.6..1 --n 500",
        "holdout --n 500 --emp 0.1 --risk 0.05..0.5",
        "holdout --n 10..2000 --errors 3 --population 1000 --delta 0.1..0.9 --max-risk 5%",
        "finite --N 9 --n 1..100 --loss-range 1..5",
        "holdout --n 2k --n 123456789012345678 --accuracy 0.5..1.2 --points 4 --compare",
        "holdout --n 0 --n 0.5 --n 20 --n 2e3 --confidence 0.3 --confidence 0.99999 --errors 1",
        "holdout --n 1000 --population 1000 --errors 200 --min-accuracy 0.5..0.8 --points 31 --linear",
        "holdout --n 1000 --accuracy 0.6..0.9 --points 101 --linear --method bentkus",
        "formula 'sqrt(d/n)' --set d=1 --set d=1e400 --set d=-3 --n 10 --n 100",
    ],
)
def test_a_sweep_on_arrays_gives_what_it_gives_one_at_a_time(cli, monkeypatch, line):
    def keyed(rows):
        return {(row["method"], str(sorted(row["inputs"].items()))): row for row in rows}

    alone = keyed(cli(f"{line} --json").json)
    monkeypatch.setattr(sweep, "ARRAYS_FROM", 1)
    together = keyed(cli(f"{line} --json").json)
    assert alone.keys() == together.keys()
    for key, row in alone.items():
        assert "n" not in row["inputs"] or together[key].get("n") == row.get("n")
        for name in ("error", "assumptions", "warnings", "vacuous", "holds", "solved_for"):
            assert together[key].get(name) == row.get(name)
        assert together[key].get("details", {}).keys() == row.get("details", {}).keys()
        assert (together[key].get("value") or 0) == pytest.approx(row.get("value") or 0, rel=1e-9)


@pytest.mark.parametrize(("suffix", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")])
def test_a_plot_is_written_in_the_format_that_its_name_says(cli, tmp_path, suffix, start):
    path = tmp_path / f"figure.{suffix}"
    assert cli(f"finite --N 200 --n 1..1e4 --emp 0.1 --compare --plot {path}").code == 0
    assert path.read_bytes().startswith(start)
    assert list(tmp_path.iterdir()) == [path]
    assert suffix != "svg" or all(word in path.read_text() for word in ("sample size n", "Bentkus", "vacuous"))


@pytest.mark.parametrize("line", ["--N 9 --n 9", "--N 0 --n 1..9", "--N 1..1e20 --n 1..1e20"])
def test_a_failed_run_leaves_an_existing_plot_alone(cli, tmp_path, line):
    path = tmp_path / "figure.png"
    path.write_text("before")
    assert cli(f"finite {line} --plot {path}")[:2] == (2, "")
    assert path.read_text() == "before"


@pytest.mark.parametrize(
    ("name", "words"), [("absent/figure.png", "no such folder"), ("figure.bmp", ".pdf, .svg or .png")]
)
def test_a_plot_that_cannot_be_written_is_an_error(cli, tmp_path, name, words):
    reply = cli(f"finite --N 9 --n 1..9 --plot {tmp_path / name}")
    assert (reply.code, reply.out) == (2, "")
    assert words in reply.err


def test_a_comparison_never_drops_a_setting_that_widens_the_loss(cli):
    line = "bernstein --N 100 --n 1e4 --setting ls --M 10 --emp 0.5 --sample-variance 0.2 --compare --json"
    assert "--setting" in next(row for row in cli(line).json if row["method"] == "empirical")["error"]["message"]
