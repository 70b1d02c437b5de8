"""Threads and their supervision: retries, the task pool, priorities, estimates, and systemd's notify protocol."""
