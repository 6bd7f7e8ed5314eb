"""The package's exceptions. Bad input raises ValueError or TypeError."""


class MissingTableError(LookupError):
    """The answer needs a table that has not been built."""


class TableError(OSError):
    """A file of the tables is damaged or wrong, or cannot be read or written."""


class CertificateError(ValueError):
    """A certificate is damaged or wrong."""
