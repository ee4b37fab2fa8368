-- One row is a strategy or an import that has games under a rule set. Key: rules, strategy.
with pairings as (
    select rules, strategy, sum(games) as games
    from _either.shards
    where rules = coalesce($rules, rules)
        and strategy = coalesce(nullif($strategy, $every_import), strategy)
    group by all
)

select rules, strategy
from pairings
order by sum(games) over (partition by rules) desc, rules, strategy
