"""A saved result replays to the same claim, or is refused.

tests/saved holds what released versions printed, and the files that they read. It is stored data: add to it, and never
write it again.
"""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

SAVED = Path(__file__).parents[1] / "saved"
FIGURES = ("n", "log_delta", "emp", "risk_lower", "change", "lower", "upper", "p_value")
WORDS = ("command", "method", "kind", "holds", "verdict", "better")


@pytest.fixture(autouse=True)
def beside_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAVED, tmp_path / "saved"))


@pytest.fixture
def replay(cli):
    def run(text):
        Path("again").write_text(text, "utf-8")
        return [json.loads(line) for line in cli("batch again").out.splitlines()]

    return run


def why_refused(saved):
    """What the refusal must say, or nothing if the result must replay."""
    inputs, assumed = str(saved["inputs"]), str(saved.get("assumptions"))
    if "'losses': '-'" in inputs or "losses=-" in inputs:
        return "cannot read standard input"
    if "rows with" in assumed and "losses" not in inputs:
        return "saved from standard input, without its --where"
    if str(saved.get("delta")) == "0.95":
        return "--confidence 95%"
    if "'max_risk': '95%'" in inputs or "max_risk=95%" in inputs:
        return "not an accuracy"
    return ""


def check_same_claim(saved, now):
    """In a check, schema 1 had the target under `eps` and `risk`, and the bound under `bound_risk`."""
    saved = {key: x for key, x in saved.items() if x not in (None, "")}
    if now["command"] == "need":
        before, after = saved.get("kinds", {}).get("error", saved), now["kinds"]["error"]
        assert (int(before["lower"]), int(before["upper"])) == (after["lower"], after["upper"])
        return
    figures = {key: now[key] for key in FIGURES if key in saved}
    figures |= {key: (now["target"] or now)[key] for key in ("eps", "risk") if key in saved}
    figures |= {"bound_risk": now["risk"]} if "bound_risk" in saved else {}
    if saved.get("solved_for", "eps") != "eps":
        figures["value"] = now["value"]
    assert figures == pytest.approx({key: float(saved[key]) for key in figures}, rel=1e-6)
    assert {key: str(now[key]) for key in WORDS if key in saved} == {k: str(saved[k]) for k in WORDS if k in saved}
    for scope in ("site=a", "clusters are i.i.d."):
        assert (scope in str(saved["assumptions"])) == (scope in str(now["assumptions"]))


@pytest.mark.parametrize("name", sorted(path.name for path in SAVED.glob("schema-1*")))
def test_each_result_of_schema_1_makes_the_same_claim_or_is_refused(replay, validate, name):
    text = Path(name).read_text("utf-8")
    saved = csv.DictReader(io.StringIO(text)) if name.endswith("csv") else map(json.loads, text.splitlines())
    for before, now in zip(saved, replay(text), strict=True):
        validate(now)
        if reason := why_refused(before):
            assert reason in now["error"]["message"]
        else:
            assert "error" not in now, before["inputs"]
            check_same_claim(before, now)


def test_the_migration_states_what_was_taken_for_granted(replay):
    stated = [row["inputs"] for row in replay(Path("schema-1.jsonl").read_text()) if "error" not in row]
    for expected in (
        {"class": "tree(9, depth=2, labels=2)"},
        {"class": "cart(10, nodes=25, labels=2)"},
        {"class": "relu_net(3, 4, 5, labels=2)"},
        {"class": "tree(9, depth=2, labels=3) + 2*tree(4, depth=2, labels=2)"},
        {"formula": "sqrt(min(d, 1, 500)/n)"},
        {"losses": "files/visits.csv", "independent": True, "where": "site=a"},
        {"losses": "files/unnamed.csv", "lower_is_better": True},
        {"losses": "files/pair.csv", "cluster": "task"},
        {"scores": "files/margins.csv", "norm": 1},
    ):
        assert any(expected.items() <= inputs.items() for inputs in stated), expected
    assert not any("cluster" in inputs and "independent" in inputs for inputs in stated)


def test_a_result_of_schema_1_took_each_row_for_one_example(replay):
    Path("words.csv").write_text("id,count,loss\n" + "".join(f"{i},{i * i + 2},0\n" for i in range(200)))
    saved = {"schema": 1, "command": "holdout", "method": "binomial", "inputs": {"losses": "words.csv"}, "n": 200}
    [again] = replay(json.dumps(saved))
    assert (again["inputs"]["n"], again["risk"]) == ("200", pytest.approx(1 - 0.05 ** (1 / 200)))
    assert "how many examples each row" in replay(json.dumps(saved | {"schema": 2}))[0]["error"]["message"]


def test_a_result_of_schema_2_gets_nothing_for_granted(replay):
    line = {"schema": 2, "command": "finite", "inputs": {"class": "tree(9, depth=2)", "n": "5000"}}
    assert "labels=2" in replay(json.dumps(line))[0]["error"]["message"]


@pytest.mark.parametrize("form", ["jsonl", "csv"])
def test_a_file_that_has_changed_is_refused(cli, replay, form):
    saved = cli(f"holdout files/visits.csv --cluster patient --format {form}").out
    assert "error" not in replay(saved)[0]
    path = Path("files/visits.csv")
    path.write_text(path.read_text().replace("a,1", "a,0"))
    assert "no longer gives" in replay(saved)[0]["error"]["message"]


@pytest.mark.parametrize("form", ["jsonl", "csv"])
@pytest.mark.parametrize(
    ("options", "replays"),
    [("--independent", True), ("--independent --where site=a", False), ("--cluster patient", False)],
)
def test_a_result_from_standard_input_never_loses_its_rows_or_clusters(
    cli, replay, monkeypatch, form, options, replays
):
    with open("files/visits.csv") as file:
        monkeypatch.setattr("sys.stdin", file)
        [again] = replay(cli(f"holdout --losses - {options} --format {form}").out)
    if not replays:
        assert "standard input" in again["error"]["message"]
    else:
        assert again["risk"] == cli(f"holdout files/visits.csv {options} --json").json["risk"]
