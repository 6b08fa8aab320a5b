"""Made-up logs, and a user's config for them."""

import json
import random

ERROR = "error: the kiln is cold"
NOISY = "".join(f"compiling part_{n}.c\n" for n in range(900)) + f"{ERROR}\n"


def varied(count=600):
    """No two lines are alike, so only a cut or a model can shorten it."""
    words = ["oven", "rye", "loaf", "tray", "heat", "door", "salt", "mix", "rest", "cool", "sell"]
    chance = random.Random(1)
    lines = [" ".join(chance.choices(words, k=7)) for _ in range(count)]
    lines.insert(count // 2, ERROR)
    return "\n".join(lines) + "\n"


def configure(home, **settings):
    file = home / ".config/memkit/config.yaml"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"compress": settings}), encoding="utf-8")
