"""The most uniform distribution that meets some constraints."""
