"""Standing questions: files in `inbox/questions/`, answered again as the library changes."""
