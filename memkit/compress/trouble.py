"""Errors, warnings and failing tests, and the lines that explain them.

A routine line kept by mistake costs a few tokens and a lost error costs a turn, so doubt keeps.
"""

import re
from collections.abc import Sequence

_WORDS = re.compile(
    r"""
    # Not part of a name, path or option, as in http-errors, src/error.c or --fail-fast.
    (?<![\w/\\-])
    (?: err(?:ors?|ored|no)? | warn(?:ings?)? | fail(?:s|ed|ing|ures?)? | fatal | critical | severe
      | panic(?:ked)? | exceptions? | traceback | abort(?:ed|ing)? | crash(?:ed)? | killed
      | assertion | deprecat(?:ed|ion) | vulnerabilit(?:y|ies) | conflicts? | denied | refused
      | rejected | forbidden | unauthori[sz]ed | invalid | missing | unable | cannot | can't
      | could[ ]not | couldn't | not[ ]found | no[ ]such | no[ ]space | timed[ ]out | unresolved
      | undefined | unexpected(?:ly)? | unhandled | uncaught | segmentation | segfault
      | backtrace | oomkilled | deadlock | illegal[ ]instruction | bus[ ]error | not[ ]defined
      | exit(?:ed)?(?:[ ]with)?[ ](?:code|status):?[ ]-?[1-9]\d*
      | timeout[ ](?:waiting|after|exceeded)
      | core[ ]dumped | out[ ]of[ ]memory | caused[ ]by | not[ ]ok | fehler | warnung | erreur
    ) (?! [\w/\\-] | \.\w )
    """,
    re.VERBOSE,
)
_MARKS = re.compile(
    r"""
      Error(?<=\wError)\b | Exception\b | Warning(?<=\wWarning)\b
    | ERR(?:OR)?\b | WARN(?:ING)?\b | FAIL | FATAL | SIG(?:SEGV|ABRT|KILL|BUS)
    | E(?:CONN[A-Z]+|ADDRINUSE|NOENT|ACCES|PERM|NOSPC|NOTFOUND|TIMEDOUT)\b
    | 例外 | 致命的 | 異常 | 拒否 | タイムアウト | 見つかりません | できません | がありません
    | [✗✘✕✖❌⚠●] | エラー | 警告 | 失敗 | 错误 | 錯誤 | 失败 | 오류 | 경고 | 실패
    """,
    re.VERBOSE,
)
_OPENINGS = re.compile(
    r"""
      [EW]:?[ ] | [EWF]\d{4}[ ]                  # pytest's explanation, apt, glog
    | \s{0,8} ×[ ]                               # pip, vitest
    | [^\s:]{1,300}\.\w{1,8} :\d+:\d+:[ ]        # a compiler or linter, whatever its words
    | [^\s:]{1,300}\.\w{1,8} :\d+:[ ][EFW]\d{3} # one that gives no column
    | \s+ \S{1,200}_test\.go:\d+:[ ]             # go test -v says why before it says FAIL
    | \S{1,40}:[ ]\*\*\*[ ]                      # make
    """,
    re.VERBOSE,
)
# A test that passed may have any word in its name.
_PASSED = re.compile(
    r"""
      \S+::\S.{0,500}[ ]PASSED (?:\s+\[[ \d]+%\])? $  |  test.{1,500}[ ]\.\.\.[ ]ok $
    | \s* (?: ok[ ]\d | [✓✔√][ ] | ---[ ]PASS: )
    """,
    re.VERBOSE,
)
# The report of one failure holds blank lines and unindented ones, so indentation cannot end it.
_REPORT_OPENS = re.compile(
    r"""
      ={3,}[ ](?:FAILURES|ERRORS)[ ]={3,}$ | _+[ ]\S.*[ ]_+$     # pytest
    | (?:FAIL|ERROR):[ ]\w+[ ]\([\w.]+\)                         # unittest
    | [ ]{2}●[ ](?!Console) | goroutine[ ]\d+[ ]\[running\]:     # jest, a Go panic
    """,
    re.VERBOSE,
)
_REPORT_CLOSES = re.compile(r"={3,} |Ran \d+ tests? in |exit status \d| ?PASS |Test Suites: ")
_CONTINUES = re.compile(r"[ \t]+\S|\d+ +\||(?:note|help|hint)\b")
_LONGEST_EXPLANATION = 60
_RUNTIME_FRAME = re.compile(r"\s+at (?:/rustc/|(?:.{1,200} \()?node:)")
_FRAME_NAME = re.compile(r"\s+\d+: ")


def is_trouble(line: str) -> bool:
    if _PASSED.match(line):
        return False
    return bool(_OPENINGS.match(line) or _MARKS.search(line) or _WORDS.search(line.lower()))


def telling_nothing(lines: Sequence[str]) -> set[int]:
    """Tests that passed, and a trace's frames inside Rust or Node. They explain no failure."""
    frames = {index for index, line in enumerate(lines) if _RUNTIME_FRAME.match(line)}
    names = {index - 1 for index in frames if index and _FRAME_NAME.match(lines[index - 1])}
    return frames | names | {index for index, line in enumerate(lines) if _PASSED.match(line)}


def explaining(lines: Sequence[str], troubles: Sequence[int], context: int) -> set[int]:
    """The indexes of the lines around each trouble, and of the trace or excerpt under it."""
    kept = _reports(lines)
    for index in troubles:
        end = _end_of_explanation(lines, index)
        kept.update(range(max(0, index - context), min(len(lines), index + context + 1)))
        kept.update(range(index, end))
    return kept


def _end_of_explanation(lines: Sequence[str], index: int) -> int:
    # A Python trace ends with its cause, and cargo's list names every failure, so both stay whole.
    is_whole = lines[index].endswith(("(most recent call last):", "failures:"))
    limit = min(len(lines), index + _LONGEST_EXPLANATION * (50 if is_whole else 1))
    depth = _depth(lines[index])
    end = index + 1
    while end < limit and _CONTINUES.match(lines[end]):
        if depth and _depth(lines[end]) <= depth:
            break  # the whole log is indented, as under pip
        end += 1
    return min(len(lines), end + is_whole)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _reports(lines: Sequence[str]) -> set[int]:
    kept = set()
    left = 0
    for index, line in enumerate(lines):
        if _REPORT_OPENS.match(line[:500]):
            left = _LONGEST_EXPLANATION
        elif _REPORT_CLOSES.match(line):
            left = 0
        if left:
            kept.add(index)
            left -= 1
    return kept
