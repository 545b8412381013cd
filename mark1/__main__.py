"""`python -m mark1` is the same as `mark1`."""

from mark1.cli import main

if __name__ == "__main__":
    main()
