-- One row is a strategy under a rule set. It adds up `shards`, or other rows with the same totals.
with tallies as (
    select
        rules,
        strategy,
        sum(games)::bigint as games,
        sum(wins)::bigint as wins,
        sum(home) / sum(games) as mean_home,
        list_sort(flatten(list(won_seeds)))[:$examples] as won_seeds
    from {batches}
    where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
    group by all
)

select rules, strategy, games, wins, mean_home, won_seeds
from tallies
order by sum(games) over (partition by rules) desc, rules, wins / games, strategy
