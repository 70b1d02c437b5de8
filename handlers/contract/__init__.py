"""The storage contract's data: stored documents, manifests and chat histories."""
