-- The views of docs/tables.md that read the Parquet files.
-- With `defer_binding`, a view costs nothing until a query uses it.

-- One row is a game. Key: rules, strategy, seed.
create view games with (defer_binding) as
select * exclude (game, deal, turn, position, player, undos, peeked, auto_finished, line)
from _store.named_games;

-- One row is an imported game. Key: name, id.
create view imported_games with (defer_binding) as
select
    _store.import_name(strategy) as name,
    game as id,
    player,
    rules,
    * exclude (strategy, game, player, rules, deal, turn, position, run, line)
from _imports.named_games;

-- One row is a lost game that has been examined. Key: rules, strategy, seed.
create view postmortems with (defer_binding) as select * rename (game as seed) from _store.postmortems;

-- One row is a lost imported game that has been examined. Key: name, id.
create view imported_postmortems with (defer_binding) as
select _store.import_name(strategy) as name, game as id, * exclude (strategy, game, run)
from _imports.postmortems;

-- One row is a lost game that has been reviewed. Key: rules, strategy, seed.
create view reviews with (defer_binding) as select * rename (game as seed) from _store.reviews;

-- One row is a lost imported game that has been reviewed. Key: name, id.
create view imported_reviews with (defer_binding) as
select _store.import_name(strategy) as name, game as id, * exclude (strategy, game, run)
from _imports.reviews;

-- One row is a move, from the view of move files that is named `files`. Key: the game, and ply.
-- In the files, a target has 32 added if it was an empty column.
create macro _store.named_moves(files) as table
with named as (
    select * replace (
        _store.card_name(card) as card,
        _store.pile_name(source) as source,
        _store.pile_name(target % 32) as target
    ),
    _store.kind_name(source, target) as kind
    from query_table(files)
)
select
    rules,
    strategy,
    game,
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
from named;

create view moves with (defer_binding) as select * rename (game as seed) from _store.named_moves('_store.every_move');

create view sampled_moves with (defer_binding) as select * rename (game as seed) from _store.named_moves('_store.moves');

create view imported_moves with (defer_binding) as
select _store.import_name(strategy) as name, game as id, * exclude (strategy, game)
from _store.named_moves('_imports.moves');

-- One row is a card that a foundation would have taken next when a game was lost.
-- Each copy of a card has its own row, and two copies may have the same place and depth, so there
-- is no key.
create view wanted_cards with (defer_binding) as
select
    rules,
    strategy,
    seed,
    _store.card_name(card) as card,
    (cards.card % 16)::integer as rank,
    _store.place_name(place) as place,
    depth::integer as depth
from (select rules, strategy, seed, unnest(wanted, recursive := true) from _store.games) as cards;

-- One row is a deal that the solver played, or that a post-mortem decided. Key: rules, seed.
-- Post-mortems look only at lost games, so only the `sampled` deals are a fair sample.
-- `won` is null if no game won it, and false if only imported games did.
create view _store.deals with (defer_binding) as
with played as (
    select rules, seed, _store.verdict_name(verdict) as verdict, positions, true as sampled, file
    from _store.game_files('verdicts')
    where verdict is not null
),

examined as (
    select
        rules,
        game,
        if(first_lost_ply = 0, 'unwinnable', 'winnable') as verdict,
        positions,
        false as sampled,
        file
    from _store.postmortem_files
    where first_lost_ply = 0 or last_winnable_ply is not null
),

deals as (
    select
        rules,
        seed,
        bool_or(verdict = 'winnable') as proved_won,
        min(file) filter (verdict = 'unwinnable') as proof_of_loss,
        coalesce(
            min(positions) filter (tries.sampled and verdict != 'unknown'),
            max(positions) filter (tries.sampled),
            min(positions)
        ) as positions,
        bool_or(tries.sampled) as sampled
    from (from played union all from examined) as tries
    group by rules, seed
),

wins as (
    select rules, seed, bool_or(simulated) as won
    from (
        select rules, seed, true as simulated from _store.game_files('verdicts') where won
        union all
        select rules, seed, false from _imports.game_files('verdicts') where won
    )
    semi join deals using (rules, seed)
    group by rules, seed
)

select *, proof_of_loss is not null and (won is not null or proved_won) as has_false_proof
from deals
left join wins using (rules, seed);

-- The same deals. One that is both won and proved unwinnable is a fault, so the query fails.
create view verdicts with (defer_binding) as
select
    rules,
    seed,
    case
        when has_false_proof then _store_false_proof(seed)
        when proof_of_loss is not null then 'unwinnable'
        when won or proved_won then 'winnable'
        else 'unknown'
    end as verdict,
    positions,
    sampled
from _store.deals;
