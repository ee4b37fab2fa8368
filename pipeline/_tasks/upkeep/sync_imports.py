"""Copying imported games between stores."""

from pipeline._errors import StoreError
from pipeline._store import ImportBatch, Place, is_readable, stored_batches


def copy_imports(source: Place, target: Place) -> tuple[int, list[str]]:
    """Returns how many games were copied, and the source's files that could not be."""
    theirs, faults = stored_batches(source)
    ours, copied, skipped = stored_batches(target)[0], 0, [fault.name for fault in faults]
    for batch in theirs:
        if batch not in ours:
            # Batches of one store never share an id, so only the target's own can clash.
            rivals = [other for other in ours if other.name == batch.name and other not in theirs]
            if fault := _clash(source, batch, target, rivals) or _copy(source, batch, target):
                skipped.append(fault)
                continue
            copied += batch.games
        for name in set(batch.postmortem_names(source)) - set(batch.postmortem_names(target)):
            if is_readable(content := source.read(name)):
                target.write(name, content or b"")
            else:
                skipped.append(name)
    return copied, skipped


def _clash(source: Place, batch: ImportBatch, target: Place, rivals: list[ImportBatch]) -> str:
    try:
        taken = {game_id for rival in rivals for game_id in _ids(target, rival)}
        if taken and not taken.isdisjoint(_ids(source, batch)):
            return (
                f"{batch.folder} (both stores imported some of the same ids as {batch.name!r}; "
                "remove that import from one of them)"
            )
    except StoreError as error:
        return str(error)
    return ""


def _ids(place: Place, batch: ImportBatch) -> list[str]:
    return [i for part in batch.games_in_parts(place, ["id"]) for i in part["id"].to_pylist()]


def _copy(source: Place, batch: ImportBatch, target: Place) -> str:
    for name in batch.names():
        if (content := batch.sound_content(source, name)) is None:
            return name
        target.write(name, content)
    batch.commit(target)
    return ""
