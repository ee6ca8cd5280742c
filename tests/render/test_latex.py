"""All our LaTeX is well formed, by a checker that knows the little of LaTeX that we use. It needs no TeX."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from samples import answer, questions

import pacbound
from pacbound.render.symbols import SYMBOLS
from pacbound.render.tex import escape

NASTY = r"=SUM(1)|[bold]\input{x}$_%#&~^<b>é模"
RULES = {"toprule", "midrule", "bottomrule", "endhead"}
IN_TEXT = """bigskip medskip smallskip noindent footnotesize par parbox linewidth raggedleft raggedright strut
    texttt textbackslash textasciitilde textasciicircum textendash"""
IN_MATH = """, | le ge approx times cdot div pm propto infty surd sum bullet dots leftarrow langle rangle lceil rceil
    lfloor rfloor left right hat frac sqrt choose mathrm ln log exp min max beta gamma delta varepsilon kappa lambda mu
    pi rho sigma varphi Gamma Delta Lambda Phi"""
TOKEN = re.compile(r"\\begin\{\w+\}\{[lr]+\}|\\(?:end|cite)\{[\w,]+\}|\\[A-Za-z]+|\\.|.", re.S)
LINES = [
    "finite --losses nasty.csv --lower-is-better --explain",
    "finite --losses nasty.csv --lower-is-better --compare",
    "holdout --losses sites.csv --per site --two-sided --min-accuracy 60%",
    "holdout --losses sites.csv --where 'site=b_&'",
    "holdout --n 1000 --errors 70 --min-accuracy 98%",
    "holdout --accuracy 95% --risk 8% --power 0.9",
    "finite --N 9 --n 1e6 --delta 1e-400",
    "finite --N 9 --n 1e6 --eps 0.1",
    "finite --N 2^100 --n 9 --eps 0.01",
    "finite --n 1e4 --eps 0.1 --solve N",
    "finite --N 10..1e9 --n 100..1e18",
    "vc --d 10 --n 5k --growth sauer",
    "vc --d 10 --n 5k --growth exp",
    "compress --k 9 --n 10..1e3 --compare",
    "compress --k 5 --n 900 --errors 0 --compare",
    "simulate --class 9 --n 9 --trials 9",
    "need 'halfspace(20)' --eps 0.05,0.1",
    "need 973 --eps 0.1 --kind error --compare --explain --formula 'a_$b=1/n'",
    "versus --n 899 --fixed 16 --broken 4",
    "versus --n 899,2000 --fixed 16 --broken 4 --max-regression 1%",
    "versus --fixed 3% --broken 1% --power 0.8",
    "formula 'a_$b=sqrt(binom(n, c_1)/2^n)' --set c_1=2 --n 9",
    "formula 'min(kl_inverse(0.1, t/n), binomial_inverse(1, n, t))^2^1 + log2(n)/exp(pi)' --n 99",
    "batch batch.jsonl",
]


def check(latex):
    """Raises AssertionError at an unknown command or character, an open group, or a row of the wrong length."""
    opened, columns, cells, scripts = [], 0, 1, [set()]
    tokens = TOKEN.findall(re.sub(r"(?m)^%.*\n", "", latex))
    for before, token, after in zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False):
        modes = [x for x in opened if x != "{"]
        in_math, name = bool(modes) and modes[-1] in ("$", r"\["), token[1:]
        if token == "{":
            opened.append("mbox" if before == r"\mbox" else "{")
            scripts.append(set())
        elif token == "}":
            assert opened[-1:] in (["{"], ["mbox"]), "a brace closes nothing"
            del opened[-1], scripts[-1]
        elif token in ("$", r"\]") and in_math:
            assert opened.pop() == token.replace("]", "["), "mathematics ends inside a group"
        elif token in ("$", r"\["):
            assert not in_math, "mathematics begins twice"
            opened.append(token)
        elif token.startswith(r"\begin{"):
            environment, kinds = re.fullmatch(r"\\begin\{(\w+)\}\{(.*)\}", token).groups()
            assert environment in ("tabular", "longtable")
            assert environment == "tabular" or "longtable" in latex.partition(token)[0], "its package is not named"
            opened.append(environment)
            columns = len(kinds)
        elif token.startswith(r"\end{"):
            assert opened[-1:] == [token[5:-1]], "an environment ends out of turn"
            opened.pop()
        elif token in ("&", r"\\") or name in RULES:
            assert opened[-1:] in (["tabular"], ["longtable"]), f"{token} outside a table"
            assert token != r"\\" or cells == columns, "a row of the wrong length"
            cells = cells + 1 if token == "&" else 1
        elif token in "^_":
            assert in_math, f"{token} in text"
            assert token not in scripts[-1], "two scripts on one symbol"
            scripts[-1].add(token)
        elif token.startswith("\\"):
            is_anywhere = name in {*"&%$#_{}", "mbox"} or (name.startswith("cite{") and not in_math)
            assert is_anywhere or name in (IN_MATH if in_math else IN_TEXT).split(), f"{token} is unknown here"
        else:
            allowed = r"[ -~\n]" if in_math else r"(?![<>|\"])[ -~\nß-öø-ýÿÀ-ÖØ-Ý]"
            assert token not in "#%" and re.fullmatch(allowed, token), f"{token!r} cannot be set"
        ends_script = token in ("^", "_", "}") or before in ("^", "_")
        if (token != "{" and not ends_script) or (token == "}" and before == "{"):
            scripts[-1].clear()
        assert not (in_math and token == after == "\n"), "a paragraph ends in mathematics"
    assert not opened, f"{opened} is left open"


@pytest.mark.parametrize(
    "latex",
    [
        "{a", "a}", "$a", "${a$}", r"\[ a $", "a_b", "5% b", "a & b", "#", "ε", "$é$", "a < b", r"\le", r"$\oops$",
        r"\input{x}", "$a^2^3$", "$a^{2}^{3}$", r"$\mbox{a_b}$", r"\begin{tabular}{lr} a \\ \end{tabular}",
        r"\begin{tabular}{l} a & b \\ \end{tabular}", r"\begin{tabular}{l} a \\",
        r"\begin{longtable}{l}\end{longtable}",
    ],
)  # fmt: skip
def test_the_checker_finds_each_kind_of_fault(latex):
    with pytest.raises(AssertionError):
        check(latex)


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("nasty.csv").write_text(f"{NASTY},other\n" + "0,1\n0,0\n" * 20, "utf-8")
    Path("sites.csv").write_text("site,loss\n" + "[a],0\n[a],0\n[a],1\nb_&,0\n" * 30)
    lines = [
        {"command": "finite", "N": 1024, "eps": 0.1, "remarks": NASTY},
        {"command": "finite", "n": 1000},
        {"command": "versus", "n": 899, "fixed": 16, "broken": 4},
        {"command": "need", "d": 21, "eps": 0.1, "kind": "gap"},
    ]
    Path("batch.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("line", LINES)
def test_every_kind_of_output_is_well_formed(cli, files, line):
    latex = cli(f"{line} --format latex").out
    assert latex
    check(latex)
    assert set(re.findall(r"U\+\w{4,}", latex)) <= {"U+6A21"}  # the user's; all our own symbols are known


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="it needs pdflatex")
def test_the_usual_tables_fit_the_page_of_an_article(cli, files):
    lines = [
        "finite --N 1024 --n 5000 --emp 0.05 --compare",
        "vc --d 10 --n 5k --emp 0.05 --compare",
        "vc --d 10 --n 1k..100k --compare",
        "pacbayes --kl 500 --n 1k..100k --emp 0.02 --compare",
        "finite --N 10..1e4 --n 100..1e6",
        "need --d 21 --n 1000",
        "need --d 21 --eps 0.05,0.1",
        "holdout --losses sites.csv --per site --two-sided",
    ]
    tables = "\n".join(cli(f"{line} --format latex").out for line in lines)
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    Path("paper.tex").write_text(f"{start}\n{tables}\\end{{document}}\n")
    log = subprocess.check_output(["pdflatex", "-interaction=nonstopmode", "paper.tex"])
    assert rb"Overfull \hbox" not in log


def test_the_paragraph_of_every_theorem_is_well_formed():
    for command, options in questions():
        latex = pacbound.to_text(answer(command, options), "latex")
        check(latex)
        assert "U+" not in latex, latex


def test_every_symbol_and_every_printable_character_is_well_formed_as_text():
    check(escape(" ".join([*SYMBOLS, *map(chr, range(32, 256)), NASTY])))
