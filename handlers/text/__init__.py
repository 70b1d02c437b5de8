"""Text as every job sees it: documents and spans, sentences, dates and languages."""
