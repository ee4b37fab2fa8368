"""Playing the games that a comparison needs."""

from collections.abc import Sequence

from pipeline._argument_names import argument
from pipeline._store import Folder, Snapshot, Where
from pipeline._study import Study, load_study
from pipeline._tasks.messages import say
from pipeline._tasks.progress import Reporter
from pipeline._tasks.running.playing import play_missing
from sim import InputError
from sim._parsing import Count, read_count


def play_for_comparison(
    pairings: Sequence[tuple[str, str]], deals: Count, data: Where, workers: int | None
) -> None:
    """An earlier version of a strategy can no longer play, so only its stored games are used."""
    folder, count, requests = Folder(data), read_count(deals, argument("deals")), []
    stored = [strategy.label for _, strategy in Snapshot.take(folder).by_pairing]
    for rules, strategy in pairings:
        try:
            requests += load_study(None, [rules], [strategy], count).requests
        except InputError:
            if strategy not in stored:
                raise
            say(f"{strategy} can no longer be played, so only its stored games are compared.")
    if len(requests) == len(pairings):
        refuse_if_same(*requests)
    play_missing(Study(None, requests), folder, Reporter(True), workers)


def refuse_if_same(first: object, second: object) -> None:
    if first == second:
        raise InputError("Both sides have the same rule set and strategy. Change one of them.")
