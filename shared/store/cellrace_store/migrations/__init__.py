"""All code that converts a store of an earlier format. Nothing else knows those formats."""
