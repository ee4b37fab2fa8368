-- One row is the rank of the key card in some losses. Key: rules, strategy, rank.
select
    rules,
    strategy,
    key_rank as rank,
    count(*) as losses,
    avg(key_depth) as mean_depth,
    min(seed, $examples) as seeds
from games
where list_contains($rule_sets, rules) and list_contains($strategies, strategy) and key_rank is not null
group by all
order by rank
