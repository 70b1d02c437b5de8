"""How the knowledge base is doing: `survey` gathers the facts, and `fixes` turns them into things to do."""
