-- One row compares one of the first sides with the second side, on the deals that both played.
-- Key: rules, strategy. The second side's row against itself comes from its shards' totals, which
-- needs no join.
with first as (
    select rules, strategy, seed, won, home::smallint as home
    from _store.games_of($rule_sets, $strategies)
    where not (rules = $rules and strategy = $strategy)
        and seed between $low and $high
),

second as (
    select seed, won, home::smallint as home
    from _store.games_of([$rules], [$strategy])
    where seed between $low and $high
),

cells as (
    select
        rules,
        strategy,
        first.won as first_won,
        second.won as second_won,
        count(*) as deals,
        sum(first.home - second.home) as gain,
        sum((first.home - second.home) * (first.home - second.home)) as squares,
        min(seed, $examples) filter (first.won != second.won) as seeds
    from first
    join second using (seed)
    group by all
),

all_cells as (
    from cells
    union all
    select rules, strategy, won, won, if(won, wins, games - wins), 0, 0, null
    from shards, (values (true), (false)) as results(won)
    where rules = $rules and strategy = $strategy
)

select
    rules,
    strategy,
    sum(deals)::bigint as deals,
    sum(deals) filter (first_won and second_won)::bigint as "both",
    sum(deals) filter (first_won and not second_won)::bigint as first_only,
    sum(deals) filter (second_won and not first_won)::bigint as second_only,
    sum(gain) / sum(deals) as home_difference,
    sqrt((sum(squares) * sum(deals) - sum(gain) * sum(gain)) / nullif(sum(deals) * (sum(deals) - 1), 0))
        as home_deviation,
    any_value(seeds) filter (first_won and not second_won) as first_seeds,
    any_value(seeds) filter (second_won and not first_won) as second_seeds
from all_cells
group by all
