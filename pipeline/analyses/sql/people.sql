-- One row is an import under a rule set, or with $by_player, one of its players.
select
    rules,
    strategy,
    if($by_player, player, null) as player,
    count(*) as games,
    count(distinct deal) as deals,
    count(*) filter (won) as wins,
    count(*) filter (won and not peeked) as wins_without_peeking,
    count(*) filter (ending = 'abandoned') as abandoned,
    count(*) filter (ending = 'blocked') as blocked,
    count(*) filter (undos > 0) as with_undo,
    count(*) filter (peeked) as peeked,
    avg(home) as mean_home
from _imports.named_games
where list_contains($rule_sets, rules) and list_contains($strategies, strategy)
group by all
order by strategy, rules, games desc, player
