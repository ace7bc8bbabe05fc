"""Mining rules from labelled videos."""
