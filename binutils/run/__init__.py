"""Running Linux programs on an emulated processor, with this package as kernel and loader."""
