"""The Spark jobs. No other package imports pyspark."""
