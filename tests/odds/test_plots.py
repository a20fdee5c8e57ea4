"""Plots fit the axes that they are given."""

import gc
import weakref
from itertools import pairwise

import matplotlib.pyplot as plt
import pytest

import tenterhooks as th

FAILURES = th.total(lambda pull: not pull.success)
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


@pytest.mark.parametrize("style", [{"xticks": [1, 3]}, {"xscale": "log"}, {"yscale": "log"}])
def test_axes_keep_their_own_ticks_and_scale(style):
    for odds in (th.pull_odds(5), th.odds(th.until(lambda pull: not pull.success), over=5)):
        ax = plt.subplots(subplot_kw=style)[1]
        odds.plot(ax).figure.canvas.draw()
        assert all(list(plt.getp(ax, key)) == list(value) for key, value in style.items())


def test_no_bar_is_clipped_on_shared_axes():
    _, (left, right) = plt.subplots(1, 2, sharey=True)
    th.odds(FAILURES, over=1).plot(left)
    th.odds(FAILURES, over=30).plot(right)
    assert left.get_ylim()[0] == 0
    assert left.get_ylim()[1] > 15 / 16


def test_a_low_curve_fills_its_axes():
    curve = th.pull_odds(35).first_failure
    bottom, top = curve.plot().get_ylim()
    assert (bottom, top) == (0, pytest.approx(1.05 * max(curve.floats())))


def test_a_closed_figure_is_freed():
    figure = weakref.ref(th.roll_odds(2).plot().figure)
    plt.close("all")
    gc.collect()
    assert figure() is None


@pytest.mark.parametrize("pulls", [4, 20])
def test_the_names_of_tuples_do_not_overlap(pulls):
    ax = th.odds((FAILURES, th.at_end(lambda table: len(table.piles["aces"]))), over=pulls).plot()
    ax.figure.canvas.draw()
    boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
    assert len(boxes) > 9
    assert not any(one.overlaps(other) for one, other in pairwise(boxes))
