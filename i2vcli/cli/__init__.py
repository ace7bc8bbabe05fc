"""The command line: each subcommand parses, calls the library and prints."""
