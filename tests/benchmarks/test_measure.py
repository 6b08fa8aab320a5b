import os
import sys

import pytest

from benchmarks.measure import Cost, measure, typical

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
