"""What slopscan does while an agent works, whatever the host."""
