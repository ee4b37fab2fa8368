-- One row is a move. Key: rules, strategy, seed, ply.
with named as (
    select * replace (
        _store.card_name(card) as card,
        _store.pile_name(source) as source,
        _store.pile_name(target % 32) as target
    ),
    target >= 32 as was_empty
    from _store.moves
)

select
    rules,
    strategy,
    seed,
    ply::integer as ply,
    case target
        when 'w' then 'draw'
        when 's' then 'redeal'
        else card || ':' || source || '-' || target
    end as move,
    case
        when target = 'w' then 'draw'
        when target = 's' then 'redeal'
        when target = 'f' then 'home'
        when source = 'f' then 'take-back'
        when was_empty then 'space'
        else 'build'
    end as kind,
    card,
    source,
    target,
    columns('^(home|stock|waste|spaces)$')::integer
from named
