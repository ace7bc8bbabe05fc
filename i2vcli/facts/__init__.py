"""Timelines of objects and pairs, their measures, and the store of facts about them."""
