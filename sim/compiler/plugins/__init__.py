"""Compilation of a user's function, wherever the result means exactly what Python means.

`snapshot` freezes the function, and `pipeline` compiles it. `inference` finds its types, or all its
faults. `subset` refuses each operation that is not on its list, and `guards` make the code give up
on a value that it cannot treat exactly. `comprehensions` and `sums` follow newer Pythons.
Plain Python runs whatever is refused or given up, and `notices` tells the user why.
"""
