"""Job applications: postings and CVs in, a match report and a letter out."""
