-- One row is an import under a rule set, or with $by_player, one of its players.
select
    name,
    rules,
    if($by_player, player, null) as player,
    count(*) as games,
    count(*) filter (won) as wins,
    count(*) filter (won and not peeked) as wins_without_peeking,
    count(*) filter (ending = 'abandoned') as abandoned,
    count(*) filter (ending = 'blocked') as blocked,
    count(*) filter (undos > 0) as with_undo,
    count(*) filter (peeked) as peeked,
    avg(home) as mean_home
from imported_games
where name = coalesce($name, name)
group by all
order by name, rules, games desc, player
