"""Values to the text that Octave prints."""
