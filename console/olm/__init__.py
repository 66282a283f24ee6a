"""One model of OLM: what it would do with these objects and catalogs. No I/O, and no advice."""
