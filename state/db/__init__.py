"""SQLite: connections, migrations, where the database lies, and durable writes."""
