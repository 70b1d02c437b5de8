"""Run a desk as a service of systemd or launchd."""
