"""`accelerate launch -m dt_alma COMMAND ...` spreads a command over processes."""

from dt_alma.cli.main import main

if __name__ == "__main__":
    main()
