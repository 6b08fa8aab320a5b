"""`memkit tidy`."""

from memkit.cli import options
from memkit.cli.output import finish
from memkit.cli.progress import waiting


def tidy(
    folder: options.DirArgument = None,
    everything: options.Verbose = False,
    dry_run: options.DryRun = False,
    json: options.Json = False,
    directory: options.Dir = None,
) -> None:
    """Move idle entries to shards until the router fits, then index.

    Entries move whole, and stay reachable.

    Example: memkit tidy --dry-run
    """
    from memkit.api.keeping import tidy_folder
    from memkit.cli.tidy_report import tidy_report
    from memkit.store.growth import record_growth

    location = options.chosen_location(directory, folder)
    options.warn_of_ignored(location)
    with waiting("Tidying"):
        outcome = tidy_folder(location, dry_run=dry_run)
    if not dry_run:
        record_growth(location, outcome.value.after)
    finish(tidy_report(location, outcome, everything), json)
