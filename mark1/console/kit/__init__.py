"""What every view is made of: palette, grid, instruments, controls and dialogs."""
