"""E-mails and their attachments."""
