"""From a file to losses, scores or a KL. What could change the number is stated or refused, never guessed.

A table is read in four steps, and each knows only what the one before it returns:

1. `tables` gives the cells, whatever the format.
2. `rows` keeps some rows, `summaries` refuses those that are no examples, and `matching` pairs those of two files.
3. `losses` says which columns give the loss, and in which direction; `readings` computes it.
4. `independence` refuses rows that may be dependent, until the user has said what they are.

Each is given the user's options as one `Said`. `outcomes` takes a table through the four.
`models`, `pairs`, `posteriors` and `scores` each have a function `read`, which turns a command's files into `Findings`.
"""
