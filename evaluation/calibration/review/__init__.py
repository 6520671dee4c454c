"""What is measured of new tiers beside their steps, so that a designer can judge them."""
