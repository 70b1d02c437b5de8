"""From lines measured on a page to paragraphs, headings and tables. PDFs and scans both end here."""
