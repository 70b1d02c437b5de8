"""What is known of a prepared model."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:  # a worker that is waiting for its first file does without it
    from tokenizers import Tokenizer

Role = Literal["embedder", "reranker", "verifier"]


class ModelInfo(NamedTuple):
    """What running a model takes besides its weights. It is kept as card.json beside them."""

    folder: Path
    role: Role
    identity: str
    """Equal for two models only if their vectors can be compared."""
    source: str
    """The folder that sentence-transformers loads it from."""
    max_tokens: int
    dimension: int
    query_prefix: str
    document_prefix: str
    lower_case: bool
    compiled: bool
    """Whether model.onnx exists and gave the original's results."""

    def load_tokenizer(self) -> "Tokenizer":
        """One that neither cuts nor pads, whatever its file says."""
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(self.folder / "tokenizer.json"))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        return tokenizer
