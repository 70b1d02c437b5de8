"""The storage contract's operations: stored documents, `dispatch_files` and the tools beside it."""
