"""The far end of each modem, for `seahelm emulate`. The delays are plausible, not measured."""
