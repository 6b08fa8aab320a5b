import pytest

from memkit.model.errors import MemkitError
from memkit.system.lock import locked


def test_a_held_lock_times_out_and_a_released_one_can_be_taken(tmp_path):
    path = tmp_path / "state/lock"
    for _ in range(2):
        with locked(path, 0), pytest.raises(MemkitError, match="still writing"), locked(path, 0.01):
            pytest.fail("two holders")


def test_an_unusable_state_folder_names_the_fix(tmp_path):
    (tmp_path / "state").write_bytes(b"")
    with pytest.raises(MemkitError, match="XDG_STATE_HOME"), locked(tmp_path / "state/lock", 0):
        pytest.fail("locked")
