"""Word processors' documents, spreadsheets and presentations."""
