"""What users said of answers, as it applies to the library of today."""
