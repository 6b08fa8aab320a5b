from pathlib import Path

import pytest

from memkit.bench.suite import Question, read_suite
from memkit.model.errors import MemkitError

ONE = "questions: [{ask: a, must: b}]\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (ONE + "repetition: 2", "2: unknown key repetition; did you mean repetitions?"),
        (ONE + "run_budget: 0,5", "2: run_budget is '0,5'; expected a number"),
        (ONE + "setups: [indexd]", "2: setups[1].name is 'indexd', which is not built in"),
        (ONE + "setups: [bare, bare]", "2: setups[2] repeats the name bare"),
        (ONE + "setups: [{name: x, overlay: absent}]", "2: setups[1].overlay names"),
        ("questions:\n- ask: a", "2: questions[1].must is empty"),
        ("questions:\n- {ask: /clear, must: b}", "2: questions[1].ask is '/clear'"),
        ("questions:\n- {ask: a, must: abc, must_not: B}", "2: questions[1].must_not bans"),
        ("questions:\n- ask: a\n  must:\n  - a: b", "4: an item of questions[1].must is a map"),
        ("questions:\n- ask: What did PR #42 do?\n  must: b", "2: questions[1].ask is cut"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_key(home, text, said):
    Path("s.yaml").write_text(text)
    with pytest.raises(MemkitError) as raised:
        read_suite(Path("s.yaml"), home)
    assert str(raised.value).startswith(f"s.yaml:{said}")


def test_an_answer_is_matched_whatever_its_case_and_spacing():
    question = Question("q", "?", ("make check",), ("celery",))
    assert question.faults("Run MAKE\n check") == []
    assert question.faults("Celery") == ["lacks 'make check'", "says 'celery'"]
