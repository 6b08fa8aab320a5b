"""Call `recall` once for each query: python mcp_client.py QUERY... -- SERVER..."""

import json
import subprocess
import sys

_HELLO = {
    "protocolVersion": "2025-06-18",
    "capabilities": {},
    "clientInfo": {"name": "benchmark", "version": "1"},
}


def main(queries: list[str], command: list[str]) -> None:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(**message: object) -> None:
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                reply = json.loads(server.stdout.readline())
                if "result" not in reply or reply["result"].get("isError"):
                    raise SystemExit(f"the server answered {reply}")

        send(id=0, method="initialize", params=_HELLO)
        send(method="notifications/initialized")
        for number, query in enumerate(queries, 1):
            call = {"name": "recall", "arguments": {"queries": [query]}}
            send(id=number, method="tools/call", params=call)
        server.stdin.close()
        server.wait()


if __name__ == "__main__":
    split = sys.argv.index("--")
    main(sys.argv[1:split], sys.argv[split + 1 :])
