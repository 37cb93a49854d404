"""The commands, a file for each: arguments in, text out."""
