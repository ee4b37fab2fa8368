-- One row is what the store already proves about one of the strategy's games in `$games`, from the
-- games of its kind on the same deal. Key: game.
-- A win of the deal is a stored `line` up to `ply`, or all of it, and then `winning_line`.
with asked as (
    select game, deal
    from _either.games_of([$rules], [$strategy])
    where game in (select unnest($games))
),

played as (
    select strategy, game, deal, won, line, _store.verdict_name(verdict) as verdict
    from _either.games
    where rules = $rules and deal in (select deal from asked)
),

others as (
    select
        asked.game as asked,
        played.*,
        examined.* exclude (rules, strategy, game),
        played.strategy = $strategy and played.game = asked.game as own
    from asked
    join played using (deal)
    left join (from _either.postmortems where rules = $rules) as examined
        on examined.strategy = played.strategy and examined.game = played.game
),

best_wins as (
    select asked, line, last_winnable_ply as ply, coalesce(winning_line, []) as winning_line, own
    from others
    where won or last_winnable_ply is not null
    qualify row_number() over (partition by asked order by own desc, strategy, game) = 1
),

losses as (
    select asked, min(if(verdict = 'unwinnable', 0, first_lost_ply)) as lost_ply
    from others
    where verdict = 'unwinnable' or first_lost_ply = 0 or own
    group by asked
)

select asked as game, lost_ply, line, ply, winning_line, own
from best_wins
full join losses using (asked)
