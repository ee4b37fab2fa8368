-- One row is a kind of fatal move. Key: rules, strategy, kind.
select
    rules,
    strategy,
    fatal_kind as kind,
    count(*) as games,
    median(least_drawn_after)::double as drawn_after,
    min(game, $examples) as seeds
from _either.postmortems
where list_contains($rule_sets, rules) and list_contains($strategies, strategy) and fatal_kind is not null
group by all
order by games desc, kind
