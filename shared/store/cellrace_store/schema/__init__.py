"""What is stored, or sent between services. Class names are stored tags: never rename one."""
