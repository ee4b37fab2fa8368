-- One row is a shard of the run, if it has any.
select rules, strategy, [first_seed + n for n in range(least(games, $examples))] as seeds
from shards
where run = $run
order by first_seed, rules, strategy
limit 1
