-- One row has the totals of a strategy under a rule set, as a shard has, over some games.
select
    rules,
    strategy,
    count(*) as games,
    count(*) filter (won) as wins,
    sum(home) as home,
    coalesce(min(seed, $examples) filter (won), []) as won_seeds
from {games}
group by all
