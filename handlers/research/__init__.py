"""Literature runs: from a question to ranked papers, their PDFs, quotes and a bibliography."""
