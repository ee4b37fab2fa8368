"""Our solver beside Solvitaire (Blake and Gent), on the same deals with the same time."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.measure import Figure, cost_of
from sim import Position, Rules, Strategy, solve
from sim.solving.limits import work_seconds
from sim.strategies.playing import compile_strategy

_GAMES = ("forty-thieves", "robie", "klondike+draw=3")
_THEIR_VERDICTS = {"solved": "winnable", "unsolvable": "unwinnable"}


def peer_figures(program: Path | None, deals: int, scratch: Path) -> Iterator[Figure]:
    """Solvitaire gets, for every deal, as long as our slowest deal of that game took."""
    if program is None:
        return
    compile_strategy(Rules(), Strategy.parse("solver"))
    for rules in map(Rules.parse, _GAMES):
        starts = [Position.deal(rules, seed) for seed in range(deals)]
        ours, seconds = zip(*map(_our_verdict, starts), strict=True)
        theirs, costs = zip(
            *(_their_verdict(program, start, max(seconds), scratch) for start in starts),
            strict=True,
        )
        for seed, pair in enumerate(zip(ours, theirs, strict=True)):
            if set(pair) == {"winnable", "unwinnable"}:
                raise SystemExit(f"The solvers contradict each other on seed {seed} of {rules}.")
        for name, verdicts, times in (("ours", ours, seconds), ("Solvitaire", theirs, costs)):
            tally = Counter(verdicts)
            beside = (
                f"{tally['winnable']} won, {tally['unwinnable']} lost; "
                f"{sum(times) / deals:.2f} CPU s a deal, within {max(seconds):.1f} s"
            )
            yield Figure(f"{rules}, {name}", deals - tally["unknown"], f"of {deals}", beside)


def _our_verdict(start: Position) -> tuple[str, float]:
    started = work_seconds()
    return solve(start, deep=False).verdict, work_seconds() - started


def _their_verdict(
    program: Path, start: Position, limit: float, scratch: Path
) -> tuple[str, float]:
    deal, rules = scratch / "deal.json", scratch / "rules.json"
    deal.write_text(json.dumps(start.to_solvitaire()))
    rules.write_text(json.dumps(_their_rules(start.rules)))
    options = ["--classify", "--streamliners=smart-solvability", f"--timeout={limit * 1000:.0f}"]
    cost = cost_of([str(program.absolute()), f"--custom-rules={rules}", *options, str(deal)])
    answer = cost.output.rpartition(",")[2].strip()
    if answer not in (*_THEIR_VERDICTS, "timed-out", "memory-limit-reached"):
        raise SystemExit(f"{program} did not answer as Solvitaire does: {cost.output[:200]!r}")
    return _THEIR_VERDICTS.get(answer, "unknown"), cost.cpu_seconds


def _their_rules(rules: Rules) -> dict[str, Any]:
    """Enough of its rules file for the games above. Its run rule is the one its Klondike uses."""
    return {
        "tableau piles": {
            "count": rules.columns,
            "build policy": {"suit": "same-suit", "alternate": "red-black"}[rules.build],
            "spaces policy": {"any": "any", "king": "kings"}[rules.spaces],
            "move built group": "partial-if-card-above-buildable" if rules.groups else "no",
            "diagonal deal": isinstance(rules.depth, tuple),
            "face up cards": "top" if rules.face_down else "all",
        },
        "foundations": {"removable": rules.take_back},
        "stock": {
            "size": rules.cards - sum(rules.column_depths),
            "deal count": rules.draw,
            "redeal": rules.redeals == "unlimited",
        },
        "two decks": rules.decks == 2,
    }
