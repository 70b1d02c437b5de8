"""The door for Python programs (`Desk` and the contract's tools), and the socket on which it reaches the daemon."""
