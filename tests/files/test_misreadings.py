"""Files that could pass for something that they are not. Each is read as it was meant, or refused."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from saving import GUESSES, LABELS, LOSS, MATRIX, N, read, refusal

import pacbound

ORDER = np.random.default_rng(0).permutation(N)
NAMES = [f"q{i}" for i in range(N)]
PAIRS = pd.DataFrame({"label": LABELS, "pred": GUESSES})
MODELS = pd.DataFrame(MATRIX, columns=[*"abc"])
OLD = pd.DataFrame({"loss": LOSS})
NEW = pd.DataFrame({"loss": np.where(np.arange(N) == 3, 0, LOSS)})  # it fixes one, and breaks none
BATCHES = [{"labels": a, "preds": b} for a, b in zip(LABELS.reshape(5, -1), GUESSES.reshape(5, -1), strict=True)]


def counts(*tables, **options):
    details = pacbound.versus(*tables, **options).details
    return details["fixed"], details["broken"]


@pytest.mark.parametrize("second", [PAIRS[9:], PAIRS[9:].iloc[:, ::-1]], ids=["same", "swapped"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("options", [{}, {"success": "pred!=1"}])
def test_joined_files_repeat_their_header(save, second, mark, options):
    path = save(mark + PAIRS[:9].to_csv() + mark + second.to_csv())
    assert "row 10 (line 11) repeats the header" in refusal(read, given=path, **options)


@pytest.mark.parametrize("index", [True, False])
def test_a_second_row_of_names_is_no_example(save, index):
    text = pd.concat({"loss": MODELS[["a", "b"]].set_axis([0, 1], axis=1)}, axis=1).to_csv(index=index)
    assert "of names" in refusal(pacbound.finite, losses=save(text))


@pytest.mark.parametrize(
    "table",
    [
        pd.concat([MODELS, MODELS.agg(["mean", "std"])]),
        pd.concat([MODELS.agg(["mean"]), MODELS]),
        pd.concat([MODELS.set_axis(NAMES), MODELS.mean().to_frame("All").T]),
    ],
    ids=["below", "above", "margins"],
)
def test_a_summary_is_no_example_in_any_format(save, table):
    for given in table, save(table.to_csv(), "csv"), save(table.to_json(orient="split"), "json"):
        assert "summary" in refusal(pacbound.finite, losses=given, lower_is_better=True)


def test_an_id_with_a_hash_is_no_comment(save):
    assert "row 2" in refusal(read, given=save("id,loss\n#1,0\n#2,\n#3,1\n"))


def test_lists_are_not_compared_whole(save):
    for given in BATCHES, save(json.dumps(BATCHES, default=np.ndarray.tolist)):
        assert "--column LABEL,PREDICTION" in refusal(read, given=given)
        assert "holds lists" in refusal(read, given=given, column="preds")
        assert read(given, column="labels,preds", independent=True) == (N, 0.1)
    assert "holds lists" in refusal(read, given=[{"status": ["bad"]}, {"status": ["ok"]}], success="status!=bad")


def test_a_list_of_named_rows_would_lose_its_names():
    right = pd.DataFrame({"correct": 1 - LOSS})
    for given in list(right.itertuples(index=False)), [row for _, row in right.iterrows()]:
        assert "DataFrame" in refusal(read, given=given)


def test_words_are_not_compared_with_numbers():
    assert "Write them alike" in refusal(read, given={"label": ["cat", "dog"], "pred": [0, 1]})
    assert read({"label": [0, 1], "pred": ["0", "unsure"]}) == (2, 0.5)


@pytest.mark.parametrize("name", ["label_smoothing", "{'bootstrap': True}", "flat_index", "label"])
def test_no_model_is_left_out_for_its_name(name):
    table = MODELS.rename(columns={"b": name})
    assert "could be a model" in refusal(pacbound.finite, losses=table, lower_is_better=True, independent=True)


def test_no_model_is_left_out_for_its_blanks():
    table = MODELS.assign(b=MODELS.b[:5])
    assert "row 6 of b" in refusal(pacbound.finite, losses=table, lower_is_better=True, independent=True)


def test_the_labels_are_no_model():
    table = pd.DataFrame({"y_true": LABELS, "svm": GUESSES, "tree": 1 - LABELS})
    assert pacbound.finite(predictions=table, labels=table, independent=True).emp == 0.1
    assert "could each be meant" in refusal(pacbound.finite, predictions=table, labels=LABELS)


def test_predictions_may_be_called_label():
    labels, guesses = (pd.DataFrame({"id": NAMES, "label": x}) for x in (LABELS, GUESSES))
    assert pacbound.holdout(predictions=guesses.iloc[ORDER], labels=labels).emp == 0.1


def test_classes_are_known_by_their_numbers():
    chances = pd.DataFrame({"p1": 0.1 + 0.8 * GUESSES, "p0": 0.9 - 0.8 * GUESSES})
    assert pacbound.holdout(predictions=chances, labels=LABELS).emp == 0.1
    assert "sample holds whole" in refusal(pacbound.holdout, predictions=chances.assign(sample=ORDER), labels=LABELS)


@pytest.mark.parametrize("ids", [NAMES, range(N), range(100, 100 + N)], ids=["words", "from 0", "from 100"])
def test_ids_match_under_any_name(ids):
    old, new = OLD.assign(id=ids), NEW.set_axis(ids).iloc[ORDER]
    assert counts(old.to_dict("list"), new) == (1, 0)
    assert counts(old.to_dict("list"), new.loss.to_dict(), lower_is_better=True) == (1, 0)
    assert counts(old.assign(run_id="a"), new.rename_axis("example_id").reset_index().assign(run_id="b")) == (1, 0)


def test_an_id_is_not_taken_for_a_nested_one():
    old, new = (x.assign(doc_id=range(N), doc=[{"id": 0}] * N).to_dict("records") for x in (OLD, NEW))
    assert counts(old, new[::-1]) == (1, 0)


def test_a_long_table_is_matched_by_an_index_that_was_reset(save):
    table = pd.concat([OLD.assign(model="old"), NEW.assign(model="new").iloc[ORDER]]).reset_index()
    assert counts(save(table.to_csv()), by="model") == (1, 0)


@pytest.mark.parametrize(
    ("shared", "own"),
    [
        ({"question": [*NAMES[1:], "q1"]}, {}),
        ({"time": np.arange(N) / 7}, {}),
        ({"site": np.arange(N) % 4}, {}),
        ({"question": NAMES}, {"idx": range(N)}),
    ],
    ids=["a question twice", "fractions", "few values", "an id that counts"],
)
def test_rows_in_another_order_are_not_matched_by_row(shared, own):
    old, new = OLD.assign(**shared), NEW.assign(**shared).iloc[ORDER]
    tables = [x.assign(**own).to_dict("list") for x in (old, new)]
    assert "not the same examples" in refusal(lambda: counts(*tables, independent=True))


def test_only_one_index_was_reset(save):
    old, new = save(OLD.to_csv(), "old"), save(NEW.iloc[ORDER].reset_index().to_csv(), "new")
    assert "not the same examples" in refusal(lambda: counts(old, new))


def test_outcomes_do_not_match_rows():
    old, new = {"stars": [1, 2, 3, 4, 5]}, {"stars": [2, 1, 3, 4, 5]}
    assert "matched by row" in pacbound.versus(old, new, higher_is_better=True, loss_range=5).details["read"]


def test_weights_go_by_their_names_and_not_by_their_index():
    weights = [{"index": 0, "model": "b", "w": 1}, {"index": 1, "model": "a", "w": 0}]
    result = pacbound.pacbayes(losses=MODELS[["a", "b"]], lower_is_better=True, mixture=weights)
    assert result.emp == pytest.approx(0.1)


def test_a_score_keeps_its_label():
    scores = GUESSES - 0.5
    asked = {"gamma": 0.1, "d": 2, "norm": 1, "independent": True}
    records = [{"r": {"label": int(y), "score": x}} for y, x in zip(LABELS, scores, strict=True)]
    assert pacbound.margin(scores=records, column="r.score", **asked).emp == 0.1
    table = {"outcome": LABELS, "score": scores, "size": ORDER}
    assert "could be the label" in refusal(pacbound.margin, scores=table, column="score", **asked)


@pytest.mark.parametrize(
    "posterior", [pd.DataFrame({"mu": [1.0], "sigma": [2.0]}), {"mu": pl.Series([1, 2], dtype=pl.Int128)}]
)
def test_a_posterior_is_arrays_by_name(posterior):
    asked = {"n": 100, "emp": 0.1, "prior_sigma": 1, "posterior_sigma": 2}
    assert "array" in refusal(pacbound.pacbayes, posterior=posterior, **asked)


GRADED = pd.DataFrame(MATRIX * 0.5 + np.random.default_rng(0).random(MATRIX.shape) / 100)


@pytest.mark.parametrize(
    "table",
    [
        GRADED.set_axis(["loss", "loss_2", "base"], axis=1),
        GRADED.set_axis(["acc_svm", "decision_tree", "acc_net"], axis=1),
        MODELS.set_axis(["loss_a", "loss_b", "base"], axis=1).assign(base=[None, *LOSS[1:]]),
        pd.DataFrame({"label": LABELS, "pred_a": GUESSES, "pred_b": 1 - LABELS, "base": 1 - GUESSES}),
    ],
    ids=lambda table: ",".join(table),
)
def test_a_column_beside_named_models_may_be_one_more(table):
    assert "--N 2" in refusal(pacbound.finite, losses=table, independent=True)
    assert "could be a model" in refusal(pacbound.pacbayes, losses=table, mixture="uniform", independent=True)
    assert pacbound.finite(losses=table, N=2, independent=True).n == N


def test_a_direction_counts_every_model_and_a_measurement_is_none():
    table = GRADED.set_axis(["loss", "base", "loss_2"], axis=1)
    details = pacbound.finite(losses=table, lower_is_better=True).details
    assert (details["best_model"], details["log_N"]) == ("base", pytest.approx(np.log(3)))
    assert pacbound.finite(losses=table.assign(base=table.base * 900)).details["log_N"] == pytest.approx(np.log(2))


@pytest.mark.parametrize("classes", [[0, 1], ["cat", "dog"]], ids=["numbers", "words"])
@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("gold,resnet_pred\nlabel,pred\n", {}),
        ("resnet,resnet\nlabel,pred\n", {"column": "1,2"}),
        ("label,pred\nclass,class\n", {}),
        ("label,pred\nthe truth,the guess\nunit,unit\n", {}),
        ("label,pred\nclass,class\n", {"success": "pred!=0"}),
    ],
)
def test_a_second_row_of_names_needs_no_index_to_be_seen(save, classes, header, options):
    path = save(header + PAIRS.map(classes.__getitem__).to_csv(index=False, header=False))
    assert "row 1 (line 2)" in refusal(read, given=path, **options)


def test_a_rare_class_in_the_first_row_is_an_example_if_n_says_so():
    table = {"label": ["emu", *["cat"] * 9], "pred": ["fox", *["cat"] * 9]}
    assert "--n 10" in refusal(read, given=table)
    assert read(table, n=10) == read(table | {"pred": ["cat"] * 10}) == (10, 0.1)
    assert read({"label": NAMES, "pred": NAMES}) == (N, 0)


@pytest.mark.parametrize("name", ["count", "n", "Freq", "support", "n_examples", "size", "0", "Anzahl"])
@pytest.mark.parametrize("options", [{}, {"independent": True}])
def test_confusion_counts_are_no_examples(save, name, options):
    path = save(PAIRS.value_counts().rename(name).to_csv())
    assert "--n and --errors" in refusal(read, given=path, **options)


def test_a_tally_is_known_by_its_shape_and_a_row_number_is_no_count():
    sparse = {"label": [*range(10), 0], "pred": [*range(10), 1], "size": [*range(50, 60), 2]}
    assert "size may say" in refusal(read, given=sparse)
    assert "proportion may say" in refusal(read, given=PAIRS.value_counts(normalize=True).reset_index())
    assert read(PAIRS.assign(n=range(1, N + 1), n_samples=5, size=ORDER)) == (N, 0.1)


def test_a_row_of_units_is_seen_above_free_text(save):
    rows = pd.DataFrame({"gold": NAMES, "pred": NAMES, "time": ORDER}).to_csv(index=False, header=False)
    assert "row 1 (line 2)" in refusal(read, given=save(f"gold,pred,time\ntext,text,ms\n{rows}"))


def test_a_count_is_refused_in_every_command_until_n_is_stated():
    table = {"old_loss": [0, 1, 1], "new_loss": [0, 0, 1], "margin": [1, -1, 0.5], "count": [90, 7, 3]}
    assert "count may say" in refusal(read, given=table, column="old_loss")
    assert "count may say" in refusal(lambda: counts(table))
    assert "count may say" in refusal(pacbound.margin, scores=table, norm=1, d=1, gamma=0.1)
    assert read(table, column="old_loss", n=3, independent=True) == (3, 2 / 3)
    assert read(PAIRS.assign(count=1, token_count=ORDER)) == (N, 0.1)


@pytest.mark.parametrize("name", ["rank", "position"])
def test_each_model_s_own_ranking_matches_no_rows(name):
    old, new = OLD.assign(**{name: ORDER + 1}), NEW.assign(**{name: np.roll(ORDER, 1) + 1})
    assert f"if {name} is an id" in refusal(lambda: counts(old, new))
    assert f"if {name} is an id" in refusal(lambda: counts(old.to_dict("list"), new.to_dict("list")))
    assert counts(old.set_axis(NAMES), new.set_axis(NAMES).iloc[ORDER]) == (1, 0)
    assert counts(old.assign(text=NAMES), new.assign(text=NAMES).iloc[ORDER].reset_index(drop=True)) == (1, 0)


def test_a_rank_within_each_query_matches_no_rows():
    queries = np.arange(N) // 3
    old, new = OLD.assign(query=queries, rank=np.arange(N) % 3), NEW.assign(query=queries, rank=-np.arange(N) % 3)
    assert "rank" in refusal(lambda: counts(old, new, independent=True))


def test_ids_that_repeat_leave_the_rest_to_the_index():
    old, new = (x.assign(task_id=np.arange(N) // 5) for x in (OLD, NEW))
    assert counts(old, new.iloc[ORDER], independent=True) == (1, 0)


def test_two_models_may_give_each_answer_equally_often():
    truth = np.array([*"abc"] * 10)
    old, new = truth.copy(), truth.copy()
    old[[0, 1, 2]], new[[3, 4]] = [*"bca"], [*"ba"]
    tables = [{"output": x, "correct": x == truth} for x in (old, new)]
    assert counts(*tables, independent=True) == (3, 2)
    shuffled = {name: cells[ORDER] for name, cells in tables[1].items()}
    assert "not the same examples" in refusal(lambda: counts(tables[0], shuffled, independent=True))


def test_a_few_rows_out_of_order_are_not_taken_for_answers():
    old, new = (x.assign(site=np.arange(N) % 4) for x in (OLD, NEW))
    swapped = new.iloc[[*range(6), 7, 6, *range(8, N)]].reset_index(drop=True)
    assert "not the same examples" in refusal(lambda: counts(old, swapped, independent=True))
