"""Job applications: postings and their tracking, letters, the applicant, and templates."""
