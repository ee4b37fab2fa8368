-- One row counts the deals whose games ended one way under a variant and another under its base.
-- A null cause is a win. Key: rules, cause, base_cause.
with variants as (
    select rules, seed, cause
    from _store.games_of($rule_sets, $strategies)
    where seed between $low and $high
),

base as (
    select seed, cause
    from _store.games_of([$rules], [$strategy])
    where seed between $low and $high
),

tallies as (
    select
        rules,
        variants.cause,
        base.cause as base_cause,
        count(*) as deals,
        min(seed, $examples) as seeds
    from variants
    join base using (seed)
    group by all
)

select * replace (_store.cause_name(cause) as cause, _store.cause_name(base_cause) as base_cause)
from tallies
