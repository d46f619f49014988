"""This package compiles a user's function, where that means exactly what Python means.

`snapshot` freezes the function, and `pipeline` compiles it. `subset` refuses each operation that
is not on its list, and `guards` make the code give up on a value that it cannot treat exactly.
Plain Python runs whatever is refused or given up, and `notices` tells the user why.
"""
