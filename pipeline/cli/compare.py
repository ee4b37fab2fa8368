"""`thieves compare`."""

from typing import Annotated, Any

import typer

import pipeline
from pipeline.cli.options import Data, Encoding, Format, OutputFormat, WorkerCount
from pipeline.cli.output import print_record, print_table
from pipeline.presentation.cells import change, mean_column, percent
from pipeline.store.places import Folder
from pipeline.wording import counted, player_name
from sim import InputError, Rules

_SIDES = ("first", "second")


def compare(
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RULES", help="One rule set, or two to compare. Default: forty-thieves."
        ),
    ] = None,
    strategy: Annotated[
        list[str] | None,
        typer.Option(metavar="STRATEGY", help="One strategy, or two to compare. Default: planner."),
    ] = None,
    deals: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="Play the first N deals before comparing, unless they are already stored.",
        ),
    ] = None,
    examples: Annotated[
        int,
        typer.Option(
            metavar="N", min=0, max=1000, help="How many deals to list that only one side won."
        ),
    ] = 3,
    workers: WorkerCount = None,
    encoding: Encoding = None,
    data: Data = None,
    form: OutputFormat = Format.table,
) -> None:
    """Compare two strategies, or two rule sets, on the same deals."""
    rule_sets, strategies = rules or ["forty-thieves"], strategy or ["planner"]
    if max(len(rule_sets), len(strategies)) != 2:
        raise InputError(
            "Give --strategy twice, or --rules twice, as in: "
            "thieves compare --strategy planner --strategy tips --deals 2k"
        )
    sides = [(Rules.parse(rule_sets[end]).label, strategies[end]) for end in (0, -1)]
    if len({Rules.parse(spec).family for spec in rule_sets}) > 1:
        raise InputError(
            f"{' and '.join(rule_sets)} are different games, which share no deal. For their win "
            "rates, use: thieves analyse win-rates"
        )

    from pipeline.store.views import viewing
    from pipeline.tasks.running.run import play_for_comparison, refuse_if_same

    if deals is not None:
        play_for_comparison(sides, deals, data, workers)
    with viewing(folder := Folder(data)) as connection:
        [row] = pipeline.compare(connection, sides[0], sides[1], examples).to_dicts()
    refuse_if_same(*((row[f"{side}_rules"], row[f"{side}_strategy"]) for side in _SIDES))
    if not row["deals"]:
        first, second = (
            f"{player_name(row[f'{s}_strategy'])} under {row[f'{s}_rules']}" for s in _SIDES
        )
        raise InputError(
            f"{folder} has no deal that was played both by {first} and by {second}. Add --deals "
            "2k to play some, or change --strategy or --rules."
        )
    if form == Format.table:
        _print_comparison(row, folder)
    else:
        print_record(row, form)


def _print_comparison(row: dict[str, Any], folder: Folder) -> None:
    from pipeline.presentation.findings import verdict_in_words

    row = row | {f"{side}_strategy": player_name(row[f"{side}_strategy"]) for side in _SIDES}
    keys = [key for key in ("rules", "strategy") if row[f"first_{key}"] != row[f"second_{key}"]]
    names = {side: " by ".join(row[f"{side}_{key}"] for key in keys) for side in _SIDES}
    print_table(
        ["rules", "strategy", "win rate", "wins", "won only by this side"],
        (
            [
                row[f"{side}_rules"],
                row[f"{side}_strategy"] + " (sees hidden cards)" * row[f"{side}_peeks"],
                percent(row[f"{side}_rate"]),
                f"{row['both'] + row[f'{side}_only']:,}",
                f"{row[f'{side}_only']:,}",
            ]
            for side in _SIDES
        ),
    )
    difference = change(row["difference"], row["low"], row["high"])
    deals = counted(row["deals"], "deal")
    print(f"\nOn the same {deals}, the first win rate minus the second is {difference}.")
    print(verdict_in_words(row, *names.values()))
    print(
        f"The difference in cards home is {mean_column('home_difference', 'home', '+').text(row)} "
        "per game."
    )
    if not row["examples"]:
        return
    print()
    print_table(
        [
            "seed",
            "won only by",
            "first differ at move",
            *(f"{names[side]} plays" for side in _SIDES),
        ],
        (
            [e["seed"], names[e["winner"]], e["ply"], *(e[f"{s}_move"] or "stops" for s in _SIDES)]
            for e in row["examples"]
        ),
    )
    seed, winner, ply = (row["examples"][0][key] for key in ("seed", "winner", "ply"))
    pairing = "--rules", row[f"{winner}_rules"], "--strategy", row[f"{winner}_strategy"]
    replay = folder.command("replay", str(seed), *pairing, "--ply", str((ply or 1) - 1))
    print(f"\nTo replay the first of these: {replay}")
