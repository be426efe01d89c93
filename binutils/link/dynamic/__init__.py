"""What the loader needs: exports, the GOT and PLT, and the dynamic tables."""
