"""What each rule option is worth."""
