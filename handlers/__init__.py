"""What is done with a file."""
