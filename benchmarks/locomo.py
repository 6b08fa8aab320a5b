"""Recall on LoCoMo, through the command line: python -m benchmarks.locomo DATA.

DATA holds notes/, with one note for each dialogue session, and questions.jsonl, whose rows have
`question` and `gold`: the file stems of the sessions with the evidence.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import mean

_TARGETS = {1: 0.65, 5: 0.86, 10: None}


def recall(found: list[str], gold: list[str], top: int) -> float:
    return len(set(found[:top]) & set(gold)) / len(set(gold))


def search(notes: Path, questions: list[str], home: str) -> list[list[str]]:
    """The stems of each question's hits."""
    command = [sys.executable, "-m", "memkit", "search", "-", "--json", f"--dir={notes}"]
    done = subprocess.run(
        [*command, f"--limit={max(_TARGETS)}"],
        input="".join(" ".join(question.split()) + "\n" for question in questions),
        env={"PATH": os.environ.get("PATH", ""), "HOME": home},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    answers = map(json.loads, done.stdout.splitlines())
    return [[Path(hit["path"]).stem for hit in answer["hits"]] for answer in answers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data.resolve()
    if not (data / "questions.jsonl").is_file():
        parser.error(f"{data} has no questions.jsonl")
    with open(data / "questions.jsonl", encoding="utf-8") as lines:
        rows = [json.loads(line) for line in lines]
    with tempfile.TemporaryDirectory(prefix="memkit-benchmark-") as home:
        found = search(data / "notes", [row["question"] for row in rows], home)
    print(f"{len(rows):,} questions\n\n| Measure | Result | Target |\n|---|--:|--:|")
    for top, target in _TARGETS.items():
        shares = (recall(hits, row["gold"], top) for hits, row in zip(found, rows, strict=True))
        print(f"| R@{top} | {mean(shares):.3f} | {target or ''} |")


if __name__ == "__main__":
    main()
