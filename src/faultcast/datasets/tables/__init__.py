"""Reading tables as people save them, and deciding what each column is for."""
