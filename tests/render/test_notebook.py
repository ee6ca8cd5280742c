"""`to_text` and `plot` give a notebook what --format and --plot give the shell."""

import errno
import os
import stat
from math import log, sqrt

import pytest

import pacbound
from pacbound.render.formats import FORMATS

FAMILY = "meta-llama/Llama-3.1-8B-Instruct"


def by_site(*names):
    return {"site": [name for name in names for _ in range(20)], "loss": [1, 0, 0, 0, 0] * 4 * len(names)}


def save(path, table):
    path.write_text("site,loss\n" + "".join(f"{a},{b}\n" for a, b in zip(*table.values(), strict=True)), "utf-8")
    return path


@pytest.mark.parametrize("form", FORMATS)
def test_to_text_gives_what_the_shell_prints(cli, tmp_path, form):
    path = save(tmp_path / "rows.csv", by_site("a", "b"))
    same = {
        "holdout --n 100 --errors 3": pacbound.holdout(n="100", errors="3"),
        "need threshold --eps 0.1": pacbound.need("threshold", eps="0.1"),
        "versus --n 899 --fixed 16 --broken 4": pacbound.versus(n="899", fixed="16", broken="4"),
        "finite --n 100 --N 9,20": [pacbound.finite(N=N, n="100") for N in ("9", "20")],
        "vc --d 3 --n 1e4 --emp 0 --method ghost,vapnik": pacbound.compare(
            "vc", d="3", n="1e4", emp="0", method="ghost,vapnik"
        ),
        f"holdout --per site --losses {path}": pacbound.holdout(losses=str(path), per="site"),
    }
    for line, results in same.items():
        assert pacbound.to_text(results, form, digits=3) == cli(f"{line} --format {form} --digits 3").out, line


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "value"])
def test_arrays_print_as_the_sweep_does(cli, form):
    arrays = pacbound.finite(N=[[10], [1000]], n=[100, 200, 500])
    assert (
        pacbound.to_text(arrays, form, digits=4)
        == cli(f"finite --N 10,1000 --n 100..500 --format {form} --digits 4").out
    )


def test_unlike_results_print_as_a_batch():
    text = pacbound.to_text([pacbound.finite(N=1024, eps=0.1), pacbound.holdout(n=100, errors=0)])
    assert all(words in text for words in ("finite hoeffding", "497", "holdout binomial", "0.02952"))


def test_part_of_a_comparison_prints_without_ratios_to_a_method_that_is_absent():
    text = pacbound.to_text(pacbound.compare("finite", N=9, n=99, errors=1)[:2])
    assert ("finite binomial" in text, "ratio" in text) == (True, False)


def test_a_cost_that_one_result_paid_is_not_claimed_for_the_others():
    results = [pacbound.finite(N=9, n=100), pacbound.finite(N=9, n=1000, tried=3)]
    [row] = [line for line in pacbound.to_text(results, "markdown").splitlines() if "attempts" in line]
    assert "n = 1,000" in row
    with pytest.raises(pacbound.InputError, match="draws a sweep"):
        pacbound.plot(results)


@pytest.mark.parametrize("given", [[], [1], "text", 5, None])
def test_what_is_no_result_is_refused(given):
    for function in (pacbound.to_text, pacbound.plot):
        with pytest.raises(pacbound.InputError, match="Give a result"):
            function(given)


def test_a_bad_format_and_a_single_point_are_refused():
    with pytest.raises(pacbound.InputError, match="latex"):
        pacbound.to_text(pacbound.finite(N=9, n=9), "latx")
    with pytest.raises(pacbound.InputError, match="draws a sweep"):
        pacbound.plot(pacbound.finite(N=9, n=9))


@pytest.mark.parametrize("as_arrays", [True, False])
def test_plot_draws_a_line_for_each_value_of_the_second_input(as_arrays):
    sizes = [100, 200, 400]
    each = [pacbound.finite(N=N, n=n) for N in (10, 99) for n in sizes]
    [axes] = pacbound.plot(pacbound.finite(N=[[10], [99]], n=sizes) if as_arrays else each).axes
    assert [line.get_label() for line in axes.lines] == ["N = 10", "N = 99"]
    assert list(axes.lines[1].get_xdata()) == sizes
    assert list(axes.lines[1].get_ydata()) == pytest.approx([sqrt(log(1980) / (2 * n)) for n in sizes])


def test_plot_draws_each_method_of_comparisons_along_a_sweep():
    results = [x for n in (100, 1000) for x in pacbound.compare("holdout", n=n, errors=3, method="kl,binomial")]
    assert {line.get_label() for line in pacbound.plot(results).axes[0].lines} == {x.about.title for x in results}


def test_results_of_several_methods_each_get_their_line():
    results = [pacbound.holdout(n=[100, 1000], errors=3, method=method) for method in ("kl", "binomial")]
    assert [line.get_label() for line in pacbound.plot(results).axes[0].lines] == [x.about.title for x in results]


def test_plot_draws_both_sides_and_a_paired_comparison():
    assert len(pacbound.plot([pacbound.need(9, n=n, kind="gap") for n in (100, 1000)]).axes[0].lines) == 2
    assert pacbound.plot([pacbound.versus(n=n, fixed=16, broken=4) for n in (100, 1000)]).axes[0].lines


def test_each_group_is_named_in_full_and_a_dollar_is_no_mathematics():
    names = [f"{FAMILY}-a", f"{FAMILY}-b", r"$\oops{ 5$"]
    groups = pacbound.holdout(losses=by_site(*names), per="site")
    [axes] = pacbound.plot(groups).axes
    shown = ["".join(label.get_text().replace(r"\$", "$").split()) for label in axes.get_xticklabels()]
    assert sorted(shown) == sorted(name.replace(" ", "") for name in names)
    assert list(axes.lines[0].get_ydata()) == [each.risk for each in groups]


def test_each_method_has_its_own_two_limits_for_the_groups():
    groups = [
        pacbound.holdout(losses=by_site("a", "b"), per="site", two_sided=True, method=x) for x in ("kl", "binomial")
    ]
    lines = {line.get_label(): list(line.get_ydata()) for line in pacbound.plot([*groups[0], *groups[1]]).axes[0].lines}
    for results in groups:
        assert lines[f"best case ({results[0].about.title})"] == [each.risk_lower for each in results]


def test_a_name_that_no_font_can_draw_is_refused(cli, tmp_path, monkeypatch):
    from matplotlib.font_manager import fontManager

    monkeypatch.setattr(fontManager, "ttflist", [font for font in fontManager.ttflist if font.name == "DejaVu Sans"])
    reply = cli(f"holdout {save(tmp_path / 'rows.csv', by_site('模型', 'b'))} --per site --plot {tmp_path / 'a.png'}")
    assert (reply.code, reply.out, (tmp_path / "a.png").exists()) == (2, "", False)
    assert "no installed font can draw '模型'" in reply.err


def test_a_new_plot_gets_the_mode_of_the_umask_and_an_old_one_keeps_its_own(cli, tmp_path):
    path, before = tmp_path / "a.svg", os.umask(0o027)
    try:
        for mode in (0o640, 0o604):
            assert cli(f"finite --N 9 --n 100..500 --plot {path}").code == 0
            assert stat.S_IMODE(path.stat().st_mode) == mode
            path.chmod(0o604)
    finally:
        os.umask(before)


def test_a_disk_that_fills_leaves_the_old_plot_whole(cli, tmp_path, monkeypatch):
    def half_written(self, file, **options):
        file.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    (old := tmp_path / "old.pdf").write_bytes(b"old")
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", half_written)
    reply = cli(f"finite --N 9 --n 100..500 --plot {old}")
    assert (reply.code, old.read_bytes(), list(tmp_path.iterdir())) == (2, b"old", [old])
    assert "No space left" in reply.err


def test_a_plot_that_the_disk_refuses_is_an_error_of_one_line(cli, tmp_path):
    reply = cli(f"finite --N 9 --n 100..500 --plot {tmp_path / ('a' * 300)}.pdf")
    assert (reply.code, reply.out, reply.err.count("\n")) == (2, "", 1)
    assert "too long. Give another path." in reply.err


def test_numbers_beyond_floats_are_drawn_by_their_logarithms():
    [axes] = pacbound.plot([pacbound.finite(N=N, n=10**6, eps=0.1) for N in ("2^2000", "2^3000")]).axes
    assert (axes.get_xlabel()[:3], axes.get_ylabel()) == ("ln(", "ln δ")
    assert list(axes.lines[0].get_ydata()) == pytest.approx([x * log(2) - 20_000 for x in (2000, 3000)])


def test_every_kind_of_reply_shows_itself():
    groups = pacbound.holdout(losses=by_site("a", "<b>"), per="site")
    assert "&lt;b&gt;" in groups._repr_html_()
    assert [row["details"]["group"] for row in groups.to_list()] == ["a", "<b>"]
    for reply in (pacbound.need(9, n=99), pacbound.versus(n=99, fixed=9, broken=1)):
        assert reply.command in repr(reply)
        assert "<table>" in reply._repr_html_()
