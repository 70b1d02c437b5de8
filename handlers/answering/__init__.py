"""Which sentence, item or cell of some passages answers a question, if any does."""
