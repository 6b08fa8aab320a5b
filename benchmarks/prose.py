"""Seeded text with the statistics of working notes: a few common words and a long tail."""

from itertools import accumulate, product
from random import Random

_GRAMMAR = """the to a of and in is for it on that with not when we this as be from by after but or
so at was if only before each has are than then its still can no all one into because until"""
_TRADE = """build test deploy cache query index request release branch error retry queue worker
schema migration config timeout client server job report billing invoice account session export
import search review staging production database replica backup alert metric latency dashboard
fixture pipeline runner image cluster rollout rollback flag customer order payment refund webhook
parser upload storage bucket policy quota limit batch stream event handler route template locale
fails returns needs uses keeps drops reads writes runs waits blocks skips sends checks moved fixed
slow stale missing empty large nightly manual shared old new flaky safe local remote default"""
_SYLLABLES = "ba cor del en fi gan hul is jo kel lum mar nex or pra quin ros sta tur ul ven wex zan"
_ENDINGS = ("", "er", "ing", "ed")


class Prose:
    def __init__(self, random: Random) -> None:
        self._random = random
        stems = ["".join(parts) for parts in product(_SYLLABLES.split(), repeat=3)]
        rare = [stem + ending for stem in stems for ending in _ENDINGS]
        random.shuffle(rare)
        self._words = [*_GRAMMAR.split(), *_TRADE.split(), *rare]
        self._weights = _zipf(len(self._words))
        self._terms = self._words[len(_GRAMMAR.split()) :]
        self._term_weights = _zipf(len(self._terms))

    def terms(self, count: int) -> list[str]:
        """Words that carry meaning, for names and topics."""
        return self._random.choices(self._terms, cum_weights=self._term_weights, k=count)

    def sentence(self, topic: list[str]) -> str:
        """A note repeats the words of its own topic, as real ones do."""
        random = self._random
        words = random.choices(self._words, cum_weights=self._weights, k=random.randint(7, 18))
        words[random.randrange(len(words))] = random.choice(topic)
        if random.random() < 0.25:
            words[random.randrange(1, len(words))] = self._code_span()
        if random.random() < 0.3:
            words[len(words) // 2] += ","
        return " ".join(words).capitalize() + "."

    def fence(self) -> str:
        """Its shell test looks like a wikilink and is none."""
        name, target, option = self.terms(3)
        return (
            f"```bash\nif [[ -f {name}.lock ]]; then\n"
            f"  make {target} {option.upper()}={self._random.randint(1, 500)}\nfi\n```"
        )

    def _code_span(self) -> str:
        first, second = self.terms(2)
        forms = (f"`{first}_{second}()`", f"`src/{first}/{second}.py`", f"`--{first}-{second}`")
        return self._random.choice(forms)


def _zipf(size: int) -> list[float]:
    """Cumulative weights by the Zipf-Mandelbrot law, with the constants usual for English."""
    return list(accumulate(1 / (rank + 2.7) ** 1.1 for rank in range(1, size + 1)))
