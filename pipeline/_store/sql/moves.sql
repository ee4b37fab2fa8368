-- One row is a move. Key: the game, and ply.
-- In the files, pile 18 is the foundations, and a target has 32 added if it was an empty column.
with named as (
    select * replace (
        _store.card_name(card) as card,
        _store.pile_name(source) as source,
        _store.pile_name(target % 32) as target
    ),
    _store.kind_name((source = 18)::integer * 64 + target) as kind
    from {source}
)

select
    {game},
    ply::integer as ply,
    case target
        when 'w' then 'draw'
        when 's' then 'redeal'
        else card || ':' || source || '-' || target
    end as move,
    kind,
    card,
    source,
    target,
    columns('^(home|stock|waste|spaces)$')::integer
from named
