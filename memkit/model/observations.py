"""What memkit saw happen to entries. Plans and undo do not touch this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from hashlib import blake2b

from memkit.model.entries import Piece
from memkit.model.folder import Folder

# More new entries than this, outnumbering the known ones, are a restore or a reformat.
_MOST_NEW_AT_ONCE = 20


@dataclass(frozen=True)
class Observations:
    """Both mappings are keyed by `entry_key`, so a date follows its entry from file to file."""

    watching: bool = False  # whether memkit has looked at this folder before
    # None: the entry was already there when memkit first looked.
    appeared: Mapping[str, date | None] = field(default_factory=dict)
    arrived: Mapping[str, date] = field(default_factory=dict)  # in a shard


def entry_key(entry: Piece) -> str:
    return blake2b(entry.identity.encode("utf-8", "surrogatepass"), digest_size=8).hexdigest()


def observe(
    known: Observations, folder: Folder, today: date, *, own_edit: bool = False
) -> Observations:
    """Bring the record up to date with the folder. memkit's own edits start no clock."""
    in_shards = {entry_key(e) for page in folder.pages_of("shard") for e in page.entries}
    others = {entry_key(e) for page in folder.pages_of("router", "archive") for e in page.entries}
    present = in_shards | others
    new = len(present - known.appeared.keys())
    wholesale = new > _MOST_NEW_AT_ONCE and new * 2 > len(present)
    day = today if known.watching and not wholesale and not own_edit else None
    return Observations(
        watching=True,
        appeared={key: known.appeared.get(key, day) for key in present},
        arrived={key: known.arrived.get(key, today) for key in in_shards},
    )
