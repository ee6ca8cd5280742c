"""The Python functions, their results, and arrays."""

import dataclasses
import doctest
import inspect
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import pacbound
from pacbound import asking, bounds, functions
from pacbound.numerics.arrays import CHUNK


@pytest.mark.parametrize("name", bounds.NAMES)
def test_each_function_takes_exactly_its_commands_options(name):
    function = getattr(pacbound, name.replace("-", "_"))
    keywords = inspect.signature(function).parameters.keys() - {"first", "second"}
    assert {{"hypotheses": "class", "lam": "lambda"}.get(x, x) for x in keywords} == {*bounds.load(name).options}
    assert pickle.loads(pickle.dumps(function)) is function
    with pytest.raises(TypeError, match="detla"):
        function(detla=0.1)


def test_every_public_name_loads_and_no_other():
    assert all(callable(getattr(pacbound, name)) for name in pacbound.__all__)
    assert not hasattr(pacbound, "pose")


def test_python_and_the_command_line_give_the_same_object_and_the_same_message(cli):
    result = pacbound.fast_rate(hypotheses="and(20)", eps="0.05")
    assert result.to_dict() == cli("fast-rate --class 'and(20)' --eps 0.05 --json").json
    with pytest.raises(ValueError, match="--delta") as error:
        pacbound.finite(N=10, n=100, delta=1)
    assert cli("finite --N 10 --n 100 --delta 1").err == f"pacbound: {error.value}\n"


@pytest.mark.parametrize("delta", [0.05, "5%", Fraction(1, 20), np.float64(0.05), np.array(0.05)])
def test_a_number_may_be_of_any_type(delta):
    assert pacbound.finite(N=np.int64(1024), delta=delta, eps=0.1).n == 497


@pytest.mark.parametrize("n", [True, float("nan"), float("inf"), {1: 2}, object(), [], [[1], [1, 2]], 1j, "1..9"])
def test_what_is_not_a_number_is_refused(n):
    with pytest.raises(pacbound.InputError, match="--n"):
        pacbound.finite(N=3, n=n)


def test_a_result_is_frozen_and_pickles():
    result = pacbound.bracketing(hypotheses="threshold", n=100)
    with pytest.raises(AttributeError):
        result.n = 5
    assert pickle.loads(pickle.dumps(result)) == result


def test_a_result_is_an_ordinary_dataclass():
    result = pacbound.finite(N=1024, eps=0.1)
    assert dataclasses.fields(result)[0].name == "command"
    assert dataclasses.replace(result, n=5).to_dict()["n"] == 5
    assert len({hash(pacbound.finite(N=9, n=n)) for n in (1, 2, 3, 3)}) == 3


def test_results_show_in_a_notebook_and_go_into_a_data_frame():
    assert "<b>497</b>" in pacbound.finite(N=1024, eps=0.1)._repr_html_()
    assert (
        "<script>"
        not in pacbound.finite(losses={"<script>": [0, 0, 0], "b": [1, 0, 1]}, lower_is_better=True)._repr_html_()
    )
    arrays = pacbound.finite(N=9, n=[1, 2])
    assert all(repr(arrays.eps.tolist()[1]) in shown for shown in (arrays._repr_html_(), repr(arrays)))
    assert not pacbound.finite(N=1024, n=10, eps=0.1, delta=0.05)
    frame = pd.DataFrame(result.to_dict() for result in pacbound.compare("finite", N=1024, eps=0.1))
    assert frame.set_index("method").loc[["hoeffding", "binomial"], "n"].tolist() == [497, 389]


def test_arrays_and_pandas_columns_broadcast_across_chunks():
    n = pd.Series(np.arange(1, CHUNK + 50))
    result = pacbound.finite(N=[[10], [2**200]], n=n)
    assert result.eps == pytest.approx(np.sqrt(np.log([[200], [20 * 2.0**200]]) / (2 * n.to_numpy())))
    assert result.n.dtype == np.int64
    assert result.delta.shape == result.eps.shape
    assert not result.eps.flags.writeable


def test_an_array_assumes_what_any_of_its_elements_does():
    ranges = pacbound.holdout(n=1000, emp=0.1, method="kl", loss_range=np.repeat([2.0, 1.0], 2 * CHUNK))
    assert "the loss lies in [0, the value given]" in ranges.assumptions
    shares = pacbound.holdout(n=100, emp=np.repeat([0.015, 0.02], 2 * CHUNK))  # 1.5 errors in the first half alone
    assert any("not rounded down" in line for line in shares.assumptions)


def test_an_array_of_accuracies_has_the_errors_that_its_decimals_say():
    right = np.arange(1001)
    accuracies = pacbound.holdout(n=1000, accuracy=right / 1000, population=1000)  # all were seen, so K is k
    assert accuracies.details["most_errors"].tolist() == (1000 - right).tolist()
    long = [26 / 29, 1 / 3, 1 - 1e-13 / 3]
    assert pacbound.holdout(n=29, accuracy=long).emp.tolist() == [float(1 - Fraction(repr(x))) for x in long]


def test_an_array_of_numbers_that_no_float_holds_is_refused():
    with pytest.raises(pacbound.InputError, match=r"At index 1: --set d .* a float can hold"):
        pacbound.formula("ln(d)/n", set={"d": ["2", "1e400"]}, n=100)


def test_an_element_with_no_answer_is_masked():
    result = pacbound.holdout(errors=0, risk=[0.01, 1e-30, 0.1])
    assert result.to_dict()["n"] == [299, None, 29]  # ln 0.05 / ln(1 − risk)
    assert not np.isnan(result.eps.data).any()


def test_inputs_can_be_solved_for_on_arrays():
    assert pacbound.finite(n=[10**4, 10**5], eps=0.05, solve="N").value == pytest.approx([50, 500] - np.log(20))
    assert pacbound.compress(n=[10**4], eps=0.3, solve="k").value.tolist() == [178]
    assert pacbound.finite(N=10, n=[100, 10**6], eps=0.1).log_delta == pytest.approx([0, np.log(10) - 20_000])
    assert pacbound.finite(N=1024, n=[496, 497], eps=0.1, delta=0.05).holds.tolist() == [False, True]
    assert pacbound.finite(N=200, emp=[0.02], risk=0.05, power=0.9, method="binomial").n.tolist() == [913]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"n": [5, 0]}, "At index 1: --n"),
        ({"n": [[5, 6], [7, 1.5]]}, r"At index \(1, 1\): --n"),
        ({"n": 5, "delta": [0.1, np.nan]}, "At index 1: --delta"),
        ({"n": pd.array([5, None])}, "At index 1: --n"),
        ({"n": np.ma.masked_array([5, 6], [False, True])}, "At index 1: --n"),
        ({"n": [9] * (CHUNK + 5) + [2], "errors": 3}, f"At index {CHUNK + 5}: --errors 3 is more than the 2"),
        ({"n": [1, 2], "emp": [0, 0, 0]}, "do not broadcast"),
        ({"n": [1, 2], "certify": True}, "one question at a time"),
    ],
)
def test_a_bad_element_is_named_by_its_index(options, words):
    with pytest.raises(pacbound.InputError, match=words):
        pacbound.finite(N=3, **options)


def test_a_gate_on_arrays_is_true_only_if_every_element_passes():
    assert pacbound.holdout(n=100, errors=[0, 1], max_risk=0.06)
    assert not pacbound.holdout(n=100, errors=[0, 4], max_risk=0.06)
    assert pacbound.holdout(n=100, errors=[0, 40])


@pytest.mark.parametrize("module", [functions, asking], ids=lambda module: module.__name__)
def test_the_examples_in_the_docstrings_run(module):
    failed, attempted = doctest.testmod(module)
    assert failed == 0
    assert attempted >= (len(bounds.NAMES) if module is functions else 4)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: pacbound.finite(N=9, n=9, method="kl,hoeffding"), "pacbound.compare"),
        (lambda: pacbound.compare("finite", N=9, n=[9, 99]), "one number"),
        (lambda: pacbound.compare("need", N=9, n=9), "no methods"),
        (lambda: pacbound.need(9, n=[9, 99]), "single numbers"),
        (lambda: pacbound.simulate(9, n="9..99"), "one sample size"),
        (lambda: pacbound.holdout(losses={"a": [1, 2], "loss": [0, 1]}, per="a", delta=[0.1, 0.2]), "single numbers"),
    ],
)
def test_a_function_that_gives_one_answer_refuses_several(call, words):
    with pytest.raises(pacbound.InputError, match=words):
        call()
