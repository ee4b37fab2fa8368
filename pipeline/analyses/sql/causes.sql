-- One row is a cause of losses. Key: rules, strategy, cause.
with tallies as (
    select
        rules,
        strategy,
        cause as code,
        count(*) as losses,
        avg(home) as mean_home,
        avg(key_depth) as mean_depth,
        min(game, $examples) as seeds
    from _either.games_of($rule_sets, $strategies)
    where cause is not null
    group by all
)

select rules, strategy, _store.cause_name(code) as cause, * exclude (rules, strategy, code)
from tallies
order by list_position($priorities, _store.cause_name(code))
