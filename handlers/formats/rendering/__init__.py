"""A page as a picture, with the places on it where a cited text stands."""
