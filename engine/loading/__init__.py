"""From a request to something that can be worked out."""
