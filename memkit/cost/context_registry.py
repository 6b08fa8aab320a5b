"""The checks of `context`, in the order of their findings."""

from collections.abc import Callable, Iterable, Mapping

from memkit.cost import (
    context_imports,
    context_long,
    context_twice,
    placement_rules,
    placement_sections,
    placement_small,
)
from memkit.cost.context_survey import Start
from memkit.model.findings import Finding

CHECKS: Mapping[str, Callable[[Start], Iterable[Finding]]] = {
    context_long.NAME: context_long.check,
    context_imports.NAME: context_imports.check,
    context_twice.NAME: context_twice.check,
    placement_rules.NAME: placement_rules.check,
    placement_sections.NAME: placement_sections.check,
    placement_small.NAME: placement_small.check,
}
