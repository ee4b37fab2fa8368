-- One row sets a first side against the one second side, on the deals that both played.
-- Key: rules, strategy.
with first as (
    select rules, strategy, seed, won, home
    from games
    where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
),

second as (
    select seed, won, home from games where rules = $rules and strategy = $strategy
)

select
    rules,
    strategy,
    count(*) as deals,
    count(*) filter (first.won and second.won) as "both",
    count(*) filter (first.won and not second.won) as first_only,
    count(*) filter (second.won and not first.won) as second_only,
    avg(first.home - second.home) as home_difference,
    stddev_samp(first.home - second.home) as home_deviation,
    min(seed, $examples) filter (first.won and not second.won) as first_seeds,
    min(seed, $examples) filter (second.won and not first.won) as second_seeds
from first
join second using (seed)
group by all
