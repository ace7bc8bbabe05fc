"""Scores over time that follow from boxes alone: what rules are written in."""
