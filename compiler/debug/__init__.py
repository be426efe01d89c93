"""What -g tells a debugger beyond lines and call frames: functions, scopes, variables and types."""
