"""Playing games between players, and adding them up."""
