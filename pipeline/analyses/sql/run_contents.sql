-- One row is a run that played games, with its rule sets and strategies, the most played first.
-- It reads the games, since a merged shard holds those of several runs. Key: run.
with counts as (
    select run, rules, strategy, count(*) as games from games group by all
),
ranked as (
    select
        *,
        sum(games) over (partition by run, rules) as by_rules,
        sum(games) over (partition by run, strategy) as by_strategy
    from counts
)
select
    run,
    list(rules order by by_rules desc, rules) as rule_sets,
    list(strategy order by by_strategy desc, strategy) as strategies
from ranked
group by run
