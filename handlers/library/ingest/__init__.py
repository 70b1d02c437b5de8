"""Cut a document into passages and store them."""
