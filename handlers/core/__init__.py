"""What all handlers share: `Source`, `Handler`, `Product`, stamps, and the errors of a file."""
