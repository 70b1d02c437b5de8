"""German sentences from the fragments of CVs and postings. What is not certain gives None."""
