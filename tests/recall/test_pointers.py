import pytest

from memkit.recall.pointers import Judge

BODY = ["Its quartz crystal ages in humid kitchens."]


@pytest.mark.parametrize(
    ("prompt", "label", "is_strong"),
    [
        ("why do the oven timers drift?", "The oven timer drifts", True),
        ("does a quartz crystal age when humid?", "Timer", True),
        ("what is E1204?", "E1204 on upload", True),
        ("決済画面の障害原因を教えて", "決済画面の障害について", True),
        ("これをしてください", "テストをしてください", False),
        ("fix the failing test", "Fix for the test that fails", False),
        ("timer timers timer", "The oven timer drifts", False),
        ("paint walls, doors, ceilings, floors, stairs, oven and timer", "Oven timer", False),
        ('\ud800 " NEAR( *', "The oven timer drifts", False),
    ],
)
def test_a_match_is_strong_when_telling_words_make_up_much_of_the_prompt(prompt, label, is_strong):
    assert Judge(prompt).is_strong(label, BODY) is is_strong
