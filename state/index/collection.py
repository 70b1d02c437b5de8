"""The two sets of chunks that have vectors. Each has its own index, and both share the `vectors` table."""

from typing import NamedTuple


class ChunkCollection(NamedTuple):
    chunks: str
    """The table, with `id`, `text_hash`, `context` and `content`."""
    changes: str
    """The table of the chunks whose vector came or went."""
    digests: str
    """The key in `meta` of the hashes of the saved index."""
    holders: str
    """The join that gives each chunk its `file_id`."""

    @property
    def embedded(self) -> str:
        """The chunks with their vectors of `:model`, by default the desk's."""
        return (
            f"{self.chunks} chunk CROSS JOIN vectors ON vectors.text_hash = chunk.text_hash "
            "AND vectors.model = coalesce(:model, (SELECT value FROM meta WHERE key = 'model'))"
        )


LIBRARY = ChunkCollection("chunks", "vector_changes", "index_digests", "JOIN documents ON documents.id = document_id")
RECORDS = ChunkCollection(
    "record_chunks", "record_vector_changes", "record_index_digests", "JOIN record_versions USING (version)"
)
COLLECTIONS = (LIBRARY, RECORDS)
