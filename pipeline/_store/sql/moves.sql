-- One row is a move. Key: rules, strategy, seed, ply.
with named as (
    select * replace (
        _store.kind_name(kind) as kind,
        _store.card_name(card) as card,
        _store.pile_name(source) as source,
        _store.pile_name(target) as target
    )
    from _store.moves
)

select
    rules,
    strategy,
    seed,
    ply::integer as ply,
    if(kind in ('draw', 'redeal'), kind, card || ':' || source || '-' || target) as move,
    kind,
    card,
    source,
    target,
    columns('^(home|stock|waste|spaces)$')::integer
from named
