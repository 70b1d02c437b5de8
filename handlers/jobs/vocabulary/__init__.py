"""The words of working life: fields of work, tools, languages, titles and places."""
