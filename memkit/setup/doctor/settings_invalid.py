"""A settings file does not parse, so the client runs none of its hooks."""

from collections.abc import Iterator

from memkit.claude import settings
from memkit.model.errors import MemkitError
from memkit.model.findings import Finding
from memkit.model.text import decode
from memkit.setup.doctor.examination import Examination
from memkit.store.targets import current_bytes

NAME = "settings-invalid"


def check(seen: Examination) -> Iterator[Finding]:
    for file in settings.settings_files(seen.location.machine.claude_dir, seen.project):
        try:
            settings.parse(decode(current_bytes(file) or b"").text, file)
        except (MemkitError, OSError) as error:
            cause, _, fix = str(error).removeprefix(f"{file}:").partition("\n")
            number = cause.partition(":")[0]
            line, cause = (int(number), cause.partition(" ")[2]) if number.isdigit() else (1, cause)
            fix = fix or "make it a readable JSON object"
            yield Finding(NAME, "error", seen.shown(file), line, cause.strip(), fix)
