"""What to try next: a command that plays the games that an analysis lacks, or a query."""

from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from pipeline.analyses.queries import BASE_GAMES, MAIN_GAMES, store_command, stored_pairings
from pipeline.presentation.analysis import Needs
from pipeline.store.labels import IMPORTED, is_import, without_version
from pipeline.wording import player_name
from sim import Rules, Strategy
from sim.parsing.values import match_name
from sim.strategies.registry import FAIR_LEVELS, LEVELS
from sim.strategies.strategy import PYTHON, file_spec

#: For each need, the strategies whose missing games the nightly study plays.
_REFINED = {
    Needs.VARIANTS: ("tips", "planner", LEVELS["average"].strategy),
    Needs.LEVELS: ("",),
    Needs.GRID: ("tips",),
    Needs.POSTMORTEMS: ("planner",),
    Needs.REVIEWS: tuple(LEVELS[level].strategy for level in FAIR_LEVELS),
}
_EXAMINING = {Needs.POSTMORTEMS: "postmortem", Needs.REVIEWS: "review"}

SQL_EXAMPLES = {
    "Win rates": """\
select rules, strategy, count(*) as games, round(100 * avg(won::int), 2) as percent_won
from games
group by all
order by games desc, percent_won desc""",
    "The shortest wins": """\
select rules, strategy, seed, moves
from games
where won and rules = 'forty-thieves'
order by moves
limit 20""",
    "Deals that only the solver won": """\
select rules, 'solver' as strategy, seed, positions
from verdicts
anti join (
    from games join strategies using (strategy) where won and not gives_verdicts
) using (rules, seed)
where verdict = 'winnable'
order by positions desc""",
    "What a player spends its moves on": """\
select kind, count(*) / count(distinct seed) as per_game_that_has_any
from sampled_moves
where rules = 'forty-thieves' and strategy = 'tips' and seed < 1000
group by all
order by 2 desc""",
    "Fatal moves, and what would have won": """\
select rules, strategy, seed, first_lost_ply, fatal_move, saving_move
from postmortems
where fatal_move is not null""",
    "Win rate by number of columns": """\
select strategy, columns, round(100 * avg(won::int), 2) as percent_won
from games
join rule_sets using (rules)
where rules similar to 'forty-thieves(\\+columns=\\d+)?' and strategy = 'tips'
group by all
order by all""",
}


def suggested_command(
    connection: DuckDBPyConnection,
    needs: Needs,
    rules: str | None = None,
    strategy: str | None = None,
    grid: Sequence[str | None] = (),
) -> str:
    if strategy and is_import(strategy):
        name = strategy.removeprefix(IMPORTED) or "NAME"
        if needs in _EXAMINING and stored_pairings(connection, None, strategy):
            return store_command(connection, _EXAMINING[needs], "--imported", name)
        return store_command(connection, "import", "FILE", "--rules", "RULES", "--name", name)
    game = ["--rules", Rules.parse(rules).label] if rules else []
    player = ["--strategy", player_name(without_version(strategy))] if strategy else []
    deals = ["--deals", "100" if strategy and _is_slow(strategy) else "2k"]
    match needs:
        case Needs.POSTMORTEMS | Needs.REVIEWS:
            words = [_EXAMINING[needs], *game, *player]
        case Needs.MOVE_ROWS if stored_pairings(connection, rules or MAIN_GAMES[0], strategy):
            words = ["prune", "--rebuild", *game, *player]
        case Needs.VERDICTS:
            words = ["run", *game, "--strategy", "solver", "--deals", "100"]
        case Needs.GRID:
            options = Rules.parse(rules or MAIN_GAMES[0]).options
            named = [match_name(name, options, "option") for name in grid if name]
            usual = [name for name in ("columns", "redeals") if name in options]
            first, second, *_ = dict.fromkeys([*named, *usual, *options])
            words = ["run", *game, *player, "--grid", first, "--grid", second, *deals]
        case Needs.LEVELS:
            levels = (word for level in FAIR_LEVELS for word in ("--strategy", level))
            words = ["run", *game, *levels, "--vary", "all", "--deals", "500"]
        case Needs.VARIANTS if game:
            words = ["run", *game, *player, "--vary", "all", *deals]
        case Needs.VARIANTS:
            words = ["run", "options", *player, *(deals if player else [])]
        case _:
            words = ["run", *game, *player, *(deals if game or player else [])]
    return store_command(connection, *words)


def refining_helps(needs: Needs, rules: str | None, strategy: str | None) -> bool:
    """Whether a refining run plays the games that an analysis lacks."""
    if needs is Needs.REVIEWS and is_import(strategy):
        return True
    player = without_version(strategy or "")
    is_studied = rules in (MAIN_GAMES if needs is Needs.GRID else BASE_GAMES)
    return is_studied and needs in _REFINED and player in _REFINED[needs]


def _is_slow(label: str) -> bool:
    """Of a built-in strategy only, since a link to a page must never make it read a file."""
    return (
        not file_spec(label)
        and not label.startswith(f"{PYTHON}:")
        and Strategy.parse(without_version(label))._is_slow
    )
