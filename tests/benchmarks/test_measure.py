import os
import sys

import pytest

from benchmarks.measure import Cost, measure, typical
from benchmarks.upkeep import table

pytestmark = pytest.mark.skipif(not hasattr(os, "wait4"), reason="needs wait4")


def test_the_child_runs_in_the_scratch_home(tmp_path):
    script = "import pathlib; (pathlib.Path.home() / 'ran').touch()"
    measure([sys.executable, "-c", script], tmp_path / "scratch")
    assert (tmp_path / "scratch/ran").exists()


def test_a_crash_is_not_a_measurement(tmp_path):
    with pytest.raises(SystemExit, match="ZeroDivisionError"):
        measure([sys.executable, "-c", "1 / 0"], tmp_path, exits=(0, 1))


def test_times_are_medians_and_memory_is_the_worst():
    assert typical([Cost(1, 9, 5), Cost(2, 4, 7), Cost(8, 3, 6)]) == Cost(2, 4, 7)


def test_the_table_names_the_target_that_was_missed():
    costs = {
        "floor": Cost(1, 1, 9),
        "lychee --offline": Cost(2, 1, 9),
        "drift, repeated": Cost(3, 3, 9),
    }
    assert table(costs, judged=True)[-1].endswith("| no: less CPU than lychee |")
