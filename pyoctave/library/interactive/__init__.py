"""Working with a person: the prompt, help, error reports and the debugger."""
