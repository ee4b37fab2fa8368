-- One row is an imported game for which `{value}` is not null, with its deal.
select rules, strategy, {group} as player, deal, {value} as value
from (
    from _imports.named_games
    where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
)
left join _imports.postmortems using (rules, strategy, game)
left join (select rules, strategy, game, outcome as lost_to from _imports.reviews) using (rules, strategy, game)
where {value} is not null
