"""The passes, by subject. Each file is one, under the name that `--print-after` knows it by."""
