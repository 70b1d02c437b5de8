"""What postings, CVs and letters share: their fields, lines, periods and nearness in meaning."""
