"""What klaud stores: values only."""
