"""The registry's entries for imported games."""

from pipeline._presentation.analysis import Analysis, Filters, Needs
from pipeline._presentation.cells import (
    CAUSE,
    GAMES,
    LOSSES,
    RATE,
    SHARE,
    Column,
    number_column,
    share_column,
    text_column,
)
from pipeline._presentation.charts import imported, losses
from pipeline._presentation.numbers import change
from sim._strategies import STAND_INS

_IMPORT = {"name": text_column("name"), "rules": text_column("rules")}
_IDS = {"example ids": Column(lambda row: ", ".join(row["ids"][:3]))}
_EACH = ("name", "rules")

IMPORTED_ANALYSES = [
    Analysis(
        "imported.results:imported_win_rates",
        "How often were the imported games won?",
        Filters.OWN,
        Needs.IMPORTS,
        _IMPORT
        | {"player": text_column("player")}
        | GAMES
        | RATE
        | {
            "won without peeking": share_column("wins_without_peeking", "games"),
            "abandoned": share_column("abandoned", "games"),
            "blocked": share_column("blocked", "games"),
            "used undo": share_column("with_undo", "games"),
        },
        imported.people_plots,
        chart_each=_EACH,
        note="Peeking is seeing a new card and then going back. Each percentage is a share of the "
        "games in its row.",
    ),
    Analysis(
        "imported.levels:imported_levels",
        "How do the levels of play do on the same deals as the imported games?",
        Filters.OWN,
        Needs.IMPORTS,
        _IMPORT
        | {"played by": Column(imported.level_label), "deals": number_column("deals")}
        | RATE
        | {
            "lead over the imported games": Column(
                lambda r: change(r["lead"], r["lead_low"], r["lead_high"]) if r["strategy"] else "",
                "lead",
            )
        },
        imported.people_level_plots,
        chart_each=_EACH,
        note=STAND_INS,
    ),
    Analysis(
        "imported.results:imported_causes",
        "Why were the imported games lost?",
        Filters.IMPORT,
        Needs.IMPORTS,
        _IMPORT | CAUSE | LOSSES | SHARE | _IDS,
        imported.people_cause_plots,
        chart_each=_EACH,
        note=imported.CAUSE_NOTE,
    ),
    Analysis(
        "imported.results:imported_postmortem_outcomes",
        "Were the imported losses dealt lost, or thrown away?",
        Filters.IMPORT,
        Needs.IMPORTED_POSTMORTEMS,
        _IMPORT | {"outcome": text_column("outcome")} | GAMES | SHARE | _IDS,
        losses.outcome_plots,
        chart_each=_EACH,
    ),
    Analysis(
        "imported.results:imported_fatal_moves",
        "Which kinds of move were fatal in the imported games?",
        Filters.IMPORT,
        Needs.IMPORTED_POSTMORTEMS,
        _IMPORT | losses.FATAL_MOVE | GAMES | SHARE | _IDS,
        losses.fatal_move_plots,
        chart_each=_EACH,
        note=losses.LATE_MOVES,
    ),
]
