-- One row totals the requested games of a strategy under a rule set, in the columns of `shards`.
select
    rules,
    strategy,
    count(*) as games,
    count(*) filter (won) as wins,
    sum(home) as home,
    coalesce(min({game}, $examples) filter (won), []) as won_seeds
from {games}
group by all
