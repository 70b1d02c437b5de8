"""What has happened on a desk: evaluations, and Coach Mode's suggestions."""
