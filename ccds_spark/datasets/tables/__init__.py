"""Tables as people save them: finding the rows, the columns, and the values in the cells."""
