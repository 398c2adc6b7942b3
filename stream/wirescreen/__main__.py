"""`python -m wirescreen`."""

from wirescreen.cli.main import main

if __name__ == "__main__":
    main()
