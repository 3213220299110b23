"""The versions of the schema. Converting what they hold is the work of the store's migrations."""
