"""The rest of an application: the CV as tailored to a posting, and the sheet for the interview."""
