"""An application on the desk: its handlers, stored documents, folder, forms and output files."""
