"""Take over the keywords of a desk from before format 17, which kept them in FTS5."""

from itertools import groupby, islice

from ..db.database import Database


def is_due(database: Database) -> bool:
    return bool(database.value("SELECT 1 FROM sqlite_schema WHERE name = 'chunk_terms'"))


def upgrade(database: Database) -> None:
    """For the owner. No file is read again, since some may be on a disk that is away."""
    with database.transaction():
        if database.value("SELECT 1 FROM chunks LIMIT 1"):
            _take_over(database)
        database.write("DROP TABLE chunk_terms")
        database.write("DROP TABLE chunk_compounds")


def _take_over(database: Database) -> None:
    from . import segments  # a new desk needs no numpy
    from .mentions import MAX_RANGE, ChunkTerms, keys_of, range_terms

    rows = database.connection.execute(
        "SELECT id, document_id, terms.content, terms.context, words FROM chunks "
        "LEFT JOIN chunk_terms AS terms ON terms.rowid = id "
        "LEFT JOIN chunk_compounds ON chunk_compounds.rowid = id ORDER BY id"
    )
    for (document_id, _), run in groupby(enumerate(rows), lambda each: (each[1][1], each[1][0] - each[0])):
        while part := [row for _, row in islice(run, MAX_RANGE)]:
            columns = ([str(listed or "").split() for listed in row[2:]] for row in part)
            terms = [ChunkTerms(keys_of(content), keys_of(context), words) for content, context, words in columns]
            segments.add(database, document_id, part[0][0], range_terms(terms))
