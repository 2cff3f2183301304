"""Wikipedia's markup as prose: one paragraph, list item or infobox row to a line."""
