"""Templates of the systemd units and the launchd agent."""
