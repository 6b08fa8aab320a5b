"""`index` and `tidy`: read the folder, plan, and apply under the lock."""

from collections.abc import Callable
from dataclasses import dataclass

from memkit.model.clocks import Clocks
from memkit.model.folder import Folder
from memkit.model.observations import observe
from memkit.model.plan import Plan
from memkit.store.location import Location
from memkit.store.observations import read_clocks, record
from memkit.store.read import read_folder
from memkit.store.runner import Outcome, run_plan
from memkit.upkeep.adopt import adopt
from memkit.upkeep.generate import generate, plan_between
from memkit.upkeep.tidy import Move, tidy


@dataclass(frozen=True)
class Kept:
    before: Folder
    after: Folder
    clocks: Clocks
    moves: tuple[Move, ...] = ()
    replaced: tuple[str, ...] = ()  # what --adopt took over
    header_is_whole: bool = True


def index_folder(
    location: Location, *, adopting: bool = False, dry_run: bool = False
) -> Outcome[Kept]:
    def step(folder: Folder, clocks: Clocks) -> Kept:
        adopted = adopt(folder) if adopting else None
        generated = generate(adopted.folder if adopted else folder)
        replaced = adopted.replaced if adopted else ()
        return Kept(folder, generated.folder, clocks, (), replaced, generated.header_is_whole)

    return _keep(location, "index --adopt" if adopting else "index", step, dry_run)


def tidy_folder(location: Location, *, dry_run: bool = False, wait: float = 30.0) -> Outcome[Kept]:
    def step(folder: Folder, clocks: Clocks) -> Kept:
        tidied = tidy(folder, clocks)
        return Kept(folder, tidied.folder, clocks, tidied.moves)

    return _keep(location, "tidy", step, dry_run, wait)


def _keep(
    location: Location,
    command: str,
    step: Callable[[Folder, Clocks], Kept],
    dry_run: bool,
    wait: float = 30.0,
) -> Outcome[Kept]:
    def planner() -> tuple[Plan, Kept]:
        folder = read_folder(location, remember=not dry_run)
        kept = step(folder, read_clocks(location, folder))
        return plan_between(folder, kept.after), kept

    def note_arrivals(kept: Kept) -> None:
        clocks = kept.clocks
        record(location, observe(clocks.observations, kept.after, clocks.today, own_edit=True))

    return run_plan(location, command, planner, dry_run=dry_run, wait=wait, then=note_arrivals)
