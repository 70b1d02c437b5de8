"""Which model embeds the library, where the settings name none.

An English library has the small English model. One that comes to hold other languages moves to the multilingual
model, and never back, so that no file can make it embed everything again and again.
"""

from ...config.settings import MULTILINGUAL_MODEL, Settings
from ..db.database import Database

MIN_FOREIGN_SHARE = 0.01
"""Of the passages. So a large library is not embedded again for one letter."""
MIN_FOREIGN_TOKENS = 100
MIN_PASSAGE_TOKENS = 30
"""A line or two, like a table or code, is often taken for a language that it is not in."""

_FOREIGN = (
    "SELECT count(*), total(token_count) FROM documents CROSS JOIN chunks ON document_id = documents.id "
    "WHERE (language < 'en' OR language > 'en') AND token_count >= ? "  # unlike with !=, the index is used
    "AND source_type NOT IN ('code', 'data', 'log', 'csv', 'excel')"
)


def library_model(database: Database, settings: Settings) -> str:
    has_moved = not settings.model.embedding and (database.meta("model") or "").startswith(MULTILINGUAL_MODEL)
    return MULTILINGUAL_MODEL if has_moved else settings.embedding_model


def needs_multilingual_model(database: Database, settings: Settings) -> bool:
    if settings.model.embedding or library_model(database, settings) == MULTILINGUAL_MODEL:
        return False
    passages, tokens = database.rows(_FOREIGN, (MIN_PASSAGE_TOKENS,))[0]
    if tokens < MIN_FOREIGN_TOKENS:
        return False
    return passages >= MIN_FOREIGN_SHARE * database.value("SELECT count(*) FROM chunks")
