"""A user's formula is a theorem like any other."""

import csv
import io
import json
from math import ceil, e, exp, log, sqrt

import numpy as np
import pytest

import pacbound

T = log(20)


def vc(n, d=10):
    inside = (d * log(2 * e * n / d) + log(80)) / n
    return sqrt(inside) if inside >= 0 else np.nan


def test_it_solves_for_each_unknown():
    text = "sqrt((c + t)/(2*n))"
    assert pacbound.formula(text, set={"c": 7}, eps=0.1).n == ceil((7 + T) * 50)
    assert pacbound.formula(text, set="c=7", n=900).eps == pytest.approx(sqrt((7 + T) / 1800), rel=1e-10)
    assert pacbound.formula(text, set=["c=7"], n=900, eps=0.1).log_delta == pytest.approx(7 - 18)
    found = pacbound.formula(text, n=900, eps=0.1, solve="c")
    assert (found.solved_for, found.value) == ("c", pytest.approx(18 - T))
    assert not pacbound.formula(text, set={"c": 7}, n=400, eps=0.1, delta=0.05)
    assert pacbound.formula(text, set={"c": [7, 9]}, n=[[900], [90]]).eps[1, 1] == pytest.approx(sqrt((9 + T) / 180))


def test_a_formula_that_is_falsely_small_or_not_real_for_small_n_is_solved_from_above():
    found = pacbound.formula("sqrt((d*ln(2*e*n/d) + ln(4/delta))/n)", set={"d": 10}, eps=0.1)
    assert vc(found.n) <= 0.1 < vc(found.n - 1)
    most = pacbound.formula("sqrt((d*ln(2*e*n/d) + ln(4/delta))/n)", n=10**5, eps=0.1, solve="d").value
    assert vc(10**5, most) == pytest.approx(0.1)
    assert most < 200  # and not the d near 2en at which it is small again


def test_a_formula_that_holds_early_and_fails_again_is_solved_past_the_last_failure():
    n = pacbound.formula("5/n + 0.2*exp(-ln(n/1e6)^2)", eps=0.1).n
    assert [5 / m + 0.2 * exp(-(log(m / 1e6) ** 2)) <= 0.1 for m in (1000, n - 1, n)] == [True, False, True]


@pytest.mark.parametrize("centre", [3e4, 2e6, 7e8])
def test_a_narrow_bump_is_found(centre):
    assert centre < pacbound.formula(f"sqrt(t/n) + exp(-(ln(n/{centre})/0.03)^2)", eps=0.1).n < 1.1 * centre


def test_an_input_is_found_where_the_formula_fails_at_the_start_of_its_range():
    k = pacbound.compress(formula="sqrt((k*ln(e*n/k) + t)/n)", n=1000, eps=0.3, solve="k").value
    assert [j * log(e * 1000 / j) + T <= 90 for j in (k, k + 1)] == [True, False]
    assert pacbound.formula("(c-5)^2/n", n=100, eps=0.1, solve="c").value == pytest.approx(5 + sqrt(10))
    assert pacbound.formula("sqrt((c - n/500)/n)", n=[100, 1000], eps=0.1, solve="c").value == pytest.approx([1.2, 12])
    delta = pacbound.formula("sqrt(t/n) + delta", n=1000, eps=0.1).delta
    assert (sqrt(-log(delta) / 1000) + delta, delta < 0.01) == (pytest.approx(0.1), True)


@pytest.mark.parametrize(
    ("function", "options", "unread"),
    [
        (pacbound.pacbayes, {"mc_losses": [0.1, 0.2], "kl": 1, "n": 99, "formula": "emp + kl/n"}, "mc_samples"),
        (pacbound.finite, {"losses": [[0, 1], [0, 0], [1, 1]], "formula": "t/n"}, "N"),
        (pacbound.pacbayes, {"losses": [[0, 1], [0, 0], [1, 1]], "beta": "best", "formula": "t/n"}, "kl"),
    ],
)
def test_a_cost_that_a_file_brings_must_be_named(function, options, unread):
    with pytest.raises(pacbound.InputError, match=f"does not pay: it never reads {unread}"):
        function(**options)


def test_a_formula_gets_what_its_twin_in_the_catalogue_gets():
    scored = {"scores": [3.0, 1.0, 0.1], "weights": {"coef_": [3, 4], "intercept_": [1]}, "gamma": 0.3, "radius": 2}
    own = pacbound.margin(**scored, formula="2*radius/(gamma*sqrt(n)) + sqrt(t/(2*n))")
    assert own.risk == pytest.approx(2 / 3 + 2 * sqrt(5) / (0.3 * sqrt(3)) + sqrt(T / 6))
    kept = pacbound.compress(k=200, n=10_000, emp_all=0.3, formula="k/n")
    assert kept.risk == pytest.approx(0.3 * 10_000 / 9800 + 0.02)
    wide = pacbound.bracketing(hypotheses="threshold", scale=0.01, n=1000, formula="scale + log_N/n")
    assert wide.eps == pytest.approx(0.01 + log(101) / 1000)


def test_it_takes_the_commands_numbers_and_its_class():
    own = pacbound.finite(hypotheses="and(20)", n=5000, tried=3, formula="sqrt(ln(N/delta)/(2*n))")
    assert own.eps == pytest.approx(sqrt((20 * log(2) + log(60)) / 10_000))
    assert pacbound.vc(hypotheses="halfspace(4)", n=100, formula="d/n").eps == pytest.approx(0.05)
    assert pacbound.finite(N="2^1e9", n="1e12", formula="log_N/n").eps == pytest.approx(log(2) / 1000)
    seen = pacbound.pacbayes(kl="800bits", errors=20, n=1000, formula="ours=emp + kl/n")
    assert (seen.method, seen.risk) == ("ours", pytest.approx(0.04 + 0.8 * log(2)))


def test_its_statement_says_that_the_theorem_is_the_users(cli):
    words = cli("formula 'log(n)/n' --kind error --n 100").words
    assert "By your own formula, with probability at least 95%, the learner's hypothesis has true risk ≤" in words
    assert "log is the natural logarithm" in words


def test_a_comma_that_may_mark_thousands_is_refused_and_each_offer_answers(cli):
    line = "formula 'sqrt(min(d, {})/n)' --set d=4000 --eps 0.1 --format value"
    reply = cli(line.format("1,500"))
    assert (reply.code, reply.out) == (2, "")
    assert "Write 1500, or 1, 500." in reply.err
    assert [int(cli(line.format(text)).out) for text in ("1500", "1, 500")] == pytest.approx([150_000, 100], abs=1)
    assert pacbound.formula("min(1, 10_000/n)", eps=0.3).n == 33_334


def test_it_joins_comparisons_sweeps_plots_and_latex(cli, tmp_path):
    line = "pacbayes --kl 500 --emp 0.02 --n 1k..1M --formula 'a_$b=2*(kl+t)/n' --formula 'c=sqrt(kl/n)'"
    rows = cli(f"{line} --method 'kl,a_$b' --json").json
    assert {row["method"] for row in rows} == {"kl", "a_$b"}
    assert [row["eps"] for row in rows if row["n"] == 1000 and row["method"] != "kl"] == [pytest.approx(1 + T / 500)]
    assert {row["method"] for row in cli(f"{line} --json").json} == {"c", "a_$b"}
    assert r"a\_\$b" in cli(f"{line} --compare --format latex --plot {tmp_path / 'a.svg'}").out
    assert "PAC-Bayes-kl" in (tmp_path / "a.svg").read_text()
    assert r"\varepsilon = \sqrt{\frac{\mathrm{kl}}{n}}" in cli(
        "pacbayes --kl 5 --n 99 --formula 'sqrt(kl/n)' --format latex"
    ).out.replace("KL", "kl")


@pytest.mark.parametrize("points", [5, 400])
def test_a_set_value_sweeps(cli, points):
    text = cli(f"formula 'sqrt((c + t)/n)' --set c=1..1e6 --points {points} --eps 0.1 --format csv").out
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [int(row["n"]) for row in rows] == [ceil((float(row["set.c"]) + T) * 100) for row in rows]
    assert len(rows) == points


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_a_saved_result_replays(cli, tmp_path, form):
    line = "finite --N 9 --n 99 --formula 'a=c*log_N/n' --formula 'b=k/n' --set c=2 --set k=3 --kind excess"
    (tmp_path / "saved").write_text(cli(f"{line} --format {form}").out)
    rows = [json.loads(row) for row in cli(f"batch {tmp_path / 'saved'}").out.splitlines()]
    assert {row["method"]: row["eps"] for row in rows} == pytest.approx({"a": 2 * log(9) / 99, "b": 3 / 99})
    assert {row["kind"] for row in rows} == {"excess"}


@pytest.mark.parametrize("asked", ["--n 1e15", "--eps 1e-9", "--n 1e6 --eps 1e-4"])
def test_a_formula_that_cancels_is_proved(cli, asked):
    assert cli(f"formula '1 - exp(-(c + t)/n)' --set c=2.5 {asked} --certify --json").json["certified"] == "proved"


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("formula --n 9", 2, ["Give a formula"]),
        ("formula 'sqrt(dd/n)' --n 9", 2, ["dd", "character 6", "--set dd="]),
        ("formula 't/n' --set d=3 --n 9", 2, ["--set d", "only n and t"]),
        ("formula 't/2n' --n 9", 2, ["* is missing in '2n'", "character 4"]),
        ("formula 'min(1, 10,000/n)' --eps 0.1", 2, ["write 10,000 as 10000"]),
        ("finite --class 'quantized(10,000, 4)' --n 9", 2, ["write 10,000 as 10000"]),
        ("formula 't/n' --set n=9", 2, ["Give --n"]),
        ("formula 'd/n' --set d --n 9", 2, ["--set d=10"]),
        ("formula 'd/n' --set d=x --n 9", 2, ["--set d", "not a number"]),
        ("formula '1/n' --n 9 --eps 0.5", 2, ["δ", "--delta"]),
        ("formula 'ln(5 - n)' --n 9", 1, ["no real value"]),
        ("formula 'ln(n/100)' --n 9 --emp 0.3 --max-risk 0.01", 1, ["negative"]),
        ("formula 'c/n' --set c=1,2 --n 9", 2, ["--set c=1 --set c=2"]),
        ("finite --class 'and(3)' --formula 'd/n' --set d=500 --n 9 --compare", 2, ["--set d", "has a meaning"]),
        ("formula '1 + 1/n' --eps 0.1", 1, ["No n up to 1e18"]),
        ("formula 'emp/n' --n 9", 2, ["--emp"]),
        ("finite --N 9 --n 9 --formula 'kl=1/n'", 2, ["kl is a method"]),
        ("finite --N 9 --n 9 --formula 1/n --formula 2/n", 2, ["Name each"]),
        ("finite --N 9 --n 9 --formula 't/n'", 2, ["--N has no effect"]),
        ("finite --N 9 --n 9 --set d=1", 2, ["--formula"]),
        ("finite --N 9 --n 9 --kind gap", 2, ["--formula"]),
        ("holdout --n 9 --two-sided --formula 't/n'", 2, ["--two-sided"]),
        ("pacbayes --kl 5 --n 9 --emp 0.1 --mc-samples 9 --formula 'kl/n'", 2, ["--mc-samples"]),
        ("compress --k 2 --n 9 --srm --formula 'k/n'", 2, ["--srm"]),
    ],
)
def test_a_refusal_points_at_the_cause(cli, line, code, words):
    reply = cli(line)
    assert (reply.code, reply.out) == (code, "")
    assert all(word in reply.err for word in words), reply.err


def test_the_distribution_that_breaks_a_formula_is_that_of_the_limit(cli):
    """The masses of the 20 light points add up to a few times ε, and not to those of some other n."""
    reply = cli("need parity(21) --eps 0.1 --kind error --formula ours=d/(10*n)")
    mass = float(reply.words.partition("Put mass ")[2].split()[0])
    assert 0.1 < 20 * mass < 1


def test_a_formula_that_overflows_floats_is_evaluated_in_full_where_it_misses_its_target():
    text, options = "sqrt(8/n*ln(4*((2*n)^c+1)/delta))", {"set": {"c": 97}}
    assert pacbound.formula(text, n=52705, eps=0.0554, **options).delta == 1
    with pytest.raises(pacbound.NoAnswerError, match=r"still 1\.81e-7"):
        pacbound.formula(text, eps=1e-9, **options)  # √(8·(97·ln 2e18 + ln 80)/1e18) is 1.8093e-7
    told = pacbound.formula(text, eps=0.1, explain=True, **options).details["explanation"]
    assert told["eps"] == pytest.approx(0.1, rel=1e-5)


def test_a_name_that_begins_with_log_is_not_taken_for_an_options_logarithm(cli):
    reply = cli("formula 'sqrt((log_emp+t)/n)' --n 1000 --eps 0.1 --solve log_emp")
    assert "log-emp ≤ 7.004" in reply.words  # 1000 × 0.1² − ln 20
    assert "empirical risk q" not in reply.words
