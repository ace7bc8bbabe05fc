"""Getting answers out of stored graphs: queries, clips, exports and the page."""
