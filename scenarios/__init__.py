"""The shipped scenario scripts; `mark1 scenarios` lists them."""
