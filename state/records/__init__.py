"""The storage contract's StoredDocuments, lasting or for a session."""
