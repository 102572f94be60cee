"""The typing pane, and the Keystrokes page."""
