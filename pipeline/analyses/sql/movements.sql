-- One row is a strategy under a rule set that has played since a run. Key: rules, strategy.
-- The earlier games are the shards' totals less the new games, so that no old file is opened.
with new as (
    select rules, strategy, count(*) as games, count(*) filter (won) as wins
    from _store.games_of($rule_sets, $strategies, first_run := $run)
    where run >= $run
    group by all
),

totals as (
    select rules, strategy, sum(games)::bigint as games, sum(wins)::bigint as wins
    from shards
    group by all
)

select
    rules,
    strategy,
    totals.games - new.games as earlier_games,
    totals.wins - new.wins as earlier_wins,
    new.games,
    new.wins
from new
join totals using (rules, strategy)
order by rules, strategy
