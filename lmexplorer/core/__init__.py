"""What every layer needs: errors, declared settings, progress reports and files."""
