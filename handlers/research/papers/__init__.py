"""Records of papers: made from loose fields, told apart, merged, and given their ids."""
