"""How the knowledge base is doing: `metrics` gathers the facts, and `fix_queue` turns them into things to do."""
