"""What each command of `ccds-spark` does, once its options are parsed."""
