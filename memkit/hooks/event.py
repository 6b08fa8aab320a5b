"""One call of a hook: the payload, whose every field may be missing or wrong, and the machine."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from memkit.hooks.boundary import Boundary
from memkit.hooks.start import start_folder
from memkit.model.errors import MemkitError
from memkit.system.machine import Machine, this_machine

Reply = dict[str, object]


class Event(NamedTuple):
    name: str
    payload: Mapping[str, object]
    machine: Machine  # its current folder is the one that the session started in
    boundary: Boundary

    def text(self, field: str) -> str:
        value = self.payload.get(field)
        return value if isinstance(value, str) else ""

    def required(self, field: str) -> str:
        if value := self.text(field):
            return value
        raise MemkitError(f"the payload has no {field}")


def read_event(name: str, payload: Mapping[str, object], boundary: Boundary) -> Event:
    project = Path(start_folder(payload))
    boundary.project = str(project)
    try:
        machine = this_machine(project)
    except MemkitError as error:
        boundary.log(str(error))
        machine = this_machine(project, real_date=True)
    return Event(name, payload, machine, boundary)
