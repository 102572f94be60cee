"""The typing pane."""
