"""Seeded transcripts in the client's format.

python -m benchmarks.transcripts FOLDER MEGABYTES_EACH SESSIONS
"""

import json
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path
from random import Random

Line = dict[str, object]

# The floor for anything that reads a folder of transcripts.
JSON_LOOP = """
import json, os, sys
for parent, _, names in os.walk(sys.argv[1]):
    for name in names:
        with open(os.path.join(parent, name), "rb") as stream:
            for line in stream:
                json.loads(line)
"""
_PROJECTS = 10
_WORDS = (
    "the refund ledger retries each payment when a booking queue times out so check that"
    ' index before return self.total = "paid" if row else None café 予約 (amount) {id}'
)
_TOOLS = {"Read": 30, "Bash": 35, "Grep": 10, "Edit": 20, "Write": 5}
_PROJECT = "/home/user/project"
_MODEL = "claude-sonnet-4-5-20250929"


def write_transcript(path: Path, megabytes: float, seed: int = 0) -> None:
    """Whole turns until the size is reached. Most bytes are tool output, as in real sessions."""
    random = Random(seed)
    words = _WORDS.split()
    pool = [" ".join(random.choices(words, k=random.randint(3, 14))) for _ in range(2000)]
    parent = None
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as stream:
        while stream.tell() < megabytes * 1e6:
            for body in _turn(random, pool):
                line = {"parentUuid": parent, "isSidechain": False, **body}
                parent = str(uuid.UUID(int=random.getrandbits(128)))
                line |= {"uuid": parent, "timestamp": "2030-06-15T09:00:00.000Z", "cwd": _PROJECT}
                line |= {"sessionId": path.stem, "version": "2.1.358", "gitBranch": "main"}
                text = json.dumps(line, ensure_ascii=False, separators=(",", ":"))
                stream.write(f"{text}\n".encode())


def _turn(random: Random, pool: list[str]) -> Iterator[Line]:
    def text(typical_lines: int) -> str:
        count = 1 + int(typical_lines * random.lognormvariate(0, 1))
        return "\n".join(random.choices(pool, k=count))

    yield _user(text(2)) | {"origin": {"kind": "human"}, "promptSource": "typed"}
    for tool in random.choices(list(_TOOLS), list(_TOOLS.values()), k=random.randint(1, 24)):
        call = f"toolu_{random.getrandbits(96):024x}"
        file = f"{_PROJECT}/src/module_{random.randrange(200)}.py"
        output = text(80 if tool == "Read" else 15)
        given: Line = {"command": text(0)}
        recorded: Line = {"stdout": output, "stderr": "", "interrupted": False}
        if tool == "Read":
            given = {"file_path": file}
            recorded = {"type": "text", "file": {"filePath": file, "content": output}}
        elif tool in ("Edit", "Write"):
            given = {"file_path": file, "old_string": text(4), "new_string": output}
            recorded = {"filePath": file, "newString": output, "originalFile": text(120)}
            output = f"The file {file} has been updated successfully."
        if random.random() < 0.5:
            yield _assistant(call, {"type": "text", "text": text(1)})
        yield _assistant(call, {"type": "tool_use", "id": call, "name": tool, "input": given})
        result = {"tool_use_id": call, "type": "tool_result", "content": output}
        yield _user([result | {"is_error": random.random() < 0.1}]) | {"toolUseResult": recorded}
    yield _assistant(f"{random.getrandbits(96):024x}", {"type": "text", "text": text(8)})


def _user(content: object) -> Line:
    return {"type": "user", "message": {"role": "user", "content": content}}


def _assistant(name: str, block: Line) -> Line:
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 300,
        "cache_read_input_tokens": 52_000,
        "output_tokens": 150,
        "cache_creation": {"ephemeral_5m_input_tokens": 300, "ephemeral_1h_input_tokens": 0},
    }
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "model": _MODEL}
    return {"message": message | {"content": [block], "usage": usage}, "type": "assistant"}


if __name__ == "__main__":
    for number in range(int(sys.argv[3])):
        name = f"-project-{number % _PROJECTS}/session-{number}.jsonl"
        write_transcript(Path(sys.argv[1], name), float(sys.argv[2]), number)
