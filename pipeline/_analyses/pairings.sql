-- One row is a strategy that has played under a rule set. Key: rules, strategy.
with pairings as (
    select rules, strategy, sum(games) as games
    from shards
    where rules = coalesce($rules, rules) and strategy = coalesce($strategy, strategy)
    group by all
)

select rules, strategy
from pairings
order by sum(games) over (partition by rules) desc, rules, strategy
