-- One row is a game. Key: rules, strategy, seed.
-- Counts are widened from the files' unsigned bytes, whose differences would overflow.
select
    rules,
    strategy,
    seed,
    run,
    won,
    _store.ending_name(ending) as ending,
    columns('^(moves|home|stock|waste|spaces|face_down|redeals_used|last_.*|wanted_.*)$')::integer
from _store.games
