"""Running work on threads, processes or a cluster, and saving its progress."""
