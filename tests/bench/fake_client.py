"""Stands in for `claude -p`. Each call takes the next step from script.json beside it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

here = Path(sys.argv[0]).parent
script = json.loads((here / "script.json").read_text())
step = script.pop(0) if script else {}
(here / "script.json").write_text(json.dumps(script))
files = sorted(path.as_posix() for path in Path().rglob("*") if path.is_file())
with (here / "calls.jsonl").open("a") as log:
    print(json.dumps({"argv": sys.argv, "files": files, "env": sorted(os.environ)}), file=log)


def say(**event):
    print(json.dumps(event), flush=True)


say(type="system", subtype="init", tools=["Read"], model="m", claude_code_version="9.9.9")
if "tool" in step:
    call = {"type": "tool_use", "id": "t", "name": step["tool"], "input": step.get("input", {})}
    output = {"type": "tool_result", "tool_use_id": "t", "content": step.get("output", "")}
    say(type="assistant", message={"id": "1", "content": [call]})
    say(type="user", message={"content": [output]})
if "hang" in step:
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    (here / "pids").write_text(f"{os.getpid()} {child.pid}")
    if step["hang"]:
        os.kill(os.getppid(), getattr(signal, step["hang"]))
    time.sleep(60)
say(type="assistant", message={"id": "2", "content": []})
usage = {"m": {"inputTokens": 100, "cacheReadInputTokens": 1000, "outputTokens": 5}}
result = {"subtype": "success", "result": "230", "total_cost_usd": 0.1, "modelUsage": usage}
say(type="result", **{**result, **step.get("result", {})})
