"""The rules as a reader meets them: by title, by chapter, and by searching."""
