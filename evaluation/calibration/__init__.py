"""Designing a ladder to order."""
