"""Datasets' spellings."""
