"""The Labs tab: two benches and four applications."""
