-- One row, over the deals that both sides played.
with first as (
    select seed, won, home from games where rules = $first_rules and strategy = $first_strategy
),

second as (
    select seed, won, home from games where rules = $second_rules and strategy = $second_strategy
)

select
    count(*) as deals,
    count(*) filter (first.won and second.won) as "both",
    count(*) filter (first.won and not second.won) as first_only,
    count(*) filter (second.won and not first.won) as second_only,
    avg(first.home - second.home) as home_difference,
    stddev_samp(first.home - second.home) as home_deviation,
    coalesce(min(seed, $examples) filter (first.won and not second.won), []) as first_seeds,
    coalesce(min(seed, $examples) filter (second.won and not first.won), []) as second_seeds
from first
join second using (seed)
