"""What has happened on a desk: what users said of answers, evaluations, and Coach Mode's suggestions."""
