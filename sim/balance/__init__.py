"""This package holds the balance report."""
