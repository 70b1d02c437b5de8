"""What people have decided about a run's papers, how far they agree, and when they may stop reading."""
