"""Citation searching: the papers that those of a review cite, and those that cite them."""
