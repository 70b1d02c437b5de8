"""From a question and the passages found to an answer with citations."""
