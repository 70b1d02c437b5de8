"""What several readers share: telling a file's format, zipped packages, and running text."""
