-- One row is a variant that the solver has played, beside the base game on the same deals.
-- Key: rules.
with solved as materialized (
    select rules, seed, verdict
    from verdicts
    where sampled and (list_contains($rule_sets, rules) or rules = $base)
),

base as (
    select seed, verdict as base_verdict from solved where rules = $base
)

select
    rules,
    count(*) as solved_deals,
    count(*) filter (verdict = 'winnable') as surely,
    count(*) filter (verdict != 'unwinnable') as possibly,
    count(base_verdict) > 0 as base_solved,
    count(*) filter (base_verdict = 'winnable') as base_surely,
    count(*) filter (base_verdict is distinct from 'unwinnable') as base_possibly
from solved
left join base using (seed)
group by rules
