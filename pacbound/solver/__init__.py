"""From a question to its answers: it finds the unknown, and compares, sweeps and certifies.

One answer takes four steps. `files` turns files into options. `plan` and `pose` choose the theorem's form and the
unknown, and refuse what it would ignore. `search` finds the unknown, by `evaluate`, for which `values` gives
each name its value. `answer` adds the margins and the words.
"""
