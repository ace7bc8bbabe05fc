"""`python -m i2vcli` is the `i2v` command."""

from i2vcli.cli.main import main

main()
