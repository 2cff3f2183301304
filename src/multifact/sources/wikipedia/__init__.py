"""Wikipedia through the MediaWiki Action API."""
