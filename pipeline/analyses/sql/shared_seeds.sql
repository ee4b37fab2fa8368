-- The one row has a lower and an upper bound on the seeds that the first sides share with the
-- second side. If their spans of seeds do not overlap, the lower bound is above the upper.
with spans as (
    select
        list_contains($rule_sets, rules) and list_contains($strategies, strategy) as is_first,
        rules = $rules and strategy = $strategy as is_second,
        first_seed,
        first_seed + (games - 1) as last_seed
    from shards
)

select
    coalesce(greatest(min(first_seed) filter (is_first), min(first_seed) filter (is_second)), 0),
    least(coalesce(max(last_seed) filter (is_first), -1), coalesce(max(last_seed) filter (is_second), -1))
from spans
