"""Write a cover letter from what a CV says."""
