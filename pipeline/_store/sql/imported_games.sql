-- One row is an imported game. Key: name, id.
select
    name,
    id,
    player,
    rules,
    seed,
    undos,
    peeked,
    won,
    if(abandoned, 'abandoned', _store.ending_name(ending)) as ending,
    _store.cause_name(cause) as cause,
    _store.card_name(key_card) as key_card,
    (games.key_card % 16)::integer as key_rank,
    columns('^(moves|home|stock|waste|spaces|face_down|redeals_used|key_depth|last_.*|wanted_.*)$')::integer
from _store.imported_games as games
