"""What dropdesk has written for the user, and from which inputs."""
