-- One row is a strategy under a rule set, over the games in `{games}`.
with tallies as (
    select
        rules,
        strategy,
        count(*) as games,
        count(*) filter (won) as wins,
        avg(home) as mean_home,
        coalesce(min(seed, $examples) filter (won), []) as won_seeds
    from {games}
    where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
    group by all
)

select rules, strategy, peeks, games, wins, mean_home, won_seeds
from tallies
join strategies using (strategy)
order by sum(games) over (partition by rules) desc, rules, wins / games, strategy
