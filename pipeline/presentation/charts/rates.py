"""Plots of win rates, and of the runs that measured them."""

from collections.abc import Callable, Sequence

from pipeline.presentation.cells import (
    TOO_FEW,
    Row,
    is_too_wide,
    one_decimal,
    percent,
    percents,
    player_text,
    points,
    range_column,
    winnable_share,
)
from pipeline.presentation.charts.parts import (
    LEVEL_COLOURS,
    NEUTRAL,
    PEOPLE_COLOUR,
    VERDICT_COLOURS,
    Mark,
    Plot,
    category_axis,
    interval_mark,
    number_axis,
    pairing_subject,
    percent_axis,
    strategy_colour,
)
from pipeline.presentation.charts.shapes import (
    change_dots,
    lines_in_bands,
    rate_dots,
    row_bars,
    stacked_bars,
)
from pipeline.presentation.names import (
    describe_strategy,
    game_name,
    row_strategy_name,
    tests_advice,
)
from pipeline.wording import as_person, counted
from sim.strategies.registry import BUILT_INS, STAND_INS

_WINNABLE = "perfect play (sees hidden cards)"
_TIP_LABELS = {
    "free_twins": "free buried twins",
    "move_first": "move before drawing",
    "hold_space": "keep a column empty",
    "leave_long": "leave long columns",
    "low_home": "low cards home at once",
    "hold_middle": "hold middle ranks back",
    "borrow_back": "take cards back",
    "feed_one": "feed one foundation",
}
_MOST_PLAYERS = 30
_LATEST_RUNS = 30
_STATUS_COLOURS = {"finished": NEUTRAL, "running": "#56B4E9", "did not finish": "#D55E00"}


def win_rate_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = _rate_marks(_best_first(rows), row_strategy_name)
    title = f"How often does each strategy win {game_name(rows[0]['rules'])}?"
    return [Plot(title, "", rate_dots(marks), marks)]


def finder_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = _rate_marks(rows, lambda row: row["rules"])
    title = f"How often does {player_text(rows[0])} win under each rule set?"
    return [Plot(title, "", rate_dots(marks), marks)]


def winnability_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [_winnable_mark(row, row["rules"]) for row in rows]
    title, spec = "How many deals can be won with every card known?", rate_dots(marks, "Deals")
    return [Plot(title, "", spec, marks, _range_note(rows))]


def ladder_plot(rates: Sequence[Row], winnable: Sequence[Row]) -> Plot:
    """One game's rows of `win_rates`, under its row of `winnability` if it has one.

    It leaves out players that peek or that test a piece of advice, unless nothing else has played.
    """
    fair = [row for row in rates if not row["peeks"] and not tests_advice(row["strategy"])]
    marks = [_winnable_mark(row, _WINNABLE) for row in winnable]
    marks += _rate_marks(_best_first(fair if fair or marks else rates), row_strategy_name)
    title = f"How often does each player win {game_name(rates[0]['rules'])}?"
    return Plot(title, "", rate_dots(marks), marks, _range_note(winnable))


def duel_plot(rows: Sequence[Row]) -> Plot:
    """The rows of `exclusive_wins`."""
    marks = [
        interval_mark(
            row,
            "share",
            label=f"only {row_strategy_name(row)}",
            text=counted(row["deals"], "deal"),
            colour=strategy_colour(row["strategy"]),
            tooltip=f"{percent(row['share'])} of the deals that both played",
        )
        for row in rows
    ]
    spec = row_bars(marks, percent_axis("value", "Share of the deals that both played"))
    return Plot("Which deals did just one of them win?", game_name(rows[0]["rules"]), spec, marks)


def tip_plots(rows: Sequence[Row]) -> list[Plot]:
    """Of the rows of `claims`, those about tips."""
    marks = [
        {
            "source": row,
            "label": _TIP_LABELS.get(row["topic"], row["topic"]),
            **{key: 100 * row[key] for key in ("low", "high")},
            "value": 100 * row["effect"],
            "text": f"{points(row['effect'], row['low'], row['high'])[0]}, "
            + row["verdict"].replace("not settled", "still counting"),
            "colour": VERDICT_COLOURS[row["verdict"]],
        }
        for row in rows
        if row["topic"] in BUILT_INS["tips"].parameters and row["count"]
    ]
    if not marks:
        return []
    spec = change_dots(marks, "Change in win rate from following the tip, in points")
    title = f"Which advice helps {as_person(rows[0]['strategy'])} in {game_name(rows[0]['rules'])}?"
    return [Plot(title, "", spec, marks)]


def convergence_plots(rows: Sequence[Row]) -> list[Plot]:
    marks = [interval_mark(row, "win_rate", x=row["games"], series="rate") for row in rows]
    scale = {"type": "log", "nice": False}
    x = number_axis("x", "Games played (log scale)", scale=scale, axis={"format": "~s"})
    colours = {"rate": strategy_colour(rows[0]["strategy"])}
    spec = lines_in_bands(x, percent_axis("value", "Win rate"), colours)
    title = "How has the estimate narrowed as games came in?"
    return [Plot(title, pairing_subject(rows[0]), spec, marks, "The band is the 95% interval.")]


def _best_first(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: -row["win_rate"])


def _rate_marks(rows: Sequence[Row], label: Callable[[Row], str]) -> list[Mark]:
    texts = percents([row["win_rate"] for row in rows])
    return [_rate_mark(row, label(row), text) for row, text in zip(rows, texts, strict=True)]


def _rate_mark(row: Row, label: str, text: str) -> Mark:
    tooltip = (
        f"{describe_strategy(row['strategy'])}\nIt won {row['wins']:,} of "
        f"{counted(row['games'], 'game')}.\n95% interval: {range_column().text(row)}"
    )
    colour = strategy_colour(row["strategy"])
    looks: Mark = {"label": label, "text": text, "colour": colour, "tooltip": tooltip}
    if is_too_wide(row["low"], row["high"]):
        looks |= {"text": TOO_FEW, "faint": True}
    return interval_mark(row, "win_rate", **looks)


def _winnable_mark(row: Row, label: str) -> Mark:
    return interval_mark(
        row,
        "at_least",
        label=label,
        most=row["at_most"],
        text=winnable_share(row),
        colour=strategy_colour("solver"),
        tooltip=f"Of {counted(row['deals'], 'deal')}, {row['winnable']:,} are proved winnable, "
        f"{row['unwinnable']:,} are proved unwinnable and {row['unknown']:,} are unknown.",
    )


def _range_note(rows: Sequence[Row]) -> str:
    undecided = any(row["unknown"] for row in rows)
    return (
        "The pink bar is a range, because any deal that the solver left unknown may be winnable "
        "or not." * undecided
    )


def people_plots(rows: Sequence[Row]) -> list[Plot]:
    """For an import, or for those of its players who have played most."""
    marks = [
        interval_mark(
            row,
            "win_rate",
            label=row["player"] or ("no name" if len(rows) > 1 else "everyone"),
            text=f"{one_decimal(row['win_rate'])} of {row['games']:,}",
            colour=PEOPLE_COLOUR,
        )
        for row in rows[:_MOST_PLAYERS]
    ]
    note = f"These are the {_MOST_PLAYERS} who played most." * (len(rows) > _MOST_PLAYERS)
    return [Plot("How often do they win?", pairing_subject(rows[0]), rate_dots(marks), marks, note)]


def people_level_plots(rows: Sequence[Row]) -> list[Plot]:
    ordered = _best_first(rows)
    marks = [
        interval_mark(
            row,
            "win_rate",
            label=level_label(row),
            text=text,
            colour=LEVEL_COLOURS.get(row["level"], PEOPLE_COLOUR),
        )
        for row, text in zip(ordered, percents([row["win_rate"] for row in ordered]), strict=True)
    ]
    games, everything = rows[0]["games"], rows[0]["imported_games"]
    title = f"Who does best on the same {counted(rows[0]['deals'], 'deal')}?"
    note = (
        f"This is a sample of {games:,} of the {everything:,} imported games, so the people's rate "
        "may differ from their rate in all of them. "
    ) * (games < everything)
    note += f"{STAND_INS} They see no hidden card, and never press Undo."
    if games > rows[0]["deals"]:
        note += f" People played {games:,} games on these deals."
    return [Plot(title, pairing_subject(rows[0]), rate_dots(marks), marks, note)]


def level_label(row: Row) -> str:
    sample = f", in a sample of {row['games']:,}" * (row["games"] < row["imported_games"])
    return row["level"] if row["strategy"] else f"the people{sample}"


def run_plots(rows: Sequence[Row]) -> list[Plot]:
    """The games played, the speed and the disk written, from `run_history`."""
    latest = sorted(rows, key=lambda row: row["run"])[-_LATEST_RUNS:]
    return [
        _by_run(latest, "How many games did each run play?", "games_played", "Games"),
        _by_run(latest, "How fast was each run?", "games_per_second", "Games a second"),
        _by_run(latest, "How much has been written?", "bytes_so_far", "Megabytes so far", 1e6),
    ]


def _by_run(rows: Sequence[Row], title: str, column: str, axis: str, unit: float = 1) -> Plot:
    marks = [
        {
            "source": row,
            "x": row["run"],
            "value": (row[column] or 0) / unit,
            "order": 0,
            "series": row["status"] if row["status"] in _STATUS_COLOURS else "did not finish",
        }
        for row in rows
    ]
    shown = {mark["series"] for mark in marks} | {"finished"}
    colours = {status: colour for status, colour in _STATUS_COLOURS.items() if status in shown}
    first, last = rows[0]["run"], rows[-1]["run"]
    x = category_axis("x", "Run", range(first, max(last, first + 9) + 1), labelOverlap=True)
    return Plot(title, "", stacked_bars(x, number_axis("value", axis), colours), marks)
