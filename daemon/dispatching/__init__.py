"""What `dispatch_files` and the tools beside it are made of."""
