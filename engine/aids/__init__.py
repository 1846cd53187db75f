"""What catalogs offer beside their rules, put to use on a design."""
