-- The one row is like that of sample_end.sql. Every imported game has move rows.
with imported as (
    select turn from _imports.games_of([$rules], [$strategy])
)

select
    (select coalesce(max(turn), -1) from (from imported order by turn limit $games)) as last_turn,
    (select count(*) from imported) as games
