"""The binary formats of Word and PowerPoint up to 2003, converted by LibreOffice."""
