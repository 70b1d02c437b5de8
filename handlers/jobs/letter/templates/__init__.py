"""The shipped letter templates. A file of the same name in the desk's templates/ takes its place."""
