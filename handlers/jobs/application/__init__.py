"""An application on the desk: its handlers, stored documents, folder and output files."""
