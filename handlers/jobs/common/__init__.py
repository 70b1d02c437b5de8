"""What postings, CVs and letters share: their fields, the user's forms, lines and periods."""
