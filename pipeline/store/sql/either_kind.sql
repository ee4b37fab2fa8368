-- The private views that analyses read. They exist in two schemas with the same columns: `_store`
-- has the strategies' games, and `_imports` the imported ones. In both:
--   `strategy` is the label of the source of games, such as `tips` or `imported:site`.
--   `game` says which game it is: its seed, or its id.
--   `deal` is the same for two games that start from the same cards.
--   `turn` is the order in which games enter a sample.
-- `{store}.game_files(choice)`, `postmortem_files` and `review_files` give the files' own rows.

-- One row is a game, with the files' numeric codes. Key: rules, strategy, game.
-- A filter on a label skips files, but DuckDB tests them one by one, which is slow for thousands.
-- So this chooses its files from the manifest. It also skips those with only runs before `first_run`.
create macro {store}.games_of(rule_sets, strategies, first_run := 0) as table
from {store}.game_files(hex(encode(json_array(rule_sets, strategies, first_run))));

-- The same, for every game.
create view {store}.games with (defer_binding) as from {store}.game_files('all');

-- One row is a game, with names in place of codes. Key: rules, strategy, game.
-- Counts are widened from the files' unsigned bytes, whose differences would overflow.
create view {store}.named_games with (defer_binding) as
select
    rules,
    strategy,
    game,
    deal,
    turn,
    seed,
    position,
    run,
    player,
    undos,
    peeked,
    coalesce(auto_finished, false) as auto_finished,
    line,
    won,
    if(abandoned, 'abandoned', _store.ending_name(ending)) as ending,
    _store.cause_name(cause) as cause,
    _store.card_name(key_card) as key_card,
    (games.key_card % 16)::integer as key_rank,
    columns('^(moves|home|stock|waste|spaces|face_down|redeals_used|key_depth|last_.*|wanted_.*|breaks)$')::integer
from {store}.games as games;

-- One row is the post-mortem of a lost game that proved most. That is the latest, since each builds
-- on the earlier ones, unless it came from another machine. Key: rules, strategy, game.
create view {store}.postmortems with (defer_binding) as
select
    rules,
    strategy,
    game,
    run,
    case
        when first_lost_ply = 0 then 'dealt-lost'
        when last_winnable_ply is not null then 'thrown-away'
        else 'undecided'
    end as outcome,
    last_winnable_ply::integer as last_winnable_ply,
    first_lost_ply::integer as first_lost_ply,
    fatal_move,
    fatal_kind,
    saving_move,
    string_split(winning_line, ' ') as winning_line,
    least_drawn_after,
    most_drawn_after,
    budget,
    positions,
    conflicts is not null as deep,
    conflicts
from {store}.postmortem_files
qualify row_number() over (
    partition by rules, strategy, game
    order by
        first_lost_ply nulls last, last_winnable_ply desc nulls last,
        run desc nulls last, conflicts desc nulls last, budget desc
) = 1;

-- One row is the review of a lost game. Key: rules, strategy, game.
create view {store}.reviews with (defer_binding) as
select rules, strategy, game, run, outcome, chances, mistakes, luckiest, unluckiest
from {store}.review_files;
