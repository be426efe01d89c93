"""Headers, start-up code, arithmetic helpers and a C library, built on first need."""
