"""Reading what people type or pass: names, numbers, specs, arguments and text files."""
