debug_on_warning (0);
debug_on_warning ()
old = debug_on_interrupt (1)
debug_on_interrupt ()
