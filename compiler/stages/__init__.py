"""The stages of a compilation, for people to read: as text, as Graphviz and as a web page."""
