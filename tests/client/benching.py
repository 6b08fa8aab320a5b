"""Run `memkit bench run` inside the rig, so that the clients it starts are inside it too."""

import sys

from tests.client import rig


def bench_run(client, suite, replies=(), env=None):
    arguments = ["-m", "memkit", "bench", "run", suite, "--budget", "10", "--yes"]
    arguments += ["--client", rig.BINARY]
    return client.run((), replies, args=arguments, env=env, program=sys.executable)
