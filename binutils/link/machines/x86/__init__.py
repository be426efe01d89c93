"""i386 and x86-64, which differ in their relocations and share the rest."""
