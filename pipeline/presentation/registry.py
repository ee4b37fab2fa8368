"""Every analysis: its function, its question, the games that it needs, its table and its chart.

An entry here makes the analysis a function of `pipeline`, a subcommand of `thieves analyse`, and a
subject for `pipeline.chart`.
"""

from dataclasses import replace
from functools import partial

from pipeline.presentation.analysis import EXAMPLE_IDS, EXAMPLE_SEEDS, Analysis, Needs
from pipeline.presentation.cells import (
    CAUSE,
    CAUSE_MEANING,
    GAMES,
    INTERVAL,
    LOSSES,
    RATE,
    SHARE,
    Column,
    bounded_column,
    change,
    change_text,
    claim_effect,
    duration_column,
    lookup_column,
    mean_column,
    number_column,
    percent_column,
    player_text,
    rate_column,
    seeds_column,
    settled_text,
    share_column,
    size_column,
    text_column,
    winnable_share,
    winnable_text,
)
from pipeline.presentation.charts import losses, options, rates, reviews
from pipeline.presentation.names import describe_option
from pipeline.wording import player_name
from sim.strategies.registry import LEVELS, STAND_INS

HINDSIGHT = 'A move is called "fatal" with every card known, so it need not have been a mistake.'

_PLAYER = {"strategy": Column(player_text)}
_PAIRING = {"rules": text_column("rules")} | _PLAYER
_BASE = {"game": text_column("base")} | _PLAYER
_VARIANT = _BASE | {"with": Column(lambda row: f"{row['option']}={row['value']}")}
_DEALS = {"deals": number_column("deals")}
_CHANGE = {"change in points": Column(change_text, "change")}
_HOME = {"cards home": number_column("mean_home", ".1f")}
_DEPTH = {"cards on it": number_column("mean_depth", ".1f")}
_WINNABLE = {"winnable deals": percent_column(winnable_text)}
_EXAMPLES = {EXAMPLE_SEEDS: seeds_column(), EXAMPLE_IDS: seeds_column("ids", ", ")}
_LOST_TO = {"outcome": lookup_column("outcome", reviews.LOST_TO)} | GAMES | SHARE | _EXAMPLES
_IMPORT = {"name": text_column("name"), "rules": text_column("rules")}

_SOLVED = (
    "Winnable deals are those that can be won with every card known, and are shown once "
    "the solver has played that rule set."
)

_ANALYSES = [
    Analysis(
        "rates:win_rates",
        "How often does each strategy win?",
        Needs.GAMES,
        _PAIRING | GAMES | {"wins": number_column("wins")} | RATE | _HOME,
        rates.win_rate_plots,
        chart_each=("rules",),
    ),
    Analysis(
        "rates:leaderboard",
        "Who wins most, and at what cost?",
        Needs.GAMES,
        _PAIRING | GAMES | RATE | _HOME | {"CPU time a game": duration_column("cpu_seconds")},
        rates.win_rate_plots,
        chart_each=("rules",),
    ),
    Analysis(
        "rates:winnability",
        "How many deals can be won with every card known?",
        Needs.VERDICTS,
        {"rules": text_column("rules")}
        | {name: number_column(name) for name in ("deals", "winnable", "unwinnable", "unknown")}
        | {"winnable share": percent_column(winnable_share)}
        | INTERVAL,
        rates.winnability_plots,
        chart_each=(),
        note="An unknown deal may or may not be winnable. To decide more of them, run them again "
        "with --strategy solver, or after that with solver+budget=6M+conflicts=3M.",
    ),
    Analysis(
        "options:option_effects",
        "What is each rule option worth?",
        Needs.VARIANTS,
        _VARIANT
        | _DEALS
        | {"win rate": rate_column("win_rate"), "before": rate_column("base_rate")}
        | _CHANGE
        | {"settled": Column(settled_text)}
        | _WINNABLE
        | {
            "winnable before": bounded_column("base_winnable_at_least", "base_winnable_at_most"),
            "change in cards home": mean_column("home_change", "home", "+"),
            "seeds newly won": seeds_column("gained_seeds"),
        },
        options.effect_plots,
        chart_each=("base", "strategy"),
        note="Each change is from the base game on the same deals, and has its 95% interval in "
        f"brackets. {_SOLVED}",
    ),
    Analysis(
        "options:option_levels",
        "How does each level of play fare under each option?",
        Needs.LEVELS,
        {
            "game": text_column("base"),
            "with": Column(options.variant_label),
            "meaning": Column(lambda row: describe_option(row) if row["option"] else ""),
        }
        | {name: percent_column(partial(options.level_text, name)) for name in LEVELS},
        options.level_plots,
        chart_each=("base",),
        note=f"{options.LEVELS_NOTE} A level is shown once it has played that rule set.",
    ),
    Analysis(
        "options:option_grid",
        "How do two options work together?",
        Needs.GRID,
        _BASE
        | {"with": Column(lambda row: f"{row['row_option']}={row['row_value']}")}
        | {"and": Column(lambda row: f"{row['column_option']}={row['column_value']}")}
        | _DEALS
        | RATE
        | _CHANGE
        | {"beyond the sum": Column(options.interaction_text, "interaction")}
        | _WINNABLE,
        options.grid_plots,
        chart_each=("base", "strategy"),
        note='"Beyond the sum" is how much more the two options change the win rate together than '
        f"the sum of what each does alone. {_SOLVED}",
    ),
    Analysis(
        "options:find_rules",
        "Which rule sets give a win rate such as 30-40%?",
        Needs.VARIANTS,
        _PAIRING | {"level": text_column("level")} | GAMES | RATE | {"fit": text_column("fit")},
        rates.finder_plots,
        chart_each=("strategy",),
        note='The fit is "sure" if the whole 95% interval is in the range, "likely" if the win '
        'rate is, and "possible" if only part of the interval is. '
        "To search rule sets that are not stored, use thieves design. "
        f"{STAND_INS}",
    ),
    Analysis(
        "losses:dead_ends",
        "How do lost games end?",
        Needs.GAMES,
        _PAIRING
        | LOSSES
        | {name: share_column(name, "losses") for name in ("blocked", "stalled")}
        | _HOME
        | {
            "moves": number_column("mean_moves", ".0f"),
            "last move home": number_column("mean_last_home_ply", ".0f"),
            "last move with a space": number_column("mean_last_space_ply", ".0f"),
            "never had a space": share_column("never_a_space", "losses"),
        }
        | _EXAMPLES,
        losses.dead_end_plots,
        chart_each=("rules",),
        note="A blocked game has no legal move left. A stalled game has some, but the player "
        "finds none of them useful. Cards home and move numbers are averages over the lost games.",
    ),
    Analysis(
        "ways_out:true_dead_ends",
        "Was there really no way out of lost games?",
        Needs.GAMES,
        _BASE
        | {"with": Column(options.variant_label)}
        | LOSSES
        | {
            title.lower(): Column(partial(options.way_out_text, name), f"{name}_share")
            for name, title in options.WAY_OUT_TITLES.items()
        }
        | {
            "seeds with a win": seeds_column("win_still_there_seeds"),
            "ids with a win": seeds_column("win_still_there_ids", ", "),
        },
        options.way_out_plots,
        chart_each=("base", "strategy"),
        note=f"{options.WAY_OUT_NOTE} The 95% intervals are in brackets.",
    ),
    Analysis(
        "losses:causes",
        "Why are games lost?",
        Needs.GAMES,
        _PAIRING | CAUSE | LOSSES | SHARE | _DEPTH | _EXAMPLES | CAUSE_MEANING,
        losses.cause_plots,
        note=losses.KEY_CARD,
    ),
    Analysis(
        "options:cause_shifts",
        "How does each option change why games are lost?",
        Needs.VARIANTS,
        _VARIANT
        | CAUSE
        | {"of losses": rate_column("share"), "before": rate_column("base_share")}
        | {"change in points of all deals": Column(change_text, "change")}
        | _EXAMPLES
        | CAUSE_MEANING,
        options.cause_mix_plots,
        chart_each=("base", "strategy"),
        note=losses.KEY_CARD,
    ),
    Analysis(
        "losses:blocking_ranks",
        "Which ranks block most?",
        Needs.GAMES,
        _PAIRING
        | {"key card": lookup_column("rank", losses.RANK_NAMES)}
        | LOSSES
        | SHARE
        | _DEPTH
        | _EXAMPLES,
        losses.rank_plots,
        note=losses.KEY_CARD,
    ),
    Analysis(
        "losses:last_progress",
        "How far into the stock do lost games get stuck?",
        Needs.GAMES,
        _PAIRING
        | {"last": text_column("event")}
        | {"cards in stock": Column(lambda r: "never" if r["stock"] is None else str(r["stock"]))}
        | LOSSES
        | {"share by then": rate_column("share")}
        | INTERVAL
        | _EXAMPLES,
        losses.last_progress_plots,
    ),
    Analysis(
        "losses:wanted_places",
        "Where were the cards that were needed next?",
        Needs.GAMES,
        _PAIRING
        | {
            "place": text_column("place"),
            "cards on it": text_column("depth"),
            "share": rate_column("share"),
            "per loss": number_column("per_loss", ".3f"),
            "losses read": number_column("losses"),
        }
        | _EXAMPLES,
        losses.place_plots,
    ),
    Analysis(
        "losses:trajectories",
        "How do won and lost games drift apart?",
        Needs.MOVE_ROWS,
        _PAIRING
        | {"result": lookup_column("won", {True: "won", False: "lost"})}
        | {"cards in stock": text_column("stock")}
        | GAMES
        | {name: mean_column(name, name) for name in ("waste", "spaces", "home")}
        | {"of stored games": rate_column("covered")},
        losses.trajectory_plots,
        note="These are means just after each draw of the first pass, with 95% intervals.",
    ),
    Analysis(
        "losses:postmortem_outcomes",
        "Were lost games dealt lost, or thrown away?",
        Needs.POSTMORTEMS,
        _PAIRING
        | {"outcome": text_column("outcome")}
        | GAMES
        | SHARE
        | {
            "fatal move known": number_column("pinned"),
            "cards drawn after": Column(
                lambda row: (
                    " to ".join(
                        dict.fromkeys(f"{row[f'{end}_drawn_after']:g}" for end in ("least", "most"))
                    )
                    if row["most_drawn_after"] is not None
                    else ""
                )
            ),
        }
        | _EXAMPLES,
        losses.outcome_plots,
        note='"Cards drawn after" is how many cards the median game drew after it could no longer '
        f"be won.\n{HINDSIGHT}",
    ),
    Analysis(
        "losses:fatal_moves",
        "Which kinds of move are fatal?",
        Needs.POSTMORTEMS,
        _PAIRING
        | losses.FATAL_MOVE
        | GAMES
        | SHARE
        | {"cards drawn after": number_column("drawn_after", "g")}
        | _EXAMPLES,
        losses.fatal_move_plots,
        note=f"{losses.LATE_MOVES}\n{HINDSIGHT}",
    ),
    Analysis(
        "losses:loss_timing",
        "How many cards before the end were games lost?",
        Needs.POSTMORTEMS,
        _PAIRING
        | {"cards before the end": text_column("cards")}
        | GAMES
        | {"already lost": bounded_column()}
        | INTERVAL
        | _EXAMPLES,
        losses.timing_plots,
        note="Each row gives the share of the games that were already lost with that many cards "
        "still to be drawn. The low end of a range counts the games that are proved lost by then, "
        "and its high end adds those that the solver could not decide.",
    ),
    Analysis(
        "reviews:review_outcomes",
        "Were games lost by the deal, a mistake or luck?",
        Needs.REVIEWS,
        _PAIRING | _LOST_TO,
        reviews.player_outcome_plots,
        chart_each=("rules",),
        note=reviews.LOST_TO_NOTE,
    ),
    Analysis(
        "reviews:option_outcomes",
        "Under each option, were games lost by the deal, a mistake or luck?",
        Needs.REVIEWS,
        _BASE | {"with": Column(options.variant_label)} | _LOST_TO,
        reviews.option_outcome_plots,
        chart_each=("base", "strategy"),
        note=reviews.LOST_TO_NOTE,
    ),
    Analysis(
        "reviews:costly_mistakes",
        "Which mistakes cost most?",
        Needs.REVIEWS,
        _PAIRING
        | {
            "mistake": Column(reviews.mistake_name),
            "times": number_column("mistakes"),
            "points each": Column(lambda row: f"{100 * row['mean_cost']:.0f}", "mean_cost"),
            "points per loss": Column(reviews.cost_text, "cost"),
        }
        | _EXAMPLES,
        reviews.cost_plots,
        note=reviews.COST_NOTE,
    ),
    Analysis(
        "advice:claims",
        "Which advice is true?",
        Needs.GAMES,
        {
            "claim": text_column("claim"),
            "game": text_column("rules"),
            "player": Column(lambda row: f"{row['player']} ({player_name(row['strategy'])})"),
            "verdict": text_column("verdict"),
            "effect": Column(claim_effect, "effect"),
            "deals": number_column("count"),
            "more needed": number_column("more_needed"),
        },
        rates.tip_plots,
        note="The intervals are widened so that there is a 95% chance that all of them are right "
        "together.",
    ),
    Analysis(
        "rates:convergence",
        "How has the estimate narrowed as games came in?",
        Needs.GAMES,
        _PAIRING | {"run": text_column("run")} | GAMES | RATE,
        rates.convergence_plots,
    ),
    Analysis(
        "history:run_history",
        "What ran, and did it finish?",
        Needs.GAMES,
        {name: text_column(name) for name in ("run", "study", "status")}
        | {
            "started (UTC)": number_column("started", "%Y-%m-%d %H:%M"),
            "took": duration_column("seconds"),
            "games": number_column("games_played"),
            "planned": number_column("games_planned"),
            "games a second": number_column("games_per_second", ",.0f"),
            "post-mortems": number_column("postmortems"),
            "disk": size_column("bytes"),
        },
        rates.run_plots,
        chart_each=(),
    ),
    Analysis(
        "games:example_games",
        "Which games are behind a figure?",
        Needs.GAMES,
        _PAIRING
        | {name: text_column(name) for name in ("seed", "id", "ending", "moves", "home", "cause")}
        | {"key card": text_column("key_card"), "cards on it": text_column("key_depth")},
        losses.game_plots,
    ),
    Analysis(
        "imported:imported_win_rates",
        "How often were the imported games won?",
        Needs.GAMES,
        _IMPORT
        | {"player": text_column("player")}
        | GAMES
        | _DEALS
        | RATE
        | {
            "won without peeking": share_column("wins_without_peeking", "games"),
            "abandoned": share_column("abandoned", "games"),
            "blocked": share_column("blocked", "games"),
            "used undo": share_column("with_undo", "games"),
        },
        rates.people_plots,
        chart_each=tuple(_IMPORT),
        note="Peeking is seeing a new card and then going back. Each percentage is a share of the "
        "games in its row.",
    ),
    Analysis(
        "imported:imported_levels",
        "How do the levels of play do on the same deals as the imported games?",
        Needs.GAMES,
        _IMPORT
        | {"played by": Column(rates.level_label)}
        | GAMES
        | _DEALS
        | RATE
        | {
            "lead over the imported games": Column(
                lambda r: change(r["lead"], r["lead_low"], r["lead_high"]) if r["strategy"] else "",
                "lead",
            )
        },
        rates.people_level_plots,
        chart_each=tuple(_IMPORT),
        note=STAND_INS,
    ),
]

ANALYSES = {analysis.name: analysis for analysis in _ANALYSES}
ANALYSES |= {
    f"imported_{name}": replace(
        ANALYSES[name],
        path=f"imported:imported_{name}",
        question=question,
        columns=_IMPORT | {k: v for k, v in ANALYSES[name].columns.items() if k not in _PAIRING},
        chart_each=tuple(_IMPORT),
    )
    for name, question in {
        "causes": "Why were the imported games lost?",
        "postmortem_outcomes": "Were the imported losses dealt lost, or thrown away?",
        "fatal_moves": "Which kinds of move were fatal in the imported games?",
    }.items()
}
