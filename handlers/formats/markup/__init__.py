"""Formats that are text with marks in it: plain text, Markdown, HTML, EPUB, recipes and the like."""
