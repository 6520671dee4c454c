"""One position at a time: explaining it, solving it, or playing it in a terminal."""
