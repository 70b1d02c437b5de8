"""Backup, restore and clean-up of the stores."""
