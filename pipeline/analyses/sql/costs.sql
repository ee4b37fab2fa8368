-- One row is a strategy under a rule set. Key: rules, strategy.
select
    rules,
    strategy,
    sum(cpu_seconds) / sum(games) filter (cpu_seconds is not null) as cpu_seconds,
    sum(moves) / sum(games) as mean_moves
from shards
group by all
