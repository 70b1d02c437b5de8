"""Where reading and embedding run: on this machine's cores, or on a Dask cluster. The stores always stay here."""
