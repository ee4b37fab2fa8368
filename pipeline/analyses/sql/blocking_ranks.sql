-- One row is the rank of the key card in some losses. Key: rules, strategy, rank.
select
    rules,
    strategy,
    (key_card % 16)::integer as rank,
    count(*) as losses,
    avg(key_depth) as mean_depth,
    min(game, $examples) as seeds
from _either.games_of($rule_sets, $strategies)
where key_card is not null
group by all
order by rank
