"""The Relationship Commonsense Base: rule files, and matching them."""
