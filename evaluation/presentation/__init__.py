"""This package holds what all output shares: wording, the style of plots and the base of pages."""
