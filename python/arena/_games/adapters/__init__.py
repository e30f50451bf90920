"""The games of other libraries, as classes like a user's. Each module has a `find`."""
