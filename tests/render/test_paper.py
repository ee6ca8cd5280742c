"""Output that goes into a paper as it is: tables that say what they are about, paragraphs, rounding and warnings."""

import ast
import csv
import io
import json
import re
from math import log, sqrt
from pathlib import Path

import numpy as np
import pytest

import pacbound
from pacbound.bounds.vc import GROWTH
from pacbound.render.symbols import SYMBOLS

BATCH = [
    {"command": "finite", "N": 1024, "eps": 0.1},
    {"command": "pacbayes", "kl": 5144, "n": "55k", "emp": 0.028, "mc_samples": 150000, "mc_delta": 0.01},
    {"command": "holdout", "n": 300, "accuracy": "281/300", "two_sided": True},
    {
        "command": "vc",
        "class": "cart(10, nodes=25, labels=2)",
        "n": 500,
        "errors": 7,
        "srm": True,
        "method": "vapnik-tight",
    },
    {"command": "finite", "n": 1000},
    {"command": "versus", "n": 899, "fixed": 16, "broken": 4},
    {"command": "versus", "n": 500000, "fixed": 160, "broken": 140, "delta": 0.01},
    {"command": "need", "d": 21, "eps": 0.1, "kind": "gap"},
    {"command": "need", "class": "halfspace(20)", "eps": 0.1, "delta": 0.01, "kind": "gap"},
]
COIN = "no better than a coin"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("batch.jsonl").write_text("".join(json.dumps(line) + "\n" for line in BATCH))
    Path("sites.csv").write_text("site,loss\n" + "a,0\na,0\na,1\nb_&,0\n" * 30)
    np.savez("posterior.npz", mu=np.full(8, 2.0), sigma=np.ones(8))  # a KL of 8 × 2²/2 from the standard normal


def printed(latex):
    """What reaches the page."""
    return " ".join(line for line in latex.splitlines() if not line.startswith("%"))


TABLES = {
    "pacbayes --kl 5144 --n 1k..10k --emp 0.028": [r"$\delta$ = 0.05", "KL = 5,144", "0.028", "McAllester"],
    "pacbayes --kl 9 --n 55k --emp 0.1 --delta 0.035 --mc-samples 1e3 --compare": [
        r"$\delta$ = 0.035",
        "n = 55,000",
        "posterior draws m = 1,000",
    ],
    "pacbayes --posterior posterior.npz --prior-sigma 1 --n 1k,2k": ["KL = 16"],
    "finite --N 2 --errors 7 --anytime --two-sided --n 7,3000,1e15": ["errors 7", "two-sided"],
    "finite --N 10,1000 --n 1..100 --tried 3": ["Each cell is the gap", "vacuous", "attempts J = 3"],
    "compress --k 5 --n 900 --errors 0 --compare": ["k = 5", "Pick-to-Learn also assumes"],
    "holdout --losses sites.csv --per site --delta 0.01": [r"$\delta$ = 0.01", "hold together", "groups by site"],
    "need --d 21 --eps 0.05,0.1 --kind gap": ["VC dimension 21", r"$\delta$ = 0.05", "``at least''"],
    "versus --n 899,2000 --fixed 16 --broken 4": [r"$\delta$ = 0.05", "fixed 16", "minus the old"],
    "batch batch.jsonl": ["N = 1,024", "KL = 5,144", "$21$", "halfspace(20)"],
}


@pytest.mark.parametrize("line", TABLES)
def test_a_latex_table_prints_its_inputs_and_leaves_the_float_to_the_user(cli, line):
    page = printed(cli(f"{line} --format latex").out)
    assert [words for words in TABLES[line] if words not in page] == []
    assert r"\begin{tabular}" in page
    assert r"\begin{table}" not in page
    assert r"\caption" not in page


def test_the_decimal_points_line_up_in_the_terminal(cli):
    rows = cli("finite --N 200 --n 5..100 --accuracy 95%").out.splitlines()[3:8]  # from 3.92% to 74.63%
    assert len({row.rindex(".") for row in rows}) == 1


def test_every_format_says_what_the_ratio_divides(cli):
    line = "finite --N 200 --n 360 --accuracy 95% --compare"
    assert "risk ÷ hoeffding" in cli(line).out
    assert "bound on the risk (1 − accuracy) by that of hoeffding" in cli(line).words
    assert "by that of Hoeffding's inequality" in cli(f"{line} --format markdown").out
    assert "by that of Hoeffding's inequality" in printed(cli(f"{line} --format latex").out)
    row = next(csv.DictReader(io.StringIO(cli(f"{line} --format csv").out)))
    assert (row["ratio_of"], row["ratio_to"]) == ("risk", "hoeffding")
    assert float(row["ratio"]) == pytest.approx(float(row["risk"]) / (0.05 + sqrt(log(4000) / 720)))
    assert cli("finite --N 200 --eps 0.1 --compare --json").json[0]["details"]["ratio_of"] == "n"
    assert "n ÷ hoeffding" in cli("finite --N 200 --eps 0.1 --compare").out


PARAGRAPHS = {
    "pacbayes --kl 5144 --n 55k --emp 0.028 --delta 0.035": [
        r"probability at least $96.5\%$",
        r"every posterior $Q$ with $\mathrm{KL}(Q \,\|\, P) \le 5{,}144$ and $\hat{L}(Q) = 0.028$ satisfies",
    ],
    "pacbayes --kl 9 --n 5k --emp 0.1 --mc-samples 1e3": ["$m = 1{,}000$ draws", "A tenth of", "and the random draws"],
    "pacbayes --kl 2 --n 5k --emp 0.1 --vote": [r"\hat{L}(Q) = 0.1", r"L(\mathrm{MV}_Q) \le", "not the vote's own"],
    "pacbayes --kl 2 --n 5k --tandem 0.03": [r"\hat{T}(Q) = 0.03", r"$\hat{T}$ the tandem loss"],
    "pacbayes --kl 800bits --n 5k": [r"the observed $\mathrm{KL}(Q \,\|\, P) \approx 554.6$"],  # 800 ln 2 = 554.52
    "finite --N 9 --n 1M --subsample 3000 --errors 30": ["$m = 3{,}000$ of the examples", "final hypothesis $h$ with"],
    "vc --class 'cart(10,nodes=5,labels=2)' --srm --n 50k": [
        "Consider trees with 5 splits",
        "2 labels;",
        "after training",
    ],
    "vc --n 100k --eps 0.1 --solve d": [r"has VC dimension $d \le"],
    "holdout --n 300 --errors 3 --anytime": ["at every sample size at once", "on $n = 300$ examples"],
    "holdout --losses sites.csv --per site --group b_&": ["among the groups", r"to the examples with site = b\_\&."],
    "holdout --n 1000 --errors 7 --max-risk 2%": ["This meets the requirement of a risk of at most $0.02$."],
    "holdout --n 100 --errors 1 --max-risk 2%": ["This does not establish a risk of at most $0.02$."],
    "holdout --n 1000 --errors 70 --min-accuracy 98%": [r"an accuracy of at least $98\%$ fails."],
    "finite --N 1 --n 100 --eps 0.1": [r"at least $86.46\%$"],  # δ = e⁻² = 0.135335
    "formula 'sqrt(d*t/n)' --set d=10 --eps 0.1": ["Here $d = 10$.", r"$1 - \delta = 95\%$"],
    "versus --n 899 --fixed 16 --broken 4": ["corrects $16$", "So the new model is the better one."],
}


@pytest.mark.parametrize("line", PARAGRAPHS)
def test_a_paragraph_reads_as_an_author_would_write_it(cli, line):
    page = printed(cli(f"{line} --format latex").out)
    assert [words for words in PARAGRAPHS[line] if words not in page] == []
    assert not re.search(r"1 - 0\.|this KL|--|oob|labels=|pacbound", page)


@pytest.mark.parametrize("growth", GROWTH.choices)
def test_a_paragraph_says_which_bound_on_the_growth_function_was_asked_for(cli, growth):
    bound = {"sauer": r"\sum_{i \le d} {M \choose i}", "exp": "(eM/d)^d", "poly": "M^d + 1"}[growth]
    page = printed(cli(f"vc --d 10 --n 5k --growth {growth.upper()} --format latex").out)
    assert f"the growth function is bounded by ${bound}$" in page
    assert "growth" not in cli("vc --d 10 --n 5k --format latex").out


@pytest.mark.parametrize(
    ("asked", "is_marked"),
    [
        ("--eps 0.1 --compare", False),
        ("--n 1e6 --compare", False),
        ("--n 20 --compare", True),  # only looser theorems are vacuous
        ("--n 20", False),
        ("--n 20 --formula 30/n", True),
    ],
)
def test_need_explains_the_star_only_if_a_row_has_one(cli, asked, is_marked):
    reply = cli(f"need 973 --kind gap {asked}")
    assert bool(re.search(r"[0-9]\*$", reply.out, re.MULTILINE)) == is_marked
    assert ("* marks a vacuous bound." in reply.words) == is_marked


def test_a_paragraph_keeps_its_warnings_as_comments(cli):
    assert "\n% Vacuous: no risk can be above 1" in cli("finite --N 200 --n 3 --format latex").out


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "csv --digits 4", "json --digits 4"])
def test_a_measured_error_is_rounded_up(cli, form):
    assert "0.06334" in cli(f"holdout --n 300 --errors 19 --format {form}").out  # 0.063333…


def test_a_sentence_says_that_it_rounded_what_was_measured(cli):
    assert "as measured (0.06334, rounded up)" in cli("holdout --n 300 --errors 19").words
    assert "as measured (93.666%, rounded down)" in cli("holdout --n 300 --accuracy 281/300").words
    assert "test error is 0.06 has" in cli("holdout --n 300 --errors 18").words
    assert cli("holdout --n 300 --errors 19 --json").json["emp"] == 19 / 300


def test_both_models_errors_are_rounded_up(cli):
    Path("pair.csv").write_text("loss_old,loss_new\n" + "1,0\n0,0\n0,0\n" * 10)
    assert "old model's risk 0.3334" in cli("versus --losses pair.csv").words


def test_a_solved_empirical_risk_is_a_limit_and_is_rounded_down(cli):
    line = "finite --n 1000 --N 10 --risk 0.1 --solve emp"  # 0.1 − √(ln 200/2000) = 0.04853002
    assert "whose empirical risk is 0.04853 has" in cli(line).words
    assert r"\hat{L}(h) \le 0.04853$" in cli(f"{line} --format latex").out
    assert cli(f"{line} --json --digits 4").json["emp"] == 0.04853


def test_a_vacuous_answer_stays_in_accuracy(cli):
    line = "finite --N 200 --accuracy 95% --n 3"  # 0.05 + √(ln 4000/6) = 1.22573
    assert "true accuracy ≥ 0% ◀" in cli(line).words
    assert "risk" not in cli(line).out
    assert "risk" not in cli(f"{line},300").out
    assert r"A(h) \ge 0\%" in cli(f"{line} --format latex").out
    assert "guessing already has an accuracy of 90%" in cli(f"{line}0 --baseline 0.1").words


@pytest.mark.parametrize(
    "line",
    [
        "pacbayes --kl 50 --n 5k --emp 0.028 --mc-samples 1000 --vote --priors 4",
        "pacbayes --kl 2 --n 5k --tandem 0.03",
        "vc --class 'relu_net(3, 4, 5, 6, labels=2)' --srm --n 50k --errors 100",
        "finite --N 100 --n 1e5 --subsample 1000 --errors 7",
        "holdout --losses sites.csv --per site --group a",
        "holdout --n 1000 --errors 7",
    ],
)
def test_an_explanation_gives_each_figure_once(cli, line):
    text = cli(f"{line} --explain").out.partition("Your numbers")[2]
    figures = re.findall(r"^  (?!total|q = |T  )(?:.*?)  +(-?[0-9]+\.[0-9]+)$", text, re.MULTILINE)
    assert len(figures) > 3
    assert len(set(figures)) == len(figures)
    assert text.count("before seeing the data") == 1


def test_every_symbol_that_is_printed_has_a_spelling():
    used = set()
    for path in Path(pacbound.__file__).parent.rglob("*.py"):
        if path.parent.name not in ("bounds", "common", "solver", "render", "need", "classes", "files"):
            continue  # the readers also name characters that they only accept
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        texts = (x.value for x in nodes if isinstance(x, ast.Constant) and id(x) not in docstrings)
        if path.name not in ("tex.py", "symbols.py"):
            used.update(*(text for text in texts if isinstance(text, str)))
    assert {c for c in used if not c.isascii() and c.isprintable()} - SYMBOLS.keys() == set()


@pytest.mark.parametrize("copies", [1, 80])  # a long table is laid out without Rich
def test_a_batch_fits_80_columns(cli, copies):
    Path("long.jsonl").write_text("".join(json.dumps(line) + "\n" for line in [*BATCH[:5] * copies, *BATCH[5:]]))
    reply = cli("batch long.jsonl --format table")
    assert max(map(len, reply.out.splitlines())) <= 80
    assert all(words in reply.out for words in ("497", "mc-samples = 150,000", "accuracy ≥", "line 5"))


def test_a_bare_comparison_does_not_name_methods_that_only_lack_an_option(cli):
    assert cli("pacbayes --kl 5 --n 900 --emp 0.1 --delta 0.05 --compare --format value").err == ""
    assert (
        "catoni: This method needs --C"
        in cli("pacbayes --kl 5 --n 900 --emp 0.1 --method kl,catoni --format value").err
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("margin --d 30 --gamma 0.1 --n 400 --emp 0.02", f"With 2 labels, a risk of 0.5 or more is {COIN}."),
        ("vc --class 'halfspace(9)' --n 2500 --accuracy 95%", f"With 2 labels, an accuracy of 50% or less is {COIN}."),
        ("vc --d 10 --n 150 --method one-inclusion", f"With 2 labels, a risk of 0.5 or more is {COIN}."),
        ("finite --class 'tree(9, depth=2, labels=3)' --n 99 --emp 0.5", "a risk of 2/3 or more is no better than"),
        ("holdout --n 100 --errors 42", f"If there are 2 labels, a risk of 0.5 or more is {COIN}."),
    ],
)
def test_a_bound_that_guessing_matches_draws_a_warning(cli, line, words):
    reply = cli(f"{line} --json")
    assert (reply.code, reply.json["vacuous"]) == (0, False)
    assert 0.5 < reply.json["risk"] < 1
    assert words in reply.json["warnings"][0]
    assert words in cli(line).words
    assert "no better" not in cli(f"{line} --baseline 0.999").words


@pytest.mark.parametrize(
    "line",
    [
        "holdout --n 100 --errors 41",  # Clopper and Pearson's limit is 0.497
        "holdout --n 100 --errors 70",  # there must be many labels
        "holdout --n 100 --emp 0.45 --method kl",  # the loss may be graded
        "holdout --n 1000 --errors 7 --max-risk 0.5",  # only the target is as high
        "finite --class 'tree(9, depth=2, labels=3)' --n 999 --emp 0.5",
        "finite --class 'tree(9, depth=2, labels=2)' --n 999 --emp 0.5 --loss-range 2",
        "margin --d 30 --gamma 0.1 --n 40 --emp 0.05",  # it is vacuous
    ],
)
def test_and_no_other_bound_does(cli, line):
    reply = cli(line)
    assert reply.code == 0
    assert "no better" not in reply.words


@pytest.mark.parametrize("points", [5, 400])  # the longer sweep is solved on arrays
def test_a_sweep_warns_of_the_rows_that_a_coin_matches(cli, points):
    line = f"margin --d 30 --gamma 0.1 --n 50..5000 --points {points} --emp 0"
    rows = cli(f"{line} --json").json
    assert [COIN in " ".join(row["warnings"]) for row in rows] == [0.5 <= row["risk"] < 1 for row in rows]
    assert cli(line).words.count(COIN) == 1


@pytest.mark.parametrize("form", ["csv", "value"])
@pytest.mark.parametrize("line", ["finite --N 200 --n 300,3", "batch two.csv"])
def test_the_default_delta_is_the_last_thing_said(cli, line, form):
    Path("two.csv").write_text("command,N,n\nfinite,200,300\nfinite,200,3\n")
    said = cli(f"{line} --format {form}").err.splitlines()
    assert "Vacuous" in said[0]
    assert ["δ was not given" in each for each in said] == [False] * (len(said) - 1) + [True]


def test_in_json_the_advice_comes_before_it(cli):
    vacuous, advice, delta = cli("finite --N 200 --n 3 --json").json["warnings"]
    assert (vacuous[:7], advice[:8], delta[:15]) == ("Vacuous", "From n =", "δ was not given")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("pacbayes --kl 5 --n 1000 --vote --accuracy 97% --min-accuracy 80%", "members' weighted mean error"),
        ("pacbayes --kl 5 --n 1000 --tandem 0.03 --min-accuracy 60%", "tandem loss"),
        ("margin --d 3 --gamma 0.1 --n 4000 --accuracy 97%", "margin error"),
        ("compress --k 3 --n 4003 --accuracy 97%", "loss on the examples not kept"),
    ],
)
def test_only_the_subjects_own_error_is_called_its_measured_accuracy(cli, line, words):
    table, paragraph = cli(line).words, cli(f"{line} --format latex").words
    assert f"{words} q 0.03 " in table
    assert f"whose {words} is 0.03 has true accuracy ≥" in table
    assert "= 0.03$ satisfies" in paragraph
    assert "measured accuracy" not in table + paragraph + cli(f"{line} --delta 0.1,0.01 --format latex").words


@pytest.mark.parametrize(
    "line", ["holdout --n 1000 --errors 70 --max-risk {}", "versus --n 899 --fixed 4 --broken 60 --max-regression {}"]
)
def test_the_two_limits_of_a_failed_gate_are_not_passed_off_as_an_interval(cli, line):
    assert "on its own, and not both together" in cli(line.format("1%")).words
    assert "on its own" not in cli(line.format("20%")).words


def test_the_tandem_bound_spends_twice_the_divergence(cli):
    told = cli("pacbayes --kl 5 --n 1000 --tandem 0.03 --explain --json").json["details"]["explanation"]
    assert sum(item["nats"] for item in told["nats"]) == pytest.approx(2 * 5 + log(2 * sqrt(1000)) + log(20))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "With probability at least 95%, all the groups' bounds hold together: δ is split 2 ways."),
        ("--compare", "For any one method, with probability at least 95%, all the groups' bounds hold together"),
        ("--delta 0.1,0.01", "For any one δ, with probability at least 1 − δ, all the groups' bounds hold together"),
        ("--confidence 99%,90%", "For any one confidence, with probability at least 1 − δ, all the groups' bounds"),
        ("--where site=a", "With probability at least 95%, the bound holds for the one group."),
    ],
)
def test_every_table_of_groups_says_which_bounds_hold_together(cli, options, words):
    assert words in cli(f"holdout --losses sites.csv --per site {options}").words


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("versus --losses pair.csv", "minus the old one's on the examples with site"),
        ("pacbayes --losses pair.csv --beta 1", "every posterior with the given KL on the examples with site"),
    ],
)
def test_a_claim_about_some_rows_names_them(cli, line, words):
    Path("pair.csv").write_text("site,loss_old,loss_new\n" + "a,1,0\na,0,0\nb,0,0\n" * 10)
    assert words in cli(f"{line} --where site=a").words
    assert "confined to the examples with site" in printed(cli(f"{line} --where site=a --format latex").out)


def test_a_batch_does_not_put_an_eps_under_the_heading_of_an_n(cli):
    Path("both.csv").write_text("command,N,kind,eps,n\nneed,1024,gap,0.1,\nneed,1024,gap,,1000\n")
    top, _, sized, bounded = cli("batch both.csv --format markdown").out.splitlines()[2:6]
    sized, bounded = (dict(zip(top.split(" | "), row.split(" | "), strict=True)) for row in (sized, bounded))
    assert (sized["enough"], sized["proved"], bounded["enough"]) == ("389", "", "")


def test_a_vacuous_group_is_marked(cli):
    assert "vacuous" in cli("holdout --losses sites.csv --per site --baseline 0.4").words


def test_a_hint_calls_a_risk_a_risk(cli):
    assert "Tighter: risk ≤ 0.2187 with" in cli("finite --N 200 --n 900 --method erm --best 0.1 --erm-slack 0.01").words


def test_a_comparison_stars_what_is_vacuous_and_says_what_a_method_also_assumes(cli):
    words = cli("finite --N 200 --n 5 --emp 0.2 --compare").words
    assert "hoeffding gap 0.9108 1.111* 1" in words  # √(ln 4000/10) = 0.91072
    assert "* marks a vacuous bound." in words
    assert "binomial also assumes that the loss is the 0-1 loss." in words


def test_a_batch_states_what_all_its_rows_assume(cli):
    assert "Assumes that the examples are i.i.d. Each row has its own" in cli("batch batch.jsonl --format table").words
