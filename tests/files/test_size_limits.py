"""Tables that are too large, and models that are more than a vector of weights."""

import gzip
import tempfile
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from saving import MATRIX, read, refusal, workbook, written
from scipy import sparse

import pacbound
from pacbound.files import source as sources

FRAME = pd.DataFrame(MATRIX, columns=["a", "b", "c"])
FORMS = {
    "csv": FRAME.to_csv(index=False),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json columns": FRAME.to_json(),
    "parquet": FRAME.to_parquet(),
    "excel": workbook(data=MATRIX),
    "npz": written(np.savez_compressed, MATRIX),
    "array": MATRIX,
    "frame": FRAME,
}


@pytest.mark.parametrize("form", FORMS)
def test_too_many_cells(save, monkeypatch, form):
    monkeypatch.setattr(sources, "MAX_CELLS", 80)
    assert "cells, and the limit is 80" in refusal(read, given=save(FORMS[form]))


@pytest.mark.parametrize("content", [FORMS["parquet"], FORMS["excel"], FORMS["npz"], gzip.compress(b"0\n" * 99)])
def test_too_many_bytes(save, monkeypatch, content):
    monkeypatch.setattr(sources, "MAX_BYTES", 100)
    assert "unpacks to over" in refusal(read, given=save(content))


@pytest.mark.parametrize("delimiter", ",; ")
def test_too_many_columns(save, delimiter):
    assert "1,000,001 columns" in refusal(read, given=save(delimiter.join("0" * 1_000_001)))


def test_a_long_cell_is_one_column(save):
    assert read(save('text,loss\n"' + "a, " * 1_100_000 + '",1\nb,0\n')) == (2, 0.5)


def test_large_arrays_that_are_not_read_do_not_count(save, monkeypatch):
    monkeypatch.setattr(sources, "MAX_CELLS", 80)
    assert read(save(written(np.savez, images=MATRIX, loss=MATRIX[:, 1]))) == (30, 0.1)


def test_running_out_of_memory_is_one_line_and_no_damage(cli, save, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr("pyarrow.parquet.ParquetFile.read", exhausted)
    reply = cli(f"holdout --losses {save(FORMS['parquet'])} --max-risk 0.5")
    assert (reply.code, reply.out, "not enough memory" in reply.err) == (2, "", True)


def test_an_unpacked_copy_is_in_no_folder_so_no_signal_can_leave_it_behind(save, tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    source = sources.Source("--losses", save(gzip.compress(b"loss")))
    with source.open() as file:
        assert (file.read(), list(folder.iterdir())) == (b"loss", [])


@pytest.mark.parametrize(("rows", "d"), [("4\n0\n", 2), ("4 -4\n0 0\n", None)])
def test_a_liblinear_model_must_have_one_column(save, rows, d):
    model = save(f"solver_type L2R_LR\nnr_class 2\nlabel 1 -1\nnr_feature 2\nbias -1\nw\n{rows}")
    if d:
        assert pacbound.margin(scores=[1, 3, 3, 3], weights=model, gamma=0.5, d=d).emp == 0.25
    else:
        assert "one vector" in refusal(pacbound.margin, scores=[1], weights=model)


def test_sparse_weights_are_read_and_a_pipeline_is_told_of_its_scaler(save):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC

    model = LinearSVC()
    model.coef_ = sparse.csr_matrix([[0, 4.0, 0]])
    for weights in (model, model.coef_, save(written(sparse.save_npz, model.coef_))):
        assert pacbound.margin(scores=[1, 3, 3, 3], weights=weights, gamma=0.5).emp == 0.25
    pickled = save(written(np.savez, coef_=model.coef_))
    assert "coef_.toarray()" in refusal(pacbound.margin, scores=[1], weights=pickled)
    assert "fixed in advance" in refusal(pacbound.margin, scores=[1], weights=make_pipeline(StandardScaler(), model))


@pytest.mark.parametrize("form", ["{:.0f}", "{!r}", "{:.18e}"])
def test_a_lone_column_of_numbers_takes_little_more_room_than_its_floats(save, form):
    losses = np.random.default_rng(0).random(500_000).tolist()
    cells = list(map(form.format, losses))
    path = save("loss\n" + "\n".join(cells))
    read([0.5])  # loads the modules
    tracemalloc.start()
    try:
        assert read(path) == (len(cells), pytest.approx(sum(map(float, cells)) / len(cells)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 * 8 * len(cells) + 1e6


def test_a_lone_column_is_still_text_where_it_is_compared(save):
    path = save("grade\n" + "0.500000\n" * 1200 + "0.5\n" * 300)
    assert read(path, success="grade=0.5") == (1500, 0.8)
    labels, guesses = save("label\n" + "7\n" * 1200 + "007\n" * 300, "labels"), save("pred\n" + "7\n" * 1500)
    assert pacbound.holdout(predictions=guesses, labels=labels).emp == 0.2


@pytest.mark.parametrize("last", ["256", "-1", "1_0", "0x1"])
def test_no_cell_far_down_is_forced_into_a_digit(save, last):
    assert "row 1201 " in refusal(read, given=save("loss\n" + "0\n" * 1200 + last))
