"""The phases of a run in their order, and the handlers of the files that start and feed one."""
