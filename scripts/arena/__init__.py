"""What the scripts that play games share."""
