"""`python -m pipeline` is the `thieves` command."""

from pipeline._cli import main

if __name__ == "__main__":
    main()
