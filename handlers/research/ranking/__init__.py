"""Phase 3: scores, the user's marks, and the order that comes of them."""
