"""The views of readelf, a module each, imported only when asked for."""
