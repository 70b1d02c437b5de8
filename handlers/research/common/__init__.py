"""What all phases share: the models of their files, a run's configuration, identifiers and sanitising."""
