"""The driver: from GCC's flags to preprocessed text, assembly, objects and linked programs."""
